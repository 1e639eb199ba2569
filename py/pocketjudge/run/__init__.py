"""The one loop: cases, then rules, then the judge, then results."""
