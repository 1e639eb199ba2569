"""Rubrics, prompts, verdicts and figures: pure functions over frozen values, with no I/O."""
