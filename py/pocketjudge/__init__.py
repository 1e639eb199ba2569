"""Grade model outputs against a rubric with a small, private judge."""

from pocketjudge.core.lesson import aggregate, build_judge_prompt, parse_judge_scores

__all__ = ["aggregate", "build_judge_prompt", "parse_judge_scores"]
