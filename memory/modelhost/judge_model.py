"""What training and the model process must agree on: the judge's base model, its input and its answers."""

from pathlib import Path
from typing import Any, NamedTuple

JUDGE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
JUDGE_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
BASE_WEIGHTS, BASE_TOKENIZER = "model.safetensors", "tokenizer.json"
ADAPTER_FILE = Path(__file__).with_name("judge_adapter.safetensors")
SECOND_ADAPTER_FILE = Path(__file__).with_name("second_adapter.safetensors")
GRAPH_FILE = Path(__file__).with_name("judge_graph.onnx")
MARKS = 4


class Probabilities(NamedTuple):
    """How likely each relation of a newer text to an older one is."""

    duplicate: float
    supersede: float
    partial: float  # It corrects one clause, and the older text's other facts still hold.
    coexist: float


class EncodedPair(NamedTuple):
    ids: list[int]
    marks: list[int]


def encode_pair(tokenizer: Any, old: str, new: str) -> EncodedPair:
    """Tokenize both texts, and mark each token with the text that it is in and whether the other has it too.

    Near twins differ in a word or two. A small model learns to weigh those far sooner when it is shown which they are.
    """
    old_ids, new_ids = list(tokenizer.encode(old).ids), list(tokenizer.encode(new).ids)[1:]
    in_old, in_new = _ids_in_any_case(tokenizer, old), _ids_in_any_case(tokenizer, new)
    marks = [int(each in in_new) for each in old_ids] + [2 + (each in in_old) for each in new_ids]
    return EncodedPair(old_ids + new_ids, marks)


def _ids_in_any_case(tokenizer: Any, text: str) -> set[int]:
    return set(tokenizer.encode(f"{text} {text.lower()} {text.title()}").ids)
