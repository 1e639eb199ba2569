"""The page's judges: the model in the tab, or an OpenAI-compatible server."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import msgspec

from pocketjudge.browser.fetching import FetchTransport
from pocketjudge.browser.host import Host, report
from pocketjudge.core.calibration import Calibration
from pocketjudge.core.errors import InputError
from pocketjudge.core.judge import Judge, Mode
from pocketjudge.core.rubric import Rubric
from pocketjudge.core.value import Value
from pocketjudge.judges.chat import ChatJudge
from pocketjudge.judges.service import HttpFault, decode_reply
from pocketjudge.judges.webllm import WebLLMJudge, cases_at_once
from pocketjudge.run.grader import Grader

# A browser opens no more connections than this to one server.
_CONCURRENCY = 6


class Server(Value, frozen=True):
    url: str
    # Empty for a server's only model.
    model: str = ""
    key: str = ""


class Connecting(Value, frozen=True):
    server: Server


class _Listed(msgspec.Struct):
    id: str


class _Listing(msgspec.Struct):
    data: list[_Listed]


class _Verdicts(dict[bytes, bytes]):
    def put(self, key: bytes, value: bytes) -> None:
        self[key] = value


# Kept as long as the tab, so that a trial's check and an unchanged rubric are not paid for twice.
VERDICTS = _Verdicts()


async def start_grader(
    host: Host,
    rubrics: Sequence[Rubric],
    server: Server | None,
    mode: Mode | None,
    calibration: Calibration | None,
) -> Grader:
    """While the judge is checked, each progress event is `{"controls": {"done", "total"}}`."""
    judged = sum(bool(rubric.judged) for rubric in rubrics)
    judge: Judge | None = None
    if judged and server:
        judge = await _server_judge(server, host)
    elif judged:
        judge = WebLLMJudge(host.call_engine, cases_at_once(judged, mode))
    grader = await Grader.start(rubrics, judge, mode, VERDICTS, calibration=calibration)
    grader.on_control = lambda done, total: report(host, {"controls": {"done": done, "total": total}})
    return grader


async def _server_judge(server: Server, host: Host) -> Judge:
    names = [server.model.strip()] if server.model.strip() else await _model_names(server, host)
    if len(names) != 1:
        raise InputError(f"Name the model to use. The server has: {', '.join(names[:20]) or 'none'}.")
    judge = ChatJudge("openai", names[0], FetchTransport(host, server.url, server.key))
    # Set afterwards, so that a llama.cpp server can still say how many slots it has.
    judge.concurrency = _CONCURRENCY
    return judge


async def models(request: Connecting, host: Host) -> list[str]:
    return await _model_names(request.server, host)


async def _model_names(server: Server, host: Host) -> list[str]:
    try:
        listing = await FetchTransport(host, server.url, server.key).get("models")
    except HttpFault as fault:
        if fault.status in (404, 405):
            raise InputError("The server lists no models there. Its address usually ends in /v1.") from None
        raise fault.explained("list") from None
    return [model.id for model in decode_reply(listing, _Listing).data]


async def place(request: Server, host: Host) -> dict[str, object]:
    """Where text would go. Nothing is sent to find out."""
    address = FetchTransport(host, request.url, "").address
    name = urlsplit(address.origin).hostname or ""
    on_device = name == "localhost"
    with suppress(ValueError):
        on_device = ip_address(name).is_loopback
    return {"origin": address.origin, "on_device": on_device, "may_hold_key": any(address.secrets)}
