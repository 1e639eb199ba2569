"""Small tokenizers of both common builds, trained on the spot, under differently shaped chat templates."""

from functools import cache

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

CONTROLS = ["<|im_start|>", "<|im_end|>", "[INST]", "[/INST]", "</s>", "@@turn"]
TEXT = ["Yes No yes no A B\n\nYes\nNo\nyes\nno\n\n", "Is the answer right? Say Yes or No: 1 2 3 4 5", "\n\n"]


@cache
def train(build):
    tokenizer = Tokenizer(models.BPE())
    if build == "byte-level":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
    else:
        # As in Llama 2: a word owns the space before it, and a digit never does.
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Metaspace(prepend_scheme="first"),
                pre_tokenizers.Digits(individual_digits=True),
                pre_tokenizers.Split("\n", "isolated"),
            ]
        )
        tokenizer.decoder = decoders.Metaspace(prepend_scheme="never")
        alphabet = [*map(chr, range(33, 127)), "\n"]
    trainer = trainers.BpeTrainer(special_tokens=CONTROLS, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(TEXT * 5, trainer)
    return tokenizer


def chatml(messages, opening=""):
    turns = [f"<|im_start|>{message.role}\n{message.content}<|im_end|>\n" for message in messages]
    return [*turns, f"<|im_start|>assistant\n{opening}"]


def instruct(messages, opening=""):
    turns = (f" {m.content}</s>" if m.role == "assistant" else f"[INST] {m.content}[/INST]" for m in messages)
    return ["".join(turns) + opening]


TEMPLATES = {
    "line break": chatml,
    "empty think block": lambda messages: chatml(messages, "<think>\n\n</think>\n\n"),
    "space left to the model": instruct,
    "trailing space": lambda messages: instruct(messages, " "),
}


class ToyTokenizer:
    def __init__(self, build="byte-level", template="line break"):
        self.tokenizer = train(build)
        self.template = TEMPLATES[template]

    async def render(self, messages):
        return self.template(messages)

    async def encode(self, pieces):
        return [token for piece in pieces for token in self.tokenizer.encode(piece).ids]

    def decode(self, ids):
        return self.tokenizer.decode(list(ids), skip_special_tokens=False)
