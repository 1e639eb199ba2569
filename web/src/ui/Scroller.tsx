import type { ComponentChildren } from "preact";

export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus.
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
