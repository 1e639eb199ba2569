// Refusing what a newer release has stored in this browser.

export const newerFormat = (what: string, found: number, known: number) =>
  `A newer release of this page saved ${what} in format version ${found}, and this one reads version ${known}. ` +
  "Reload to get it.";

/** For localStorage keys that start `STEM.vN`, where each version keeps to keys of its own. */
export function newerKeys(what: string, stem: string, known: number): string | undefined {
  try {
    const versions = Object.keys(localStorage)
      .filter((key) => key.startsWith(`${stem}.v`))
      .map((key) => Number.parseInt(key.slice(stem.length + 2), 10) || 0);
    const found = Math.max(...versions);
    if (found > known) return newerFormat(what, found, known);
  } catch {
    // Storage that is refused holds nothing newer.
  }
}
