// The requests that set up, grade and read a run. Their handlers are in py/pocketjudge/browser/.

export type Status = "pass" | "fail" | "error" | "pending";
export type Interval = [number, number] | null;

interface CasesFile {
  path: string;
  mapping: Record<string, string>;
}

export interface Inspection {
  fields: string[];
  columns: string[];
  sheets: string[];
  mapping: Record<string, string>;
  rows: string[][];
  questions: Record<string, string[]>;
  count: number | null;
  problem: string | null;
}

interface Library {
  builtins: Record<string, string>;
  sample: { name: string; note: string; cases: string; rubric: string };
}

export interface Typed {
  text: string;
  name: string;
}

export interface Field {
  key: string;
  label: string;
  control: "name" | "text" | "lines" | "number" | "flag" | "choice";
  value: string;
  choices?: Record<string, string>;
  minor?: boolean;
}

export type Section = "criteria" | "rules";

export interface Edit {
  action: "set" | "add" | "remove";
  section?: Section;
  index?: number;
  key?: string;
  value?: string;
}

export interface Outline {
  form: ({ top: Field[] } & Record<Section, Field[][]>) | null;
  name: string;
  needs: string[];
  labels: string[];
  code_alone: boolean;
  mistake: string | null;
  line: number | null;
}

export interface Server {
  url: string;
  model?: string;
  key?: string;
}

export interface Place {
  origin: string;
  on_device: boolean;
  may_hold_key: boolean;
}

export interface Judging {
  rubrics: Typed[];
  server: Server | null;
  mode: string | null;
  calibration: string | null;
}

export interface Plan extends Judging {
  cases: CasesFile;
  allow_self_grading: boolean;
}

export interface StoredLabels {
  labels: { mark: string; rubric: string; criterion: string }[];
  draws: { mark: string }[];
}

export interface CriterionSummary {
  scale: string;
  graded: number;
  errors: number;
  mean: number | null;
  pass_rate: number | null;
  interval: Interval;
  histogram: Record<string, number>;
  win_rate: number | null;
  ties: number | null;
  order_changed: number | null;
}

export interface Summary {
  cases: number;
  passed: number;
  failed: number;
  errors: number;
  pending: number;
  flagged: number;
  pass_rate: number | null;
  interval: Interval;
  criteria: Record<string, CriterionSummary>;
  rubrics: Record<string, { failed: number; errors: number; pass_rate: number | null; interval: Interval }>;
  broken: Record<string, number>;
  check: "passed" | "failed" | "unchecked";
  check_notes: string[];
  usage: { prompt_tokens: number; completion_tokens: number };
  seconds: number;
}

export interface Format {
  name: string;
  extension: string;
  media_type: string;
}

interface CriterionInfo {
  key: string;
  question: string;
  choices: string[];
  meanings: Record<string, string>;
}

export interface RunInfo {
  created: string;
  rubrics: string[];
  criteria: CriterionInfo[];
  judge: string | null;
  mode: string | null;
  engine: "code" | "webllm" | "openai" | null;
  obstacle: string | null;
  model: string;
  calibration: string | null;
  formats: Format[];
  check_words: Record<Summary["check"], string>;
  summary: Summary;
}

/** How far the judge's check has come. */
export interface CheckProgress {
  controls: { done: number; total: number };
}

export interface RunProgress {
  summary: Summary;
  seconds_left: number | null;
}

export interface Text {
  field: string;
  label: string;
  text: string;
}

export interface ScoreView {
  criterion: string;
  text: string | null;
  passed: boolean | null;
  probabilities: [string, number][];
  human: string | null;
  disagrees: boolean;
}

export interface RowView {
  position: number;
  id: string;
  status: Status;
  texts: Text[];
  scores: ScoreView[];
  broken: string[];
  error: string | null;
  flags: string[];
  drawn: string | null;
}

export interface PromptView {
  rubric: string;
  shared: { role: string; content: string }[];
  asks: string[];
}

export interface WholeRow {
  row: RowView;
  prompts: PromptView[] | null;
}

/** The tags and sorts are listed in py/pocketjudge/browser/row_index.py. */
export interface Query {
  tag?: string[];
  positions?: number[];
  search?: string;
  sort?: string[];
  descending?: boolean;
}

export interface CheckReport {
  state: Summary["check"];
  finding: string;
  notes: string[];
}

export type Path = { path: string };
type Position = { position: number };

export interface GradingRequests {
  "cases.kind": { payload: Path; result: "cases" | "run" | "calibration" };
  "cases.inspect": { payload: CasesFile; result: Inspection };
  "cases.calibration": { payload: Path; result: string };
  "rubrics.library": { payload: null; result: Library };
  "rubrics.read": { payload: Path; result: string };
  "rubrics.outline": { payload: Typed; result: Outline };
  "forms.edit": { payload: Typed & Edit & { graded: boolean }; result: string };
  "forms.of_run": { payload: Path; result: string[] };
  "judges.place": { payload: Server; result: Place };
  "judges.models": { payload: { server: Server }; result: string[] };
  "trials.needs_judge": { payload: Judging; result: boolean };
  "trials.prompt": { payload: Plan & Position; result: WholeRow };
  "trials.grade": { payload: Plan & Position; result: WholeRow; progress: CheckProgress };
  "trials.check": { payload: Judging; result: CheckReport; progress: CheckProgress };
  "runs.check": { payload: Plan & { judge: string }; result: boolean };
  "runs.create": { payload: Plan & Path & { labels: StoredLabels }; result: null };
  "runs.describe": { payload: Path; result: RunInfo };
  "runs.grade": {
    payload: Path & { server: Server | null };
    result: null;
    progress: RunProgress | CheckProgress;
  };
  "runs.page": {
    payload: Path & { query: Query; start: number; count: number };
    result: { total: number; rows: RowView[] };
  };
  "runs.row": { payload: Path & Position; result: WholeRow };
  "runs.export": { payload: Path & { format: string; to: string }; result: null };
  "runs.close": { payload: Path; result: null };
}
