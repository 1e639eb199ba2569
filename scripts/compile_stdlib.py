"""Runs inside Pyodide: rewrite its standard library as bytecode, so that no start has to compile it."""

import py_compile
import zipfile
from pathlib import Path

SOURCE, BYTECODE = Path("/tmp/module.py"), Path("/tmp/module.pyc")
(LIBRARY,) = Path("/lib").glob("python*.zip")

with zipfile.ZipFile(LIBRARY) as source, zipfile.ZipFile("/tmp/compiled.zip", "w") as target:
    for entry in source.infolist():
        content = source.read(entry)
        if entry.filename.endswith(".py"):
            SOURCE.write_bytes(content)
            py_compile.compile(
                str(SOURCE),
                str(BYTECODE),
                dfile=f"{LIBRARY}/{entry.filename}",
                doraise=True,
                invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
            )
            content = BYTECODE.read_bytes()
            entry.filename += "c"
        target.writestr(entry, content, zipfile.ZIP_DEFLATED)
