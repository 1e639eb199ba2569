"""Runs inside Pyodide: rewrite a wheel or the standard library as bytecode, which no start has to compile."""

import py_compile
import zipfile
from pathlib import Path, PurePosixPath

SOURCE, BYTECODE = Path("/tmp/module.py"), Path("/tmp/module.pyc")
# Type stubs, C headers and tests are two thirds of numpy's files, and each file takes time to install.
UNUSED_SUFFIXES = {".pyi", ".h", ".c", ".a"}


def compile_archive(original: str, compiled: str) -> None:
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(compiled, "w") as target:
        for entry in source.infolist():
            path = PurePosixPath(entry.filename)
            if path.suffix in UNUSED_SUFFIXES or "tests" in path.parts:
                continue
            content = source.read(entry)
            if path.suffix == ".py":
                SOURCE.write_bytes(content)
                py_compile.compile(
                    str(SOURCE),
                    str(BYTECODE),
                    dfile=entry.filename,
                    doraise=True,
                    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
                )
                content = BYTECODE.read_bytes()
                entry.filename += "c"
            target.writestr(entry, content, zipfile.ZIP_DEFLATED)
