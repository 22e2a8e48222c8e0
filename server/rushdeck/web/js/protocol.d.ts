// The parts of the public API that this client reads. /openapi.json and /asyncapi.json have all.
// Those of tournaments and clubs are in protocol-tournaments.d.ts.

type SeatStatus = "waiting" | "playing" | "won" | "lost" | "resigned" | "timed_out";
type Level = "easy" | "medium" | "hard";

interface Player {
  id: string;
  name: string;
  bot: boolean;
}

interface Credentials {
  player: Player;
  token: string;
}

interface Rules {
  id: string;
  name: string;
  pile_sizes: number[];
  face_up: "top" | "all";
  building: "alternate_colours" | "same_suit";
  moves_runs: boolean;
  empty_pile: "king" | "any";
  draws: number[];
}

interface Board {
  tableau: { down: number; up: string[] }[];
  foundations: number[];
  waste: string[];
  stock: number;
  pass: number;
  can_undo: boolean;
  stuck: boolean;
  finish: string[] | null;
}

interface Seat {
  seat: number;
  player: Player;
  ready: boolean;
  status: SeatStatus;
  n: number;
  foundation: number;
  time_ms: number;
  rank: number | null;
  kind: "player" | "bot" | "ghost";
  strength: Level | null;
  flagged: boolean;
  struck: boolean;
  invited: boolean;
  connected: boolean | null;
  away_since: string | null;
  claimable_at: string | null;
  ended_by: string | null;
  rating: { before: number; after: number; provisional: boolean } | null;
}

interface Race {
  id: string;
  version: number;
  kind: "custom" | "daily" | "match";
  variant: string;
  status: "waiting" | "running" | "finished" | "cancelled";
  capacity: number;
  time_limit_s: number;
  open: boolean;
  listed: boolean;
  rated: boolean;
  outage: boolean;
  custom_seed: boolean;
  hinted: boolean;
  proven: boolean;
  difficulty: Level | null;
  day: string | null;
  commitment: string;
  seed: string | null;
  created_at: string;
  starts_at: string | null;
  ends_at: string | null;
  moved_to: string | null;
  rematch: string | null;
  rematch_of: string | null;
  title: string | null;
  host: number | null;
  closes_at: string | null;
  off_list: boolean;
  cancel_reason: string | null;
  unrated_reason: string | null;
  chosen_difficulty: Level | null;
  tournament_id: string | null;
  round: number | null;
  departed: { player: Player; reason: string }[];
  seats: Seat[];
}

interface Hint {
  n: number;
  moves: string[];
}

/** An unfinished race that the player sits in or is invited to. */
interface InboxRace {
  race_id: string;
  kind: Race["kind"];
  variant: string;
  status: "waiting" | "running";
  starts_at: string | null;
  closes_at: string | null;
  role: "seated" | "invited";
  hosting: boolean;
  title: string | null;
  invited_by: Player | null;
  rematch_of: string | null;
  players: Player[];
  invited: Player[];
  taken: number;
  capacity: number;
  time_limit_s: number;
  ready: boolean;
  ended: boolean;
  tournament_id: string | null;
  /** Not sent: `inbox.js` finds it among the `rounds`. */
  inRound?: InboxRound;
}

/** A tournament's round that is next or open, and that the player has not played. */
interface InboxRound {
  tournament_id: string;
  name: string;
  round: number;
  opens_at: string | null;
  closes_at: string | null;
  race_id: string | null;
  is_open: boolean;
  is_live: boolean;
}

interface Progress {
  seat: number;
  n: number;
  at_ms: number;
  foundation: number;
  status: SeatStatus;
  board?: Board;
}

interface StateMessage {
  type: "state";
  race: Race;
  seat: number | null;
  n: number;
  board: Board | null;
  now: string;
  boards?: { seat: number; n: number; board: Board }[] | null;
}

interface Ack {
  type: "ack";
  n: number;
  move: string;
  at_ms: number;
  status: SeatStatus;
  board: Board;
}

interface Rejected {
  type: "rejected";
  n: number;
  code: string;
  message: string;
  state_n: number;
  board: Board | null;
}

type ServerMessage =
  | StateMessage
  | Ack
  | Rejected
  | { type: "race"; race: Race }
  | { type: "inbox"; races: InboxRace[]; rounds: InboxRound[] }
  | { type: "moved"; events: Progress[] }
  | { type: "error"; code: string; message: string };

interface LogEvent {
  n: number;
  at_ms: number;
  move: string;
}

interface Replay {
  race: Race;
  variant: string;
  deal_version: number;
  seed: string | null;
  commitment: string;
  solution: string[] | null;
  seats: { seat: number; player: Player; events: LogEvent[] }[];
}

interface SeatAnalysis {
  seat: number;
  verdict: "won" | "still_winnable" | "no_win_found" | "proved_lost";
  last_winnable_n: number | null;
  proved_lost_n: number | null;
  line: string[] | null;
}

interface Analysis {
  status: "pending" | "done";
  seats: SeatAnalysis[];
  divergence: { n: number; moves: (string | null)[] } | null;
}

/** A row of any leaderboard. Which fields it has depends on the board. */
interface Entry {
  rank: number;
  player: Player;
  foundation?: number;
  time_ms?: number;
  race_id?: string;
  seat?: number;
  flagged?: boolean;
  outage?: boolean;
  sealed?: boolean;
  days?: { day: string }[];
  rating?: number;
  races?: number;
}

interface Daily {
  day: string;
  variant: string;
  commitment: string;
  closes_at: string;
  seed: string | null;
  solution: string[] | null;
  difficulty: Level | null;
  entries: number;
  winner: Entry | null;
  attempt: Race | null;
  earlier: string | null;
  later: string | null;
  variants: string[];
}

interface VariantProfile {
  variant: string;
  games: number;
  wins: number;
  firsts: number;
  best_time: { time_ms: number; race_id: string; seat: number; sealed: boolean } | null;
  streak: { current: number; best: number };
  rating: { rating: number; provisional: boolean; races: number } | null;
}

interface Profile {
  player: Player;
  created_at: string;
  variants: VariantProfile[];
  online: boolean;
  current_race: string | null;
}

interface Rival {
  player: Player;
  online: boolean;
  variant: string;
  finished_at: string;
}

interface Account {
  player: Player;
  has_password: boolean;
  show_presence: boolean;
  invitations_from: string;
  recovery_code_at: string | null;
  recovered: boolean;
  service: string | null;
}

interface AccountSummary {
  player: Player;
  recoverable: boolean;
}

interface Site {
  name: string;
  contact: string | null;
  sign_up_open: boolean;
}

interface TokenInfo {
  scope: string;
  id: string;
  label: string | null;
  created_at: string;
  current: boolean;
}
