import { marked } from "marked";
import { useMemo } from "preact/hooks";

/** Only for the course's own files, which are part of the site. Never for what a learner's code produced. */
export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => marked.parse(text, { async: false }), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
