// The workbench's addresses: #/grade, #/grade/results/RUN, #/grade/check/RUN and #/grade/history.

export type Step = "" | "results" | "check" | "history";

export const addressOf = (step: Step, runId?: string) => ["#/grade", step, runId].filter(Boolean).join("/");

export function goTo(step: Step, runId?: string) {
  location.hash = addressOf(step, runId);
}
