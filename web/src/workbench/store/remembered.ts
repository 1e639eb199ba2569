// Small settings, in localStorage, which is written at once: a reload after a keystroke loses nothing.

import { type Signal, signal } from "@preact/signals";
import { newerKeys } from "../../ui/versions";
import { reportStorage } from "./database";

const [STEM, VERSION] = ["pocketjudge.workbench", 1];
const PREFIX = `${STEM}.v${VERSION}.`;

export const newerSettings = newerKeys("your rubrics and settings", STEM, VERSION);

export function remembered<T>(name: string, initial: T): Signal<T> {
  const value = signal(initial);
  try {
    value.value = JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? initial;
  } catch (error) {
    reportStorage(error);
  }
  const loaded = value.peek();
  let changed = false;
  value.subscribe((next) => {
    changed ||= next !== loaded;
    try {
      if (changed) localStorage.setItem(PREFIX + name, JSON.stringify(next));
    } catch (error) {
      reportStorage(error);
    }
  });
  return value;
}

export function forgetSettings() {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}
