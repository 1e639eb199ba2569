"""The cases that the speed benchmarks grade, and what counts as agreeing on them."""

from pathlib import Path

from agreement import sample


def one_of_each_source(path: Path) -> list[dict]:
    """From the test split. Cases that share a source would find it cached, and flatter the figures."""
    firsts: dict[str, dict] = {}
    for record in sample(path, "test", None, whole_groups=False):
        firsts.setdefault(record["group"], record)
    return list(firsts.values())


def people_pass(label: bool | float) -> bool:
    """So few cases give no rank correlation, and some tools give only a pass or a fail."""
    return label if isinstance(label, bool) else label >= 3
