// All of Python's state is in its WebAssembly memory, so copying that back undoes whatever a run did to
// modules, classes or builtins, far faster than a new start. The memory is not public in Pyodide.

import type { PyodideAPI } from "pyodide";

// Memory is never handed back to the browser, so a worker that has grown this much is better replaced.
const MOST_GROWTH_BYTES = 128 * 2 ** 20;

export function saveMemory(pyodide: PyodideAPI) {
  const heap = () => (pyodide as unknown as { _module: { HEAPU8: Uint8Array } })._module.HEAPU8;
  const saved = heap().slice();
  return {
    restore: () => heap().set(saved),
    isBloated: () => heap().length > saved.length + MOST_GROWTH_BYTES,
  };
}
