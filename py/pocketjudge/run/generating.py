"""Write a case's missing output with a model other than the judge."""

import re
from dataclasses import dataclass

import msgspec

from pocketjudge.core.case import Case
from pocketjudge.core.errors import GradingError
from pocketjudge.core.escape import escape_control_tokens
from pocketjudge.core.judge import Judge, JudgeInfo, Message, Usage, WritePrompt

MAX_OUTPUT_TOKENS = 2048

# Some servers leave a reasoning model's thoughts at the start of its reply.
_OWN_REASONING = re.compile(r"\A\s*<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.DOTALL)
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Generator:
    model: Judge
    info: JudgeInfo

    async def complete(self, case: Case) -> tuple[Case, Usage]:
        """The model sees the context and the input, and never the reference or the rubric."""
        request = Message(
            "user", escape_control_tokens("\n\n".join(filter(None, (case.context, case.input))))
        )
        reply = await self.model.write(WritePrompt((request,), MAX_OUTPUT_TOKENS))
        if reply.cut_short:
            raise GradingError(f"Its output was cut short, at {MAX_OUTPUT_TOKENS:,} tokens or its window.")
        output = _OWN_REASONING.sub("", reply.text).strip()
        # Half of an emoji, which JSON can carry, cannot be stored.
        output = _HALF_A_CHARACTER.sub("\ufffd", output)
        return msgspec.structs.replace(case, output=output, model=self.info.name), reply.usage
