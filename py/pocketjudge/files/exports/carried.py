"""Names for the user's own fields, beside ours."""

from collections.abc import Collection, Container


def carried_names(names: Collection[str], ours: Container[str]) -> dict[str, str]:
    """Each field keeps its name, unless that is one of ours: `status` then becomes `case.status`."""
    given = set(names)
    chosen = {}
    for name in names:
        free = name
        if name in ours:
            while free in ours or free in given:
                free = f"case.{free}"
            given.add(free)
        chosen[name] = free
    return chosen
