"""How far a judge can be trusted, and whether results have changed: pure functions over runs."""
