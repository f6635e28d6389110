"""Trains the judge's two adapters. Run as `python -m training.judge.train`."""

import argparse
import time
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from memory.modelhost.judge_model import (
    ADAPTER_FILE,
    BASE_TOKENIZER,
    JUDGE_MODEL,
    JUDGE_REVISION,
    SECOND_ADAPTER_FILE,
    EncodedPair,
    Probabilities,
    encode_pair,
)
from training.judge.network import adapter_of, add_adapter, load_base
from training.judge.pairs import DATA, Pair, read_pairs, varied

WARM_UP = 0.05
BATCH_SIZE = 16
SORTED_BATCHES = 12  # Sorting a few batches by length saves padding, and still mixes the kinds of note.
LABEL_SMOOTHING = 0.02

Example = tuple[EncodedPair, int]


class Recipe(NamedTuple):
    file: Path
    rank: int
    epochs: int
    learning_rate: float
    left_out: tuple[str, ...] = ()
    twice: tuple[str, ...] = ()


# They differ in data and size, so that their mistakes differ too.
RECIPES = {
    "first": Recipe(ADAPTER_FILE, rank=16, epochs=5, learning_rate=1.2e-3),
    "second": Recipe(
        SECOND_ADAPTER_FILE,
        rank=8,
        epochs=6,
        learning_rate=1.5e-3,
        left_out=("contrasts", "findings", "neighbours", "practices", "rewordings"),
        twice=("like_subjects", "near_twins", "working_notes"),
    ),
}


class Trainer:
    def __init__(self, seed: int, recipe: Recipe) -> None:
        torch.manual_seed(seed)
        self.seed, self.recipe, self.epoch = seed, recipe, 0
        self.model = load_base()
        add_adapter(self.model, recipe.rank)
        self.adapter = adapter_of(self.model)
        self.optimiser = torch.optim.AdamW(self.adapter.values(), betas=(0.9, 0.98), weight_decay=0.05)
        self.tokenizer = Tokenizer.from_file(hf_hub_download(JUDGE_MODEL, BASE_TOKENIZER, revision=JUDGE_REVISION))
        pairs = read_pairs(*(path for path in sorted(DATA.glob("*.jsonl")) if path.stem not in recipe.left_out))
        again = read_pairs(*(DATA / f"{name}.jsonl" for name in recipe.twice))
        self.fitted = [pair for pair in pairs + again if not pair.is_held_back]
        self.held_back = [pair for pair in pairs if pair.is_held_back]

    def train_epoch(self) -> float:
        """Fit one epoch, and return its mean loss."""
        random = Random(f"{self.seed}/{self.epoch}")
        batches = _batches(self._encoded(varied(self.fitted, random)), random)
        total = 0.0
        for step, batch in enumerate(batches, start=1):
            progress = (self.epoch + step / len(batches)) / self.recipe.epochs
            self.optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * min(progress / WARM_UP, 1 - progress)
            loss = cross_entropy(self._logits(batch), _labels(batch), label_smoothing=LABEL_SMOOTHING)
            self.optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.adapter.values(), 1.0)
            self.optimiser.step()
            total += loss.item()
        self.epoch += 1
        return total / len(batches)

    def save_calibrated(self, path: Path) -> str:
        """Save the adapter with its head scaled to fit the held-back pairs, and describe how it does on them."""
        batches = _batches(self._encoded(self.held_back), Random(self.seed))
        with torch.no_grad():
            logits, labels = torch.cat([self._logits(each) for each in batches]), torch.cat([*map(_labels, batches)])
        loss, temperature = min((cross_entropy(logits / (n / 20), labels).item(), n / 20) for n in range(10, 60))
        scaled = {
            name: weights / temperature if name.startswith("classifier") else weights
            for name, weights in self.adapter.items()
        }
        save_file({name: weights.detach().half() for name, weights in scaled.items()}, path)
        accuracy = (logits.argmax(1) == labels).float().mean()
        return f"{len(labels)} held back: accuracy {accuracy:.3f}, loss {loss:.3f} at temperature {temperature}"

    def _encoded(self, pairs: list[Pair]) -> list[Example]:
        return [
            (encode_pair(self.tokenizer, old, new), Probabilities._fields.index(label)) for old, new, label in pairs
        ]

    def _logits(self, batch: list[Example]) -> Any:
        ids, marks = _padded([pair.ids for pair, _ in batch]), _padded([pair.marks for pair, _ in batch])
        embeddings = self.model.get_input_embeddings()(ids) + self.model.marks[marks]
        # Three times as quick where the processor has bfloat16, and far slower where it does not.
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            return self.model(inputs_embeds=embeddings, attention_mask=ids != 0).logits.float()


def _batches(examples: list[Example], random: Random) -> list[list[Example]]:
    random.shuffle(examples)
    batches = []
    for start in range(0, len(examples), BATCH_SIZE * SORTED_BATCHES):
        by_length = sorted(examples[start : start + BATCH_SIZE * SORTED_BATCHES], key=lambda each: len(each[0].ids))
        batches += [by_length[first : first + BATCH_SIZE] for first in range(0, len(by_length), BATCH_SIZE)]
    random.shuffle(batches)
    return batches


def _padded(rows: list[list[int]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def _labels(batch: list[Example]) -> Tensor:
    return torch.tensor([label for _, label in batch])


def train(name: str, seed: int) -> None:
    recipe = RECIPES[name]
    trainer = Trainer(seed, recipe)
    while trainer.epoch < recipe.epochs:
        started = time.process_time()
        loss = trainer.train_epoch()
        print(f"{name}, epoch {trainer.epoch}, {time.process_time() - started:.0f} s: loss {loss:.3f}", flush=True)
    print(f"{name}: {trainer.save_calibrated(recipe.file)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=RECIPES, help="train one adapter; two such runs can share two cores")
    chosen = parser.parse_args()
    torch.set_num_threads(1)
    for name in [chosen.only] if chosen.only else RECIPES:
        train(name, chosen.seed)


if __name__ == "__main__":
    main()
