// Every run, stored or open. It outlives the view, so a run goes on while another page is shown.

import { signal } from "@preact/signals";
import { SharedFile } from "../../python/SharedFile";
import { deleteRun, type RunCard, readCards, readRun, storageProblem } from "./database";
import { announceChange, asSoleWriter, Run, release } from "./Run";

const opened = new Map<string, Promise<Run | undefined>>();
const open = new Set<Run>();

/** The run that the Results and Spot check steps lead to. */
export const currentId = signal<string | undefined>(undefined);

addEventListener("beforeunload", (event) => {
  if ([...open].some((run) => run.unsaved)) event.preventDefault();
});

export async function addRun(file: SharedFile, name: string, sources?: string[]): Promise<Run> {
  const taken = new Set((await listRuns()).map((card) => card.name));
  let unused = name;
  for (let number = 2; taken.has(unused); number++) unused = `${name} ${number}`;
  const run = await Run.add(file, unused, sources);
  opened.set(run.id, Promise.resolve(run));
  open.add(run);
  announceChange();
  return run;
}

export async function openRun(id: string): Promise<Run> {
  const known = [...open].find((run) => run.id === id);
  if (known) return known;
  const loading = opened.get(id) ?? Run.load(id);
  opened.set(id, loading);
  try {
    const run = await loading;
    if (!run) throw new Error("That run is not in this browser. It may have been deleted.");
    open.add(run);
    return run;
  } catch (error) {
    opened.delete(id);
    throw error;
  }
}

/** The newest first. A calibrated copy has its original's date. */
export async function listRuns(): Promise<RunCard[]> {
  const cards = new Map((await readCards())?.map((card) => [card.id, card]));
  for (const run of open) if (!run.isStored) cards.set(run.id, run.card());
  return [...cards.values()].sort(
    (a, b) => b.created.localeCompare(a.created) || Number(b.calibrated) - Number(a.calibrated),
  );
}

export const rubricOf = (card: RunCard) => card.rubrics.join(", ");

/** The runs with the rubric that was last worked on or imported, which History starts from. */
export function runsInHand(cards: RunCard[]): RunCard[] {
  const current = cards.find(({ id }) => id === currentId.value) ?? cards[0];
  return cards.filter((card) => current && rubricOf(card) === rubricOf(current));
}

/** A run's file as it now is, without opening the run. */
export async function copyOfRun({ id, name }: Pick<RunCard, "id" | "name">): Promise<SharedFile> {
  const unstored = [...open].find((run) => run.id === id && !run.isStored);
  return new SharedFile(`${name}.run.jsonl`, unstored?.file.blob() ?? (await readRun(id))?.content);
}

export async function removeRun(id: string) {
  await asSoleWriter(id, () => deleteRun(id));
  opened.delete(id);
  if (currentId.value === id) currentId.value = undefined;
  for (const run of open) {
    if (run.id !== id) continue;
    open.delete(run);
    await release(run.file);
  }
  // There may now be room for what did not fit.
  storageProblem.value = undefined;
  for (const run of open) if (!run.isStored) await run.retrySaving();
  announceChange();
}
