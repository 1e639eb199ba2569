// Drafts and progress, one record an exercise. localStorage is written at once, so a reload straight after a
// keystroke loses nothing, and the learner's worker cannot reach it.

import { type Signal, signal } from "@preact/signals";
import { newerFormat } from "../ui/versions";

const VERSION = 1;

export interface Progress {
  draft: string | null;
  hintsShown: number;
  passed: boolean;
}

const FRESH: Progress = { draft: null, hintsShown: 0, passed: false };
const REFUSED =
  "This browser refused to save your work, so it lasts only until you close or reload the page.";

export const savingProblem = signal<string | null>(null);

const known = new Map<string, Signal<Progress>>();
const keyOf = (id: string) => `pocketjudge.course.${id}`;

function stored(id: string): Partial<Progress> & { version?: number } {
  try {
    return JSON.parse(localStorage.getItem(keyOf(id)) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** Why this exercise's stored work is neither shown nor written over, if a newer release saved it. */
export function newerProgress(id: string): string | undefined {
  const { version = VERSION } = stored(id);
  if (version > VERSION)
    return `${newerFormat("this exercise", version, VERSION)} Until then, nothing is saved.`;
}

function load(id: string): Progress {
  const { version, draft, hintsShown, passed } = stored(id);
  if (version !== VERSION) return FRESH;
  return {
    draft: typeof draft === "string" ? draft : null,
    hintsShown: Number(hintsShown) || 0,
    passed: passed === true,
  };
}

export function progressOf(id: string): Signal<Progress> {
  const progress = known.get(id) ?? signal(load(id));
  known.set(id, progress);
  return progress;
}

export function saveProgress(id: string, change: Partial<Progress>): void {
  const progress = progressOf(id);
  progress.value = { ...progress.peek(), ...change };
  if (newerProgress(id)) return;
  try {
    localStorage.setItem(keyOf(id), JSON.stringify({ version: VERSION, ...progress.peek() }));
    savingProblem.value = null;
  } catch {
    savingProblem.value = REFUSED;
  }
}

// Another tab's work shows here too, so that this tab never saves an old draft over it.
addEventListener("storage", ({ key, newValue }) => {
  for (const [id, progress] of known) {
    if (key === keyOf(id) && newValue && stored(id).version === VERSION) progress.value = load(id);
  }
});
