// The parts of the public API that the moderators' console reads.

interface Overview {
  players: number;
  online: number;
  banned: number;
  races_waiting: number;
  races_running: number;
  open_reports: number;
  open_evidence: number;
  variants: {
    variant: string;
    pool: number;
    races: number;
    daily_results: number;
    flagged: number;
  }[];
}

interface PlayerRecord {
  player: Player;
  created_at: string;
  seen_at: string;
  online: boolean;
  has_password: boolean;
  moderator: boolean;
  ban: { reason: string | null; since: string; ends_at: string | null } | null;
  flagged: number;
  open_reports: number;
}

interface PlayerResult {
  race_id: string;
  seat: number;
  variant: string;
  kind: string;
  finished_at: string;
  status: SeatStatus;
  foundation: number;
  time_ms: number;
  flagged: boolean;
  struck: boolean;
}

interface MergedReport {
  id: number;
  player: Player;
  race_id: string | null;
  seat: number | null;
  name: string | null;
  count: number;
  reasons: { reporter: Player; reason: string; at: string }[];
}

interface Signal {
  code: string;
  message: string;
  moves: number[];
  other: { race_id: string; seat: number; player: Player } | null;
}

interface Evidence {
  race_id: string;
  seat: number;
  player: Player;
  signals: Signal[];
  variant: string;
  round: number | null;
  foundation: number;
  time_ms: number;
  ended_at: string;
  sealed: boolean;
  struck: boolean;
  reviewed: boolean;
}

interface LoggedAction {
  id: number;
  at: string;
  action: string;
  source: string;
  moderator: Player | null;
  player: Player | null;
  race_id: string | null;
  seat: number | null;
  reason: string | null;
  old_name: string | null;
  new_name: string | null;
  ends_at: string | null;
}
