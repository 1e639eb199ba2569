import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "light-dark(#8a2f96, #dba1e8)" },
  { tag: tags.string, color: "var(--pass)" },
  { tag: [tags.number, tags.escape], color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "light-dark(#1d58a8, #8fbcf7)" },
]);

const THEME = EditorView.theme({
  "&": { maxHeight: "min(30rem, 52vh)", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-code)", lineHeight: "1.55" },
  ".cm-content": { caretColor: "var(--text)", minHeight: "8rem" },
  ".cm-gutters": { border: "none", background: "var(--sunken)", color: "var(--muted)" },
});

const fromOutside = Annotation.define<true>();

interface Props {
  label: string;
  code: string;
  describedBy?: string;
  /** Without it, the code is only shown. */
  onChange?(code: string): void;
  onRun?(): void;
  onCheck?(): void;
}

export function Editor(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const command = (name: "onRun" | "onCheck") => () => {
      latest.current[name]?.();
      return true;
    };
    const editing = [
      history(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      keymap.of([
        { key: "Mod-Enter", run: command("onRun"), shift: command("onCheck") },
        { key: "Ctrl-Enter", run: command("onRun"), shift: command("onCheck") },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const typed = docChanged && !transactions.some((change) => change.annotation(fromOutside));
        if (typed) latest.current.onChange?.(state.doc.toString());
      }),
    ];
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: props.code,
      extensions: [
        python(),
        syntaxHighlighting(COLOURS),
        THEME,
        lineNumbers(),
        EditorView.lineWrapping,
        highlightSpecialChars(),
        EditorView.contentAttributes.of({
          "aria-label": props.label,
          "aria-describedby": props.describedBy ?? "",
          tabindex: "0",
        }),
        props.onChange ? editing : EditorState.readOnly.of(true),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === props.code) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: props.code },
      annotations: [fromOutside.of(true), isolateHistory.of("full")],
    });
  }, [props.code]);

  return <div class="editor" ref={parent} />;
}
