import { request } from "../python/client";
import type { Outline } from "../python/grading";
import { TextBox } from "../ui/TextBox";
import { useAnswer } from "../ui/useAnswer";
import { grading, offerRubric, rubricText } from "./state";

const TYPING_PAUSE_MS = 300;

export function RubricCard() {
  const text = rubricText.value;
  const outline = useAnswer(
    async () => (text.trim() ? request("rubrics.outline", { text }) : undefined),
    [text],
    TYPING_PAUSE_MS,
  );
  return (
    <div class="card stack rubric">
      <TextBox
        label="Rubric"
        hint="One question a line, each scored from 1 to 5. Or TOML, for yes-or-no criteria, rules and examples."
        text={rubricText}
        rows={9}
        code
        disabled={grading.busy.value}
        mistake={outline.error}
      />
      {outline.value && <Understood {...outline.value} />}
      <BuiltIns />
    </div>
  );
}

function BuiltIns() {
  const builtins = useAnswer(() => request("rubrics.library", null), []).value?.builtins ?? {};
  const names = Object.keys(builtins);
  return (
    <label class="row hint">
      Start from a built-in
      <select
        value={names.find((name) => builtins[name] === rubricText.value) ?? ""}
        disabled={grading.busy.value}
        onChange={({ currentTarget }) => {
          const source = builtins[currentTarget.value];
          currentTarget.value = "";
          if (source) void offerRubric(source);
        }}
      >
        <option value="">Choose…</option>
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

function Understood({ criteria, rules, needs, needs_judge }: Outline) {
  return (
    <div class="stack tight understood">
      <ul class="row">
        {criteria.map(({ name, scale }) => (
          <li key={name} class="badge">
            {name}: {scale}
          </li>
        ))}
        {rules.map((rule) => (
          <li key={rule} class="badge">
            rule: {rule}
          </li>
        ))}
      </ul>
      {needs.length > 0 && <p class="hint">Every case needs: {needs.join(", ")}.</p>}
      {!needs_judge && <p class="hint">Code alone grades this, so it needs no model.</p>}
    </div>
  );
}
