"""Fits the part of the gate's network that reads runs of three tokens."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, pad

from memory.core.vectors import Vectors
from memory.extraction.network import without_topic

HIDDEN = 64
EPOCHS = 8
BATCH_SIZE = 32
LEARNING_RATE = 3e-3


class _Runs(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.token, self.run = nn.Linear(width, HIDDEN), nn.Linear(3 * HIDDEN, HIDDEN)
        self.pooled = nn.Linear(2 * HIDDEN, 1, bias=False)

    def forward(self, sentences: list[Tensor]) -> Any:
        mask = nn.utils.rnn.pad_sequence([torch.ones(len(each), 1) for each in sentences], batch_first=True)
        tokens = dropout(self.token(nn.utils.rnn.pad_sequence(sentences, batch_first=True)), 0.3).relu() * mask
        padded = pad(tokens, (0, 0, 1, 1))
        hidden = (tokens + self.run(torch.cat([padded[:, :-2], tokens, padded[:, 2:]], 2)).relu()) * mask
        return self.pooled(dropout(torch.cat([hidden.amax(1), hidden.sum(1) / mask.sum(1)], 1), 0.2))[:, 0]


def fit_runs(states: list[Vectors], labels: list[bool]) -> dict[str, Vectors]:
    """Return the weights, under their names in `Network`."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    sentences, wanted = [torch.tensor(without_topic(each)) for each in states], torch.tensor(labels).float()
    model = _Runs(states[0].shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1)
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - epoch / EPOCHS)
        for batch in torch.randperm(len(sentences)).split(BATCH_SIZE):
            optimiser.zero_grad()
            binary_cross_entropy_with_logits(model([sentences[each] for each in batch]), wanted[batch]).backward()
            optimiser.step()
    weights = {name: values.numpy() for name, values in model.state_dict().items()}
    return {
        "of_token": weights["token.weight"],
        "token_bias": weights["token.bias"],
        "of_run": weights["run.weight"],
        "run_bias": weights["run.bias"],
        "of_pooled": weights["pooled.weight"][0],
    }
