// The parts of the public API that this client reads for tournaments and clubs.

type TournamentStatus = "scheduled" | "running" | "finished" | "cancelled";
type EntrantStatus = "pending" | "entered" | "withdrawn" | "kicked";
type ClubRole = "owner" | "admin" | "member";

interface Repeat {
  every: "day" | "week";
  time_zone: string;
}

interface NewRound {
  opens_at: string | null;
  window_s: number | null;
  time_limit_s: number;
  qualify: number | null;
}

interface NewTournament {
  name: string;
  variant: string;
  rounds: NewRound[];
  break_s: number | null;
  drop_worst: number;
  listed: boolean;
  approval: boolean;
  club: string | null;
  repeat: Repeat | null;
}

interface Round extends NewRound {
  round: number;
  status: TournamentStatus;
  is_open: boolean;
  planned_at: string | null;
  starts_at: string | null;
  closes_at: string | null;
  commitment: string | null;
  seed: string | null;
  difficulty: Level | null;
}

interface Entrant {
  player: Player;
  status: EntrantStatus;
  out_after: number | null;
}

interface TournamentSummary {
  id: string;
  name: string;
  variant: string;
  organiser: Player;
  status: TournamentStatus;
  opens_at: string | null;
  round_count: number;
  entrants: number;
  club: string | null;
  listed: boolean;
  approval: boolean;
  repeat: Repeat | null;
}

interface Tournament extends TournamentSummary {
  rounds: Round[];
  break_s: number | null;
  drop_worst: number;
  club_name: string | null;
  previous: string | null;
  current: string | null;
  next: string | null;
  pending: number;
  announcements: { text: string; at: string }[];
  commentators: { player: Player; active: boolean }[];
  entry: Entrant | null;
  games: { round: number; race_id: string; ended: boolean }[];
  can_organise: boolean;
  now: string;
}

interface RoundResult {
  round: number;
  points: number;
  foundation: number;
  time_ms: number;
  race_id: string;
  seat: number;
  status: SeatStatus;
  dropped: boolean;
  struck: boolean;
  flagged: boolean;
}

interface Standing {
  rank: number;
  player: Player;
  points: number;
  foundation: number;
  time_ms: number;
  out_after: number | null;
  withdrawn: boolean;
  rounds: RoundResult[];
}

interface Standings {
  entries: Standing[];
  next: string | null;
  total: number;
  live_round: number | null;
}

interface CommentaryBoard {
  player: Player;
  pinned: boolean;
  race_id: string;
  seat: number;
  status: SeatStatus;
  n: number;
  foundation: number;
  time_ms: number;
  board: Board | null;
}

interface Commentary {
  round: number | null;
  boards: CommentaryBoard[];
}

interface Club {
  id: string;
  name: string;
  invite_code: string | null;
  role: ClubRole | null;
  members: number;
  created_at: string;
}

interface Member {
  player: Player;
  role: ClubRole;
  joined_at: string;
}

interface LeagueTable {
  period: string;
  entries: { rank: number; player: Player; points: number; tournaments: number; wins: number }[];
  next: string | null;
  total: number;
}
