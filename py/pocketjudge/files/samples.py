"""The sample cases and rubric, which the page offers and `pocketjudge init` copies."""

from importlib.resources import files

_FOLDER = files("pocketjudge") / "data" / "samples"

SAMPLE_CASES = _FOLDER / "support.csv"
SAMPLE_RUBRIC = _FOLDER / "support.toml"

# To be shown wherever the sample is.
SAMPLE_NOTE = "Sample support answers for Acme Inc., a made-up shop. Model-written and model-labelled."
