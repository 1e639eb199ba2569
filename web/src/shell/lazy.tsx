import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { Notice } from "../ui/Notice";

/** A view whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const loaded = signal<ComponentType<Props> | "failed" | undefined>(undefined);

  async function fetchView() {
    loaded.value ??= await load().catch(() => "failed" as const);
  }

  return function Lazy(props: Props) {
    useEffect(() => void fetchView(), []);
    const View = loaded.value;
    if (View === "failed") {
      return (
        <Notice kind="error">This part of the page did not load. Check the connection and reload.</Notice>
      );
    }
    return View ? <View {...props} /> : <p class="muted">Loading…</p>;
  };
}
