"""Write the files that features.py works on, in the current folder: generated_job.py COUNT SEED."""

import csv
import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import xlsxwriter
from instant_judge import InstantJudge

from pocketjudge import calibrate, grade

KINDS = ("csv", "jsonl", "json", "xlsx")
RUBRICS = {
    "judged.toml": """
        [[criteria]]
        name = "correct"
        question = "Does the answer agree with the reference?"
        scale = "binary"

        [[criteria]]
        name = "clear"
        question = "How clear is the answer?"
    """,
    "rules.toml": """
        rules = [
            { require = "order", within = "first_sentence" },
            { forbid = "as an AI" },
            { forbid_pattern = '\\b\\d{16}\\b' },
            { max_words = 60 },
        ]
    """,
    "metrics.toml": """
        criteria = [{ name = "f1", metric = "token_f1" }, { name = "rouge", metric = "rouge_l" }]
    """,
    "least.toml": "rules = [{ min_chars = 1 }]",
}
_SENTENCE = 'the café on Mill Road has your parcel, and a driver will bring it "soon" if nobody collects it'

Record = dict[str, object]


def generated(count: int, lots: random.Random) -> list[Record]:
    """Labelled cases of about 400 characters, in groups of four."""
    records: list[Record] = []
    for number in range(count):
        order, good = f"order {number // 4 + 1000}", lots.random() < 0.6
        words = " ".join(lots.choices(_SENTENCE.split(), k=lots.randint(20, 70)))
        records.append(
            {
                "id": f"case-{number}",
                "group": order,
                "input": f"Where is {order}, and when will it come?",
                "output": f"Your {order} left {'today' if good else 'long ago'}.\nWe hear that {words}.",
                "reference": f"The {order} is on its way.",
                "human.correct": "yes" if good != (lots.random() < 0.1) else "no",
                "human.clear": lots.randint(1, 3) + 2 * good,
                "topic": lots.choice(("delivery", "returns")),
            }
        )
    return records


def save(records: Sequence[Record], path: Path) -> None:
    """In the format that the path names. A workbook has shared strings, as Excel writes them."""
    rows = [list(records[0]), *(record.values() for record in records)]
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows(rows)
        elif path.suffix == ".json":
            json.dump(records, file, indent=2)
        else:
            file.writelines(json.dumps(record) + "\n" for record in records)


def write_job(count: int, seed: int) -> None:
    for name, text in RUBRICS.items():
        Path(name).write_text(text)
    lots = random.Random(seed)
    records = generated(count, lots)
    for kind in KINDS:
        save(records, Path(f"cases.{kind}"))

    first = grade("cases.jsonl", "judged.toml", judge=InstantJudge(), out="nights/1.run")
    calibration = calibrate(first).calibration
    assert calibration, "Too few cases to calibrate on."
    Path("fit.json").write_text(calibration.to_json())
    # The next night, a fifth of the answers are new, and the cases come in another order.
    for record in lots.sample(records, count // 5):
        record["output"] = f"{record['output']} Thank you."
    lots.shuffle(records)
    grade(records, "judged.toml", judge=InstantJudge(), out="nights/2.run")
    with first.path.open("rb") as file:
        Path("stopped.run").write_bytes(b"".join(file.readlines()[: -count // 10]))


if __name__ == "__main__":
    write_job(*map(int, sys.argv[1:]))
