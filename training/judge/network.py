"""The base cross-encoder with a low-rank adapter, in the form that is trained and exported."""

from types import MethodType
from typing import Any

import torch
from sentence_transformers import CrossEncoder
from torch import Tensor, nn

from memory.modelhost.judge_model import JUDGE_MODEL, JUDGE_REVISION, MARKS, Probabilities

ADAPTED = ("query_proj", "key_proj", "value_proj", "dense")
# Each answer starts as the nearest one that the base model knows.
_STARTS_AS = {"duplicate": "entailment", "supersede": "contradiction", "partial": "contradiction", "coexist": "neutral"}


class Adapted(nn.Module):  # type: ignore[misc]
    """A frozen linear layer plus the product of two thin matrices."""

    def __init__(self, base: Any, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) * base.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        return self.base(states) + states @ self.down.T @ self.up.T


def load_base() -> Any:
    """Load the pinned model, frozen, with a head for the judge's four answers."""
    model = CrossEncoder(JUDGE_MODEL, revision=JUDGE_REVISION, device="cpu").model.eval().requires_grad_(False)
    rows = [model.config.label2id[_STARTS_AS[label]] for label in Probabilities._fields]
    head = nn.Linear(model.classifier.in_features, len(rows))
    head.load_state_dict({name: weights[rows] / 2 for name, weights in model.classifier.state_dict().items()})
    model.classifier = head
    for layer in model.deberta.encoder.layer:
        attention = layer.attention.self
        attention.disentangled_attention_bias = MethodType(_position_scores, attention)
    return model


def add_adapter(model: Any, rank: int) -> None:
    model.marks = nn.Parameter(torch.zeros(MARKS, model.config.hidden_size))
    for module in list(model.modules()):
        for name, child in list(module.named_children()):
            if name in ADAPTED:
                setattr(module, name, Adapted(child, rank))


def adapter_of(model: Any) -> dict[str, Tensor]:
    return {name: weights for name, weights in model.named_parameters() if weights.requires_grad}


def _position_scores(self: Any, query: Tensor, key: Tensor, relative: Tensor, embeddings: Tensor, terms: int) -> Tensor:
    """Score positions as DeBERTa does, but only over the distances that occur. It scores all 512 for any text."""
    heads, length, width = self.num_attention_heads, query.size(1), self.attention_head_size
    span = relative.max() + 1
    distances = torch.arange(-span, span) + self.pos_ebd_size

    def scores(content: Tensor, projection: Any, index: Tensor) -> Tensor:
        positions = projection(embeddings).view(-1, heads, width).permute(1, 2, 0).index_select(2, distances)
        by_distance = content.view(-1, heads, length, width) @ positions
        return by_distance.flatten(0, 1).gather(2, index.expand(query.size(0), length, length))

    to_position = scores(query, self.key_proj, span + relative)
    from_position = scores(key, self.query_proj, span - relative).transpose(1, 2)
    return (to_position + from_position) * (width * terms) ** -0.5
