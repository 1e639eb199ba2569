import type { ComponentChildren } from "preact";

interface Props {
  kind?: "info" | "warning" | "error";
  id?: string;
  children: ComponentChildren;
}

export function Notice({ kind = "info", id, children }: Props) {
  return (
    <div id={id} class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}
