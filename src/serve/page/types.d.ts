// The shapes of the server's answers, and of what the page's modules hand each other.

export type Field = { name: string; value: string; lang?: string; role?: string };
export type Term = { lang: string; text: string; status?: string; fields?: Field[] };
export type Concept = { id: string; source: string | null; terms: Term[]; fields: Field[] };
export type ByteRange = { start: number; end: number };

export type Summary = {
  terms: Record<string, number>;
  concepts: number;
  last_change: number;
  pairs: string[][];
  model: string | null;
  writable: boolean;
  documents: string | null;
};

export type Reason = { name: string; value: number; effect: number };
export type WordMatch = { source: string; target: string; taught_by: string[][] };
export type Hit = {
  term: string;
  lang: string;
  confidence: number;
  origin: string;
  status?: string;
  matched?: string;
  closeness?: string;
  inexact?: boolean;
  definition?: string;
  explanation?: { evidence: Reason[]; words: WordMatch[]; competing_term?: string };
};
export type Forbidden = { term: string; preferred: string | null };

export type ReviewRow = {
  source: string;
  lang: string;
  hits: Hit[];
  definition: string | null;
  example: string | null;
  target_example: string | null;
};
export type ReviewPage = {
  rows: ReviewRow[];
  open: number;
  approved: number;
  unranked: number;
  as_of: number;
};
export type Decision = {
  from: string;
  to: string;
  source: string;
  target: string;
  decision: "accept" | "reject";
  instead_of?: string;
};

export type Versioned = { concept: Concept; version: string };
export type TermbaseRow = Versioned & { when: string | null; who: string | null };
export type Excerpt = {
  concepts: Concept[];
  decisions: { verdict: string; terms: Term[] }[];
  terms: Term[];
};
export type HistoryEntry = {
  change: number;
  when: string;
  who: string | null;
  action: string;
  files: string[];
  undoes: number | null;
  undone: boolean;
  size: number;
  before: Excerpt;
  after: Excerpt;
};
export type Effect = {
  added: number;
  changed: number;
  removed: number;
  decisions: number;
  terms: number;
  new_languages: string[];
  version: string;
  samples: { before: Concept | null; after: Concept | null }[];
  remarks: string[];
};

export type MarkedFinding = {
  finding: { kind: string; line: number | null; id: string | null; source: string; target: string };
  advice: string;
  marks: ByteRange[][];
};
export type Findings = {
  segments: number;
  skipped: number;
  terms: number;
  total: number;
  findings: MarkedFinding[];
};

export type Alternative = { text: string; lang: string; weight: number; basis: string };
export type Span = {
  text: string;
  range: ByteRange;
  boost: number;
  excluded: boolean;
  alternatives: Alternative[];
};
export type Expansion = {
  query: string;
  spans: Span[];
  required: number[][];
  untranslated?: string[];
};
export type Trial = {
  found: boolean;
  matches: { span: number; alternative: number; ranges: ByteRange[] }[];
};
export type MarkedText = { text: string; marks: ByteRange[] };
export type FoundDocument = { id: string; title: MarkedText; excerpt: MarkedText };
export type Comparison = { translated: FoundDocument[]; untranslated: FoundDocument[] };

/** What each route answers. */
export type Answers = {
  index: Summary;
  lookup: { hits: Hit[]; forbidden?: Forbidden[] };
  complete: { terms: Term[] };
  concepts: { concepts: Concept[] };
  termbase: { rows: TermbaseRow[]; total: number; sources: string[] };
  history: { changes: HistoryEntry[] };
  review: ReviewPage;
  import: Effect;
  approve: Effect;
  findings: Findings;
  expand: Expansion;
  match: Trial;
  search: Comparison;
};

/** A parameter that is undefined is left out. */
export type Parameters = Record<string, string | number | boolean | undefined>;

export type Call = {
  route: string;
  method?: string;
  parameters?: Parameters;
  body?: object;
  headers?: Record<string, string>;
  /** Whether the server may need minutes. */
  isLong?: boolean;
  outlivesPage?: boolean;
};

/** What a view is to show: the page's address, and the index as it now is. */
export type Place = {
  from: string;
  to: string;
  q: string;
  parameters: URLSearchParams;
  index: Summary;
  /** Only the index has changed, so what the user is typing must stay. */
  isRefresh: boolean;
};

export type View = { show(place: Place): unknown; drop?(files: File[], place: Place): unknown };

export type Child = Node | string | null | undefined | false;
