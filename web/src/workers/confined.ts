const starters = new Map<string, string>();

/**
 * A worker under the page's content security policy. One that starts from a file takes its policy from
 * that file's headers, which a static host does not send. One that starts from a blob inherits the page's.
 */
export function confinedWorker(script: string, name: string): Worker {
  const source = `import ${JSON.stringify(new URL(script, document.baseURI).href)};`;
  const starter =
    starters.get(script) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  starters.set(script, starter);
  return new Worker(starter, { type: "module", name });
}
