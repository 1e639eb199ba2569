"""No key reaches a run file, the cache, a log, an error or an export."""

import base64
import json
import logging
from pathlib import Path

import pytest

from mock_server import DUMMY_CREDENTIALS, KEY, Answer, MockServer, chat, claude, error
from pocketjudge.files.exports import FORMATS

PASSWORD, IN_PATH, IN_QUERY = "p@ss/Zr4", "t0ken-in-the-path-0123", "qu3ry-k3y"
SECRETS = [KEY[6:14], "dummy-secret", PASSWORD, "p%40ss", IN_PATH, IN_QUERY]
SECRETS.append(base64.b64encode(f"ann:{PASSWORD}".encode()).decode())


@pytest.fixture(params=DUMMY_CREDENTIALS)
def kind(request, monkeypatch):
    pytest.importorskip("openai" if request.param in ("openai", "azure") else "anthropic")
    for name, value in DUMMY_CREDENTIALS[request.param].items():
        monkeypatch.setenv(name, value)
    Path("rubric.txt").write_text("Fine?")
    return request.param


def run(cli, kind, url, outputs):
    Path("cases.jsonl").write_text("".join(json.dumps({"output": output}) + "\n" for output in outputs))
    judge = "--judge", f"{kind}:m", "--base-url", url, "--mode", "write", "--concurrency", "1"
    return cli("run", "cases.jsonl", "--rubric", "rubric.txt", *judge, "--out", "run")


def verdict(kind):
    return (chat if kind in ("openai", "azure") else claude)("score: 5/5")


def test_no_key_is_kept_or_shown_though_the_server_echoes_them_all(cli, kind, caplog, cache_folder):
    def echo(request):
        status = int(request.prompt.partition("<answer>")[2][:3])
        sent = [value for name, value in request.headers.items() if "key" in name or "auth" in name]
        told = " ".join([PASSWORD, KEY, request.path, *sent])
        return verdict(kind) if status == 200 else error(status, told)

    caplog.set_level(logging.DEBUG)
    with MockServer(echo) as server:
        url = server.origin.replace("//", "//ann:p%40ss%2FZr4@") + f"/{IN_PATH}/v1?key={IN_QUERY}"
        shown = [run(cli, kind, url, ["200", "400", "413", "422", "500", "404"])]
    shown += [cli("export", "run", "--format", format) for format in FORMATS]
    assert [done.status for done in shown] == [2] + [0] * len(FORMATS)
    assert "[hidden]" in Path("run").read_text()
    places = {path.name: path.read_text("latin-1") for path in (*Path().iterdir(), *cache_folder.iterdir())}
    places |= {"the terminal": str(shown)} | {f"{r.name} {r.msg}": r.getMessage() for r in caplog.records}
    leaks = [(secret, place) for place, text in places.items() for secret in SECRETS if secret in text]
    assert not leaks, str(leaks)


def test_a_redirect_takes_no_key_to_another_server(cli, kind):
    with (
        MockServer(verdict(kind)) as other,
        MockServer(Answer(status=307, headers={"Location": other.url})) as server,
    ):
        run(cli, kind, server.url, ["Hello."])
    assert KEY in str(server.requests[0].headers)
    assert KEY not in str(other.requests)


def test_the_callers_own_requests_are_still_logged(cli, caplog):
    httpx2 = pytest.importorskip("httpx2")
    caplog.set_level(logging.INFO)
    Path("rubric.txt").write_text("Fine?")
    with MockServer(verdict("openai")) as server:
        run(cli, "openai", server.url, ["Hello."])
        httpx2.get(f"{server.origin}/mine")
    assert ["/mine" in message for message in caplog.messages] == [True]
