"""The base of every value that is stored."""

import msgspec


class Value(msgspec.Struct, frozen=True, omit_defaults=True):
    """Immutable, checked against its type hints when read from JSON, and written without its defaults."""
