import type { Signal } from "@preact/signals";
import { useId } from "preact/hooks";

interface Props {
  label: string;
  hint: string;
  text: Signal<string>;
  rows: number;
  code?: boolean;
}

export function TextBox({ label, hint, text, rows, code }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <p id={`${id}-hint`} class="hint">
        {hint}
      </p>
      <textarea
        id={id}
        class={code ? "code" : undefined}
        rows={rows}
        // Some browsers send spell-checked text to a server.
        spellcheck={false}
        aria-describedby={`${id}-hint`}
        value={text.value}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
      />
    </div>
  );
}
