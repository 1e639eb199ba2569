"""Running and checking a learner's code. The exercises themselves are folders under `course/`."""
