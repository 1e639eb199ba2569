"""Two ways to take several token sequences through a transformers model: packed as a tree, or one by one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch
from torch import Tensor
from transformers import DynamicCache

from pocketjudge.judges.tokens import reusable_length

Tokens = Sequence[int]


@dataclass(frozen=True, slots=True)
class Prefix:
    """Tokens that have been through the model, and each layer's keys and values for them."""

    tokens: Tokens = ()
    layers: list[tuple[Tensor, Tensor]] = field(default_factory=list)


class Pass(Protocol):
    # The next-token logits after each sequence as it was first given, a row each.
    logits: Tensor
    # How many tokens each sequence cost. Tokens that several share are counted once.
    processed: list[int]

    def append(self, additions: Mapping[int, Tokens]) -> Tensor:
        """Extend the sequences with these indexes, and return a row of logits for each."""


class TreePass:
    """All sequences in one row with no padding, each common start held once.

    The mask lets a token see only the tokens before it in its own sequence, and its position is
    its place in that sequence, so the model computes what it would for the sequence alone.
    """

    def __init__(self, model: Any, sequences: Sequence[Tokens], prefix: Prefix, step: int) -> None:
        self._model, self._sequences, self._step = model, sequences, step
        reused = max(reusable_length(prefix.tokens, sequence) for sequence in sequences)
        layers = [(keys[..., :reused, :], values[..., :reused, :]) for keys, values in prefix.layers]
        self._cache = DynamicCache(layers if reused else None)
        self._filled = reused
        # For each sequence, the cache slots that hold its tokens.
        self._slots: list[list[int]] = [[] for _ in sequences]
        self._queued: list[tuple[int, int, int]] = []
        self.processed = [0] * len(sequences)

        # In sorted order, the sequence that shares most with any other is its neighbour.
        previous = None
        for index in sorted(range(len(sequences)), key=lambda index: list(sequences[index])):
            sequence = sequences[index]
            slots = list(range(reusable_length(prefix.tokens, sequence)))
            if previous is not None:
                shared = reusable_length(sequences[previous], sequence)
                slots = max(slots, self._slots[previous][:shared], key=len)
            self._slots[index] = slots
            self.processed[index] = len(sequence) - len(slots)
            self._queue(index, sequence[len(slots) :])
            previous = index
        self.logits = self._run(range(len(sequences)))

    def append(self, additions: Mapping[int, Tokens]) -> Tensor:
        for index, tokens in additions.items():
            self._queue(index, tokens)
        return self._run(list(additions))

    def prefix(self, index: int, length: int) -> Prefix:
        """A copy of the start of one sequence, for a later pass to build on."""
        tokens = self._sequences[index][:length]
        slots = torch.tensor(self._slots[index][: len(tokens)], device=self._model.device)
        layers: Any = self._cache.layers
        return Prefix(tokens, [(each.keys[..., slots, :], each.values[..., slots, :]) for each in layers])

    def _queue(self, index: int, tokens: Tokens) -> None:
        slots = self._slots[index]
        for token in tokens:
            slots.append(self._filled + len(self._queued))
            self._queued.append((token, len(slots) - 1, index))

    def _run(self, wanted: Sequence[int]) -> Tensor:
        """Feed the queued tokens a step at a time, which keeps masks and activations small."""
        device, dtype = self._model.device, self._model.dtype
        queued, self._queued = self._queued, []
        owns = torch.zeros(len(self._slots), self._filled + len(queued), dtype=torch.bool)
        for index in {index for _, _, index in queued}:
            owns[index, self._slots[index]] = True
        last_slots = [self._slots[index][-1] for index in wanted]
        logits: dict[int, Tensor] = {}
        for offset in range(0, len(queued), self._step):
            tokens, positions, owners = torch.tensor(queued[offset : offset + self._step]).T
            start, end = self._filled, self._filled + len(tokens)
            visible = owns[owners, :end].tril(diagonal=start)
            mask = torch.zeros(visible.shape, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
            kept = [slot for slot in last_slots if start <= slot < end]
            output = self._model(
                input_ids=tokens[None].to(device),
                position_ids=positions[None].to(device),
                attention_mask=mask[None, None].to(device),
                cache=self._cache,
                use_cache=True,
                logits_to_keep=torch.tensor(kept, dtype=torch.long, device=device) - start,
            )
            logits.update(zip(kept, output.logits[0], strict=True))
            self._filled = end
        return torch.stack([logits[slot] for slot in last_slots])


class PlainPass:
    """Each sequence by itself and from its start, as the model's own `generate` would take it."""

    def __init__(self, model: Any, sequences: Sequence[Tokens], *, will_append: bool) -> None:
        self._model, self._will_append = model, will_append
        self._caches: list[Any] = [None] * len(sequences)
        self.processed = [len(sequence) for sequence in sequences]
        self.logits = torch.stack([self._feed(index, tokens) for index, tokens in enumerate(sequences)])

    def append(self, additions: Mapping[int, Tokens]) -> Tensor:
        # Recurrent layers carry their state forward only when given one token at a time.
        rows = [[self._feed(index, [token]) for token in tokens] for index, tokens in additions.items()]
        return torch.stack([row[-1] for row in rows])

    def _feed(self, index: int, tokens: Tokens) -> Tensor:
        output = self._model(
            input_ids=torch.tensor([tokens], device=self._model.device),
            cache=self._caches[index],
            use_cache=self._will_append,
            logits_to_keep=1,
        )
        if self._will_append:
            self._caches[index] = output.cache
        logits: Tensor = output.logits[0, -1]
        return logits


def tree_is_sound(model: Any) -> bool:
    """Whether packing and reuse give this model, on its device, the logits of fresh passes."""
    size = model.get_input_embeddings().num_embeddings
    tokens = torch.randint(size, (40,), generator=torch.Generator().manual_seed(0)).tolist()
    start = tokens[:8]
    sequences = [start + tokens[8:16], start + tokens[8:12] + tokens[16:22], start + tokens[22:26]]
    fresh = PlainPass(model, sequences, will_append=False).logits.float()
    try:
        prefix = TreePass(model, [start], Prefix(), step=64).prefix(0, len(start))
        packed = TreePass(model, sequences, prefix, step=12).logits.float()
    except Exception:
        # Architectures with another kind of cache or mask each refuse ours in a way of their own.
        return False
    rounding = 0.001 if model.dtype == torch.float32 else 0.1
    return bool(((packed - fresh).std(dim=-1) <= rounding * fresh.std(dim=-1)).all())


def tree_limit(model: Any) -> float:
    """The longest sequence that a tree gets right: past it, attention or positions follow other rules."""
    config = model.config.get_text_config(decoder=True)
    limits = [
        getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size", "window_size")
    ]
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        limits.append(rope.get("original_max_position_embeddings"))
    return min((limit for limit in limits if limit), default=float("inf"))
