"""What a handler can ask of the worker that it runs in."""

from collections.abc import Awaitable
from typing import Protocol


class Host(Protocol):
    def progress(self, event: str) -> None:
        """Send a JSON event to whoever made the request."""

    def install(self, group: str) -> Awaitable[None]:
        """Install a group of the site's wheels, unless that is done."""

    def call_engine(self, request: str) -> Awaitable[str]:
        """Exchange JSON with the WebLLM worker."""
