// What the file view holds. It outlives the view, so a run goes on while another page is shown.

import { signal } from "@preact/signals";
import { listModels, selectedModel } from "../llm/store";
import { request } from "../python/client";
import type { Inspection } from "../python/grading";
import { SharedFile } from "../python/SharedFile";
import { whole } from "../ui/format";
import { modelLoaded } from "../ui/model";
import { Task } from "../ui/task";
import { Run } from "./Run";

// The page and Python each hold a file and its run in memory.
const MAX_MEGABYTES = 200;

export interface Cases {
  file: SharedFile;
  /** The columns that the user chose, by field. */
  chosen: Record<string, string>;
  inspection: Inspection;
  note?: string;
}

export const cases = signal<Cases | undefined>(undefined);
export const rubricText = signal("");
/** Every run of this tab, so that starting one never discards another. */
export const runs = signal<Run[]>([]);
export const shownRun = signal<Run | undefined>(undefined);

export const opening = new Task();
export const grading = new Task();

addEventListener("beforeunload", (event) => {
  if (runs.value.some((run) => run.unsaved)) event.preventDefault();
});

function show(run: Run) {
  runs.value = [...runs.value, run];
  shownRun.value = run;
}

async function inspect(file: SharedFile, chosen: Cases["chosen"], note?: string) {
  const inspection = await request("cases.inspect", { path: await file.path(), mapping: chosen });
  cases.value = { file, chosen, inspection, note };
}

async function replaceCases(file: SharedFile, note?: string) {
  const old = cases.value?.file;
  // If the new file is refused, Grade must not quietly take the old one.
  cases.value = undefined;
  await old?.release();
  await inspect(file, {}, note);
}

async function openFile(dropped: File) {
  const megabytes = Math.ceil(dropped.size / 1e6);
  if (megabytes > MAX_MEGABYTES) {
    throw new Error(
      `${dropped.name} is ${whole(megabytes)} MB, and the page takes up to ${MAX_MEGABYTES} MB. ` +
        "Split it, or use the command line.",
    );
  }
  // Read now, since a browser refuses to read a file that has changed since it was chosen.
  const file = new SharedFile(dropped.name, new Blob([await dropped.arrayBuffer()]));
  const path = await file.path();
  if (/\.toml$/i.test(file.name)) rubricText.value = await request("rubrics.read", { path });
  else if (await request("cases.is_run", { path })) show(await Run.open(file));
  else await replaceCases(file);
}

export const openFiles = (files: File[]) =>
  opening.start(async () => {
    if (grading.busy.value) throw new Error("Stop grading before you open another file.");
    if (files.filter(({ name }) => !/\.toml$/i.test(name)).length > 1 || files.length > 2) {
      throw new Error("Open one file of cases at a time, with one .toml rubric if you like.");
    }
    grading.error.value = undefined;
    for (const file of files) await openFile(file);
  });

export const openSample = () =>
  opening.start(async () => {
    const { sample } = await request("rubrics.library", null);
    await replaceCases(new SharedFile(sample.name, new Blob([sample.cases])), sample.note);
    await offerRubric(sample.rubric);
  });

/** Takes a ready-made rubric, asking first if that would discard one that was typed. */
export async function offerRubric(text: string) {
  const { builtins, sample } = await request("rubrics.library", null);
  const typed = !["", sample.rubric, ...Object.values(builtins)].includes(rubricText.value);
  if (!typed || confirm("Replace the rubric that you wrote?")) rubricText.value = text;
}

export const chooseColumn = (field: string, column: string) =>
  opening.start(async () => {
    if (!cases.value) return;
    const { file, chosen, note } = cases.value;
    // Another sheet has other columns.
    await inspect(file, field === "sheet" ? { sheet: column } : { ...chosen, [field]: column }, note);
  });

export const startRun = () =>
  grading.start(async (signal) => {
    if (!cases.value) return;
    const { file, chosen } = cases.value;
    const plan = async () => ({
      cases: { path: await file.path(), mapping: chosen },
      rubric: { text: rubricText.value },
    });
    const needsModel = await request("runs.check", await plan(), { signal });
    if (needsModel && !(await modelLoaded(signal))) return;

    const runFile = new SharedFile(`${file.name.replace(/\.\w+$/, "")}.run.jsonl`);
    await request("runs.create", { ...(await plan()), path: await runFile.path() }, { signal });
    const run = await Run.open(runFile);
    show(run);
    await run.grade(signal);
  });

export const resume = (run: Run) =>
  grading.start(async (signal) => {
    const { model } = run.info;
    if (model) {
      await listModels();
      if (selectedModel()?.id !== model) {
        throw new Error(`This run was judged by ${model}. Choose that model to resume it.`);
      }
      if (!(await modelLoaded(signal))) return;
    }
    await run.grade(signal);
  });
