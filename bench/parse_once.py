"""The floor for features.py: parse each file once with the standard library, and keep nothing."""

import sys
from collections import deque

for name in sys.argv[1:]:
    if name.endswith(".xlsx"):
        from xml.etree.ElementTree import iterparse
        from zipfile import ZipFile

        with ZipFile(name) as book:
            for part in ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"):
                for _, element in iterparse(book.open(part)):
                    element.clear()
        continue
    with open(name, encoding="utf-8", newline="") as file:  # noqa: PTH123 (pathlib would raise the floor)
        if name.endswith(".csv"):
            import csv

            deque(csv.DictReader(file), maxlen=0)
        else:
            import json

            deque(map(json.loads, [file.read()] if name.endswith(".json") else file), maxlen=0)
