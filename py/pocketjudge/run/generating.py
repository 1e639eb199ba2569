"""Write a case's missing output with a model other than the judge."""

from dataclasses import dataclass

import msgspec

from pocketjudge.core.case import Case
from pocketjudge.core.errors import GradingError
from pocketjudge.core.escape import escape
from pocketjudge.core.judge import Judge, JudgeInfo, Message, Usage, WritePrompt

MAX_OUTPUT_TOKENS = 2048


@dataclass(frozen=True)
class Generator:
    model: Judge
    info: JudgeInfo

    async def complete(self, case: Case) -> tuple[Case, Usage]:
        """The model sees the context and the input, and never the reference or the rubric."""
        request = Message("user", escape("\n\n".join(filter(None, (case.context, case.input)))))
        reply = await self.model.write(WritePrompt((request,), MAX_OUTPUT_TOKENS))
        if reply.cut_short:
            raise GradingError(f"Its output was cut short, at {MAX_OUTPUT_TOKENS:,} tokens or its window.")
        return msgspec.structs.replace(case, output=reply.text.strip(), model=self.info.name), reply.usage
