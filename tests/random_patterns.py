"""Regular expressions that use all of the syntax, and short texts that they often match."""

_ATOMS = [*"aaabbA.\u00e9", "ab", r"\w", r"\s", r"\W", "[ab]", "[^a]", r"\n"]
_ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z", "(?<=a)", "(?<!b|A)", "(?!)", "(?:)"]
_OPENINGS = ["(?:", "(?:", "(?=", "(?!", "(?>", "(?i:", "(?-i:", "(?s:", "(?m:", "(?a:"]
_REPEATS = ["*", "+", "?", "{2}", "{0,2}", "{2,}", "{1,5}", "{0}"]


def _piece(chance, depth):
    roll = chance.random()
    if roll < 0.15:
        return chance.choice(_ANCHORS)
    if roll < 0.6 or not depth:
        piece = chance.choice(_ATOMS)
    else:
        options = (_series(chance, depth - 1) for _ in range(chance.choice([1, 1, 2])))
        piece = f"{chance.choice(_OPENINGS)}{'|'.join(options)})"
    if chance.random() < 0.45:
        piece += chance.choice(_REPEATS) + chance.choice(["", "", "", "", "?", "?", "+"])
    return piece


def _series(chance, depth):
    return "".join(_piece(chance, depth) for _ in range(chance.randint(1, 3)))


def random_pattern(chance):
    """Its group is not inside a repeat, where `re` can keep what a failed try took."""
    source = _series(chance, 2)
    if chance.random() < 0.25:
        use = chance.choice([r"\1", r"\1+", r"(?!\1)", r"(?i:\1)", "(?(1)a|b)", "(?(1)$)"])
        source = f"({_series(chance, 1)}){chance.choice(['', '', '?'])}{source}{use}"
    return source if chance.random() < 0.7 else f"^(?:{source})$"


def random_text(chance):
    return "".join(chance.choices("aaaabbA \n\u00e9\u00c9", k=chance.randint(0, 7)))
