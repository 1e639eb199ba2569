// The requests of the file view. Their handlers are in py/pocketjudge/browser/{cases,rubrics,runs}.py.

export type Status = "pass" | "fail" | "error" | "pending";
export type Interval = [number, number] | null;

export interface CasesFile {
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

export interface Library {
  builtins: Record<string, string>;
  sample: { name: string; note: string; cases: string; rubric: string };
}

export interface Outline {
  criteria: { name: string; scale: string }[];
  rules: string[];
  needs: string[];
  needs_judge: boolean;
}

export interface Plan {
  cases: CasesFile;
  rubric: { text: string };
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

export interface RunInfo {
  rubrics: string[];
  criteria: string[];
  judge: string | null;
  mode: string | null;
  model: string | null;
  formats: Format[];
  summary: Summary;
}

export interface ScoreView {
  criterion: string;
  text: string | null;
  passed: boolean | null;
  probabilities: Record<string, number>;
}

export interface RowView {
  position: number;
  id: string;
  status: Status;
  texts: Record<string, string>;
  scores: ScoreView[];
  broken: string[];
  error: string | null;
  flags: string[];
}

type Path = { path: string };

export interface GradingRequests {
  "cases.is_run": { payload: Path; result: boolean };
  "cases.inspect": { payload: CasesFile; result: Inspection };
  "rubrics.library": { payload: null; result: Library };
  "rubrics.read": { payload: Path; result: string };
  "rubrics.outline": { payload: { text: string }; result: Outline };
  "runs.check": { payload: Plan; result: boolean };
  "runs.create": { payload: Plan & Path; result: null };
  "runs.describe": { payload: Path; result: RunInfo };
  "runs.grade": { payload: Path; result: null; progress: Summary };
  "runs.page": {
    payload: Path & { statuses: Status[]; start: number; count: number };
    result: { total: number; rows: RowView[] };
  };
  "runs.row": { payload: Path & { position: number }; result: RowView };
  "runs.export": { payload: Path & { format: string; to: string }; result: null };
}
