"""Changes to a whole value or word, since changed bytes seldom get past the syntax."""

import json
import re

_VALUES = [None, True, False, 0, 1, -1, 5, 6, 0.5, 1e308, -1e308, 5e-324, 2**63, 10**400, [], {}, [[]]]
_VALUES += ["", " ", "a", "tie", "\0", "\ud800", "(", "pass", "fail", "error", "likert", "binary", "pairwise"]


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def mutated_json(data, chance):
    """Take a document or JSON Lines. Return None for anything else."""
    for texts in ([data], data.splitlines()):
        try:
            documents = [json.loads(text) for text in texts]
            places = list(_places(documents))
        except (ValueError, RecursionError):
            continue
        if not places:
            break
        (holder, key), (other, other_key) = chance.choices(places, k=2)
        roll = chance.random()
        value = json.loads(json.dumps(other[other_key])) if roll < 0.4 else chance.choice(_VALUES)
        if roll > 0.85:
            del holder[key]
        elif roll < 0.15 and isinstance(holder, dict):
            holder[str(other_key)] = value
        else:
            holder[key] = value
        return "".join(json.dumps(document) + "\n" for document in documents).encode()
    return None


def words_of(texts):
    return sorted({word for text in texts for word in re.findall(rb"</?\w+>|\w+|\W", text)})


def with_word(data, words, chance):
    """Now and then it comes many times over, which shows time that grows faster than the input."""
    at = chance.randint(0, len(data))
    added = b"".join(chance.choices(words, k=chance.randint(1, 3))) * (3000 if chance.random() < 0.01 else 1)
    return data[:at] + added + data[at:]
