// The shapes that eights_web/views makes. Only the type checker reads this file.

type Suit = "C" | "D" | "H" | "S";
type Outgoing = { type: string; [field: string]: unknown };
type Send = (message: Outgoing) => void;

interface Line {
  tone: string;
  spans: [text: string, suit: Suit | null][];
  said?: string; // The end of a chat line, which is what was typed.
}
interface Button {
  label: string;
  send: Outgoing[];
  confirm: string;
  is_main: boolean;
}
interface Card {
  id: string;
  rank: string;
  suit: Suit | null;
  name: string;
  marks: string[];
  /** The marks in the reader's words. */
  does?: string[];
}
interface Way {
  move: string;
  called: string | null;
  suit: Suit | null;
  label: string;
  detail: string;
}
interface HeldCard extends Card {
  ways: Way[];
}
interface Look {
  colour: number;
  picture: number;
  is_bot: boolean;
}
interface Seat {
  look: Look;
  name: string;
  score: string;
  cards: number;
  shown?: Card[]; // Its cards, where they are face up.
  notes: string[];
  is_on_last_card: boolean;
  is_away: boolean;
  is_out: boolean; // Of this hand, or of the match. Its notes say which.
}
interface Person {
  name: string;
  notes: string[];
  buttons: Button[];
  look: Look;
}
interface Invitation {
  link: string;
  qr: string[];
}
interface Clock {
  seconds: number;
  left: number;
}
interface Scorer {
  name: string;
  look: Look;
  cards?: Card[]; // Those left at the end of a hand.
  worth?: string;
}
interface Chart {
  hands: number[];
  lines: { people: Scorer[]; totals: number[] }[]; // After each of `hands`.
  words: string[];
}
interface Result {
  headline: Line;
  lines: Line[];
  card: Card | null; // The one that won the hand.
  grid: Grid;
  games: Grid | null;
  podium: { place: number; people: Scorer[]; score: string }[];
  chart: Chart | null;
  status: string;
  buttons: Button[];
  can_review: boolean;
  match: number | null; // Its number at this table, if it can be watched again.
}
interface Offer {
  text: string;
  buttons: Button[];
}
interface Lobby {
  tables: {
    code: string;
    title: string;
    specials: Special[];
    players: string[];
    state: string;
    buttons: Button[];
  }[];
  remark: string;
  buttons: Button[];
}

interface Picture {
  card: Card;
  is_rank: boolean; // It stands for all four suits.
}
interface Special {
  pictures: Picture[];
  label: string;
  sentence: string;
}
interface Rules {
  title: string;
  origin: string;
  specials: Special[];
  ending: string;
  brief: string;
  sentences: string[];
}
interface Game {
  title: string;
  origin: string;
  summary: string;
  specials: Special[];
  is_chosen: boolean;
  play: Button;
  forget?: Button;
}
interface Choice {
  label: string;
  send: Outgoing;
  is_chosen: boolean;
  mark?: string;
}
interface Control {
  key: string;
  label: string;
  help: string;
  kind: "switch" | "chips" | "stepper";
  choices: Choice[];
  is_on: boolean;
  can_type?: boolean;
}
interface Target extends Picture {
  name: string;
  label: string;
}
interface Choices {
  settings: Control[];
  ranks: Target[];
  groups: { heading: string; is_rare: boolean; controls: Control[] }[];
}
interface CardForm {
  name: string;
  title: string;
  targets: Target[];
  roles: Choice[];
  controls: Control[];
}

interface Row {
  place: string;
  people: Scorer[];
  figures: string[];
  is_own: boolean;
  is_winner: boolean;
}
interface Grid {
  title: string;
  headings: string[];
  rows: Row[];
  footings: string[];
  notes: string[];
}

interface PastMatches {
  matches: { number: number; outcome: string; notes: string[]; people: Scorer[] }[];
  before: number | null;
  next_before: number | null;
}
interface Replay {
  title: string;
  players: string[];
  moves: number[]; // By hand. Each hand has one frame more.
  reel_frames: number;
  sides: number[]; // The seats from which it can be watched.
  side: number | null;
}
interface Frame {
  play: Play;
  motions: Motion[];
  result: Result | null;
  told: number; // How many lines of its reel's story have been told by now.
}
interface Reel {
  story: Line[];
  frames: Frame[];
}

interface Table {
  code: string;
  match: number;
  title: string;
  needs_host: boolean;
  is_playing: boolean;
  is_dealt_in: boolean;
  is_in_line: boolean;
  groups: { heading: string; people: Person[] }[];
  bots: Button[];
  status: string;
  buttons: Button[];
  menu: Button[];
}

interface Play {
  seq: number;
  deal: string;
  own_seat: number | null;
  turn: number | null;
  seats: Seat[];
  pile: Card[]; // From the top down.
  suit: Suit;
  suit_name: string;
  is_suit_named: boolean; // By a wild card.
  direction: 1 | -1;
  direction_name: string;
  stock: number;
  debt: number;
  summary: string;
  prompt: string;
  advice: string;
  hand: HeldCard[];
  can_draw: boolean;
  can_pass: boolean;
  can_call: boolean;
  can_hint: boolean;
  is_own_turn: boolean;
  buttons: Button[];
}

/** Something that happened to a seat. */
interface Sign {
  kind: "debt" | "paid" | "cancel" | "skip" | "reverse" | "again" | "penalty" | "last" | "out";
  seat: number;
  mark: string; // As on a card, or empty.
  text: string;
}
type Motion =
  | Sign
  | { kind: "deal" }
  | { kind: "play"; seat: number; card: Card }
  | { kind: "draw"; seat: number; count: number };

interface GuideStep {
  play: Play;
  motions: Motion[];
  news: Line;
  lesson: Line | null;
  advised: string | null; // A card to point at.
  closing: string; // Empty until the hand is over.
}

type Tag = "played" | "better";
interface Mistake {
  words: Record<Tag | "heading" | "position" | "cards" | "why", Line>;
  top: Card;
  named_suit: Suit | null;
  stock: number;
  named_suits: Record<Tag, Suit | null>;
  stock_tags: Tag[];
  hand: (Card & { tags: Tag[]; is_pointed_at: boolean })[];
}
interface Review {
  hand: number;
  title: string;
  is_faultless: boolean;
  main_point: Line;
  luck: Line[];
  mistakes: Mistake[];
}

/** Each part holds until a message replaces it. */
interface State {
  you?: { name: string; token: string };
  lobby?: Lobby;
  invitation?: Invitation;
  table?: Table | null;
  rules?: Rules | null;
  play?: Play | null;
  scores?: Grid | null;
  result?: Result | null;
  cleared?: true | null; // The table has changed since that result, and waits for a match.
  tally?: string | null;
  can_review?: boolean | null;
  guide_offer?: string;
  are_you?: Offer | null;
  claim?: Offer | null;
  choices?: Choices | null; // This and the next two are only for the host.
  games?: { games: Game[]; last: Button | null; free_name: string } | null;
  card_form?: CardForm | null;
  clock?: Clock | null;
  last_chat?: number | null; // The number of the table's latest line.
}

/** The parts that it adds to State happen once. */
interface Message extends State {
  beat?: true;
  arrives?: true; // Its `table` is the first of that table on this connection.
  reason?: string; // For being here, or for being kept out. It stays in view.
  earlier_chat?: Line[];
  lines?: Line[];
  motions?: Motion[];
  said?: { seat: number; text: string };
  turn_begins?: boolean;
  hint?: { seq: number; card: string | null; points_at: string[]; line: Line };
  review?: Review | { problem: string };
  guide?: { moves: string[]; steps: GuideStep[] };
  past_matches?: PastMatches;
  replay?: Replay;
  file?: { kind: string; number: number; piece: number; text: string; is_last: boolean };
  reel?: { number: number; name: string; frames: string }; // A gzipped Reel, in base64.
  standings?: Grid;
  link_code?: { code: string; text: string };
  devices?: string[]; // This one first.
  offer?: Button;
  notice?: string;
  problem?: string;
  refused?: { code: string; text: string };
}
