// The model that was last loaded. It only sets the default, so storage that fails is no reason to stop.

import { newerKeys } from "../ui/versions";

const [STEM, VERSION] = ["pocketjudge.model", 1];
const KEY = `${STEM}.v${VERSION}`;

export const newerChoice = newerKeys("your choice of model", STEM, VERSION);

export function lastUsed(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export function setLastUsed(id: string | null): void {
  try {
    if (id === null) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, id);
  } catch {}
}
