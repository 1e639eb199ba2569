/** Stands for a figure with nothing to count. */
export const NONE = "–";

export const whole = (value: number) => value.toLocaleString("en");

export const counted = (count: number, noun: string) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** One decimal, so that 999 of 1,000 does not read as all. */
export const percent = (share: number | null) =>
  share?.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 }) ?? NONE;

export const decimal = (value: number | null) =>
  value?.toLocaleString("en", { maximumFractionDigits: 2 }) ?? NONE;
