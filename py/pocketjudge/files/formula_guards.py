"""Apostrophes that keep a CSV's text from running in a spreadsheet, and that come off when it is read back.

A text that has such an apostrophe already gets another, so that taking one off always gives the original.
"""

import re

_SIGN = r"[-+=@\uff0b\uff0d\uff1d\uff20]"
# A negative number is no formula.
_FORMULA = rf"(?!-[0-9]+(?:\.[0-9]+)?\Z)'*+[\s\x00]*+{_SIGN}"
_START, _GUARDED_START = re.compile(_FORMULA), re.compile(rf"'(?={_FORMULA})")

# Where the region's separator is not a comma, a spreadsheet also cuts a text at these. Lists start with
# dashes all the time, so only a piece that could call a function or another program is guarded.
_CUTS = r";\t\r\n"
_CALL = rf"(?='*+ *+{_SIGN}[^{_CUTS}]*?(?:\w\(|\|[^{_CUTS}|]*!))"
_MIDDLE, _GUARDED_MIDDLE = re.compile(rf"([{_CUTS}]){_CALL}"), re.compile(rf"([{_CUTS}])'{_CALL}")


def guarded(text: str) -> str:
    if "(" in text or "|" in text:
        text = _MIDDLE.sub(r"\1'", text)
    return f"'{text}" if _START.match(text) else text


def unguarded(text: str) -> str:
    return _GUARDED_MIDDLE.sub(r"\1", text[1:] if _GUARDED_START.match(text) else text)
