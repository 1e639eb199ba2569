"""Cases and rubrics in; runs and reports out."""
