import { useEffect } from "preact/hooks";
import { Notice } from "../ui/Notice";
import { findExercise } from "./exercises";
import { progressOf } from "./progress";
import { Workspace } from "./Workspace";

/** Any site may embed an exercise, so the message goes to any parent, and never holds the learner's code. */
function tellParent(exercise: string) {
  parent.postMessage({ type: "pocketjudge:passed", version: 1, exercise }, "*");
}

export function Embed({ rest }: { rest: string }) {
  const exercise = findExercise(rest);
  useEffect(() => {
    if (exercise && progressOf(rest).peek().passed) tellParent(rest);
  }, [rest]);
  if (!exercise) return <Notice kind="error">There is no exercise named “{rest}”.</Notice>;
  return <Workspace key={rest} exercise={exercise} onPassed={() => tellParent(rest)} />;
}
