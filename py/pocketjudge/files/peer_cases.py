"""Lift the nested records of other tools into plain columns.

A lifted column never replaces one that the record has, and what is not lifted stays where it was.
"""

from typing import Any

import msgspec

from pocketjudge.files.columns import field_of
from pocketjudge.files.records import Record

# Foundry and OpenAI evals, promptfoo, and Bedrock's results.
WRAPPERS = ("item", "vars", "inputRecord")
_CHATS = ("messages", "conversations")
_NESTED = frozenset((*WRAPPERS, *_CHATS, "user_input", "sample", "modelResponses", "custom_id"))
_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "ai": "assistant"}


def lift(record: Record) -> Record:
    """Raises ValueError for a record that holds a failure in place of an answer."""
    if _NESTED.isdisjoint(record):
        return record
    record = dict(record)
    for wrapper in WRAPPERS:
        if isinstance(inner := record.get(wrapper), dict) and record.keys().isdisjoint(inner):
            del record[wrapper]
            record.update(inner)
    lifted = _bedrock(record) | _batch(record) | _chat(record)
    if isinstance(sample := record.get("sample"), dict) and "output_text" in sample:
        lifted["output_text"] = sample["output_text"]
    return record | {
        name: value for name, value in lifted.items() if value is not None and record.get(name) is None
    }


def _bedrock(record: Record) -> Record:
    responses = record.get("modelResponses")
    if not isinstance(responses, list) or not all(isinstance(each, dict) for each in responses):
        return {}
    if len(responses) > 2:
        raise ValueError(f"{len(responses)} modelResponses, where a case has one answer or a pair")
    sides = [""] if len(responses) == 1 else ["_a", "_b"]
    lifted = {}
    for side, response in zip(sides, responses, strict=False):
        lifted[f"response{side}"] = response.get("response")
        lifted[f"modelIdentifier{side}"] = response.get("modelIdentifier")
    if all(response.keys() <= {"response", "modelIdentifier"} for response in responses):
        del record["modelResponses"]
    return lifted


def _batch(record: Record) -> Record:
    """A line of an OpenAI batch's output, or of its requests."""
    if "custom_id" not in record:
        return {}
    lifted: Record = {}
    if isinstance(request := record.get("body"), dict):
        lifted = _turns(request.get("messages"), record) or {"prompt": request.get("input")}
    response = record.get("response")
    body = response.get("body") if isinstance(response, dict) else None
    if (failure := record.get("error") if response is None else _at(body, "error")) is not None:
        reason = str(_at(failure, "message") or failure)[:200]
        raise ValueError(f'request "{record["custom_id"]}" failed, so it has no answer: {reason}')
    if not isinstance(body, dict):
        return lifted
    del record["response"]
    # The batch's own id for the line means nothing to the user, who joins on custom_id.
    lifted["batch_request_id"] = record.pop("id", None)
    if isinstance(choices := body.get("choices"), list):
        if len(choices) > 1:
            raise ValueError(f"{len(choices)} choices, where a case has one answer")
        message = _at(choices, 0, "message")
        answer = _message_text(message) if isinstance(message, dict) else _at(choices, 0, "text")
    else:
        # The Responses API lists reasoning and tool calls beside its messages.
        items = body["output"] if isinstance(body.get("output"), list) else []
        answer = "\n".join(_message_text(item) for item in items if _at(item, "type") == "message") or None
    return lifted | {"response": answer, "model": body.get("model")}


def _chat(record: Record) -> Record:
    if lifted := _turns(record.get("user_input"), record):
        # A Ragas conversation, which ends with the answer.
        del record["user_input"]
        return lifted
    for key in _CHATS:
        if lifted := _turns(record.get(key), record):
            if all(record.get(name) is None for name in lifted):
                del record[key]
            return lifted
    return {}


def _turns(messages: Any, record: Record) -> Record:
    """The last reply is the answer, the last user turn the input, and every other turn the context."""
    if not isinstance(messages, list) or not messages or not all(map(_role, messages)):
        return {}
    turns = [(_role(message), _message_text(message)) for message in messages]
    lifted = {}
    if turns[-1][0] == "assistant":
        lifted["response"] = turns.pop()[1]
    has_context = any(value and field_of(key) == "context" for key, value in record.items())
    asked = [at for at, (role, _) in enumerate(turns) if role == "user"]
    if asked and (len(turns) == 1 or not has_context):
        lifted["prompt"] = turns.pop(asked[-1])[1]
    if turns:
        lifted["prompt" if has_context else "context"] = "\n\n".join(
            f"{role}: {text}" for role, text in turns
        )
    return lifted


def as_text(value: Any, separator: str = "\n\n") -> str:
    """A field that is not a string: a list of passages, a chat, or any other JSON."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return separator.join(value)
    if isinstance(value, list) and all(map(_role, value)):
        if len(value) == 1:
            return _message_text(value[0])
        return "\n\n".join(f"{_role(message)}: {_message_text(message)}" for message in value)
    return as_json(value)


def as_json(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def _role(message: Any) -> str:
    role = _at(message, "role") or _at(message, "from")
    if role is None and _at(message, "type") in ("human", "ai", "tool", "system"):
        role = message["type"]
    return _ROLES.get(role.lower(), role.lower()) if isinstance(role, str) else ""


def _message_text(message: Record) -> str:
    content: Any = next(
        (message[key] for key in ("content", "value", "parts", "refusal") if message.get(key)), []
    )
    parts = list(map(_part_text, content if isinstance(content, list) else [content]))
    if calls := message.get("tool_calls"):
        parts.append(as_json(calls))
    return "\n".join(part for part in parts if part)


def _part_text(part: Any) -> str:
    if isinstance(part, str):
        return part
    kind = str(_at(part, "type"))
    if kind in ("thinking", "redacted_thinking", "reasoning") or _at(part, "thought"):
        return ""
    if isinstance(text := _at(part, "text") or _at(part, "refusal"), str) or kind.endswith("text"):
        return "" if text is None else text if isinstance(text, str) else as_json(text)
    # A judge of text can do nothing with megabytes of base64.
    return f"[{kind}]" if any(word in kind for word in ("image", "audio", "file")) else as_json(part)


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
