// Makes the snapshot if there is none. This Python is never given anyone's text.

import { snapshot, startPyodide } from "./boot";

// What installing a wheel and the page's first requests would import.
const MODULES =
  "csv, datetime, decimal, encodings.cp437, hashlib, importlib.metadata, importlib.resources, pkgutil, " +
  "statistics, tarfile, tomllib, unicodedata, uuid";

async function make() {
  if (await snapshot.find()) return;
  const pyodide = await startPyodide({ _makeSnapshot: true });
  pyodide.runPython(`import gc, ${MODULES}; gc.collect(); gc.freeze()`);
  await snapshot.keep(pyodide.makeMemorySnapshot());
}

make()
  .catch(console.warn)
  .finally(() => self.close());
