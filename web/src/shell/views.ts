import type { ComponentType } from "preact";
import { FirstScreen } from "../first/FirstScreen";
import { lazy } from "./lazy";

export interface View {
  component: ComponentType<{ rest: string }>;
  /** Its link in the header. A view without one is shown bare, with no header or footer, for embedding. */
  label?: string;
}

/** Keyed by the route's first segment. */
export const views = new Map<string, View>([
  ["", { label: "Try it", component: FirstScreen }],
  [
    "grade",
    {
      label: "Grade a file",
      component: lazy(async () => (await import("../workbench/Workbench")).Workbench),
    },
  ],
  ["course", { label: "Course", component: lazy(async () => (await import("../course/Course")).Course) }],
  ["embed", { component: lazy(async () => (await import("../course/Embed")).Embed) }],
]);
