"""A transformers tokenizer, as the prompt encoder and the reply writer need it."""

from collections.abc import Sequence
from typing import Any

from jinja2 import TemplateError

from pocketjudge.core.errors import JudgeError
from pocketjudge.core.judge import Message

# Some templates print today's date, which would change a verdict overnight.
_FIXED_DATE = (
    "{% macro strftime_now(form) %}{{ form | replace('%Y', '2025') | replace('%B', 'January')"
    " | replace('%b', 'Jan') | replace('%m', '01') | replace('%d', '01') }}{% endmacro %}"
)


class HfTokenizer:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        template = tokenizer.get_chat_template()
        self._template = _FIXED_DATE + template if "strftime_now" in template else template
        self.control_tokens: list[str] = [token.content for token in tokenizer.added_tokens_decoder.values()]
        try:
            probe = (Message("system", "Be brief."), Message("user", "Ready?"))
            self._takes_system = probe[0].content in self._apply_template(probe)
        except JudgeError:
            self._takes_system = False

    async def render(self, messages: Sequence[Message]) -> Sequence[str]:
        if messages[0].role == "system" and not self._takes_system:
            system, first, *rest = messages
            messages = (Message("user", f"{system.content}\n\n{first.content}"), *rest)
        return [self._apply_template(messages)]

    async def encode(self, pieces: Sequence[str]) -> Sequence[int]:
        return self._encode("".join(pieces))

    def continuation(self, text: str) -> list[int]:
        """Encode text from the middle of a reply, without the space that some tokenizers put at a start."""
        line_break, ids = self._encode("\n"), self._encode("\n" + text)
        return ids[len(line_break) :] if ids[: len(line_break)] == line_break else self._encode(text)

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(ids), skip_special_tokens=True))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _apply_template(self, messages: Sequence[Message]) -> str:
        try:
            text = self._tokenizer.apply_chat_template(
                [{"role": message.role, "content": message.content} for message in messages],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                chat_template=self._template,
            )
        except TemplateError as error:
            raise JudgeError(f"The model's chat template refused the conversation: {error}") from error
        return str(text)
