import type { Signal } from "@preact/signals";
import { useId } from "preact/hooks";
import { Notice } from "./Notice";

interface Props {
  label: string;
  hint: string;
  text: Signal<string>;
  rows: number;
  code?: boolean;
  disabled?: boolean;
  mistake?: string;
}

export function TextBox({ label, hint, text, rows, code, disabled, mistake }: Props) {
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
        disabled={disabled}
        aria-describedby={`${id}-hint ${id}-mistake`}
        aria-invalid={Boolean(mistake)}
        value={text.value}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
      />
      {mistake && (
        <Notice kind="error" id={`${id}-mistake`}>
          {mistake}
        </Notice>
      )}
    </div>
  );
}
