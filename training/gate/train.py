"""Trains the gate, and sets its threshold by cross-validation. Run as `python -m training.gate.train`."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memory.embedding.onnx import OnnxEmbedder
from memory.extraction.features import features_of
from memory.extraction.gate import BIAS, NETWORK_FILE, WEIGHTS_FILE
from memory.extraction.network import Network, summary
from memory.extraction.selection import DURABLE
from training.gate.runs import fit_runs
from training.gate.sentences import FOLDS, Example, read_examples

MIN_SENTENCES_PER_FEATURE = 2
# A larger input is regularised less. These favour meaning over single words, which generalise worst.
MEANING_SCALE = 3.0
FEATURE_SCALES = {"outline": 0.8, "pair": 0.7}
INVERSE_REGULARISATION = 0.5
RUNS_SHARE = 1 / 3  # Of the score. The regression has the rest.
# Of the durable sentences that were held back. Words alone are less sure, so they give more the benefit of the doubt.
KEPT_SHARE_ALONE, KEPT_SHARE = 0.95, 0.93


@dataclass
class Fitted:
    """Each array has the bias, then a weight for each feature."""

    words_alone: Any
    words_with_meaning: Any
    network: Network


class Trainer:
    def __init__(self, examples: list[Example]) -> None:
        embedder = OnnxEmbedder()
        self.labels = np.array([example.durable for example in examples])
        self.states = [embedder.token_states(example.text) for example in examples]
        self.summaries = np.array([summary(each) for each in self.states])
        found = [features_of(example.text) for example in examples]
        counts = Counter(feature for features in found for feature in features)
        self.names = sorted(name for name, count in counts.items() if count >= MIN_SENTENCES_PER_FEATURE)
        self.scales = np.array([FEATURE_SCALES.get(name.partition(":")[0], 1.0) for name in self.names])
        self.words = sparse.csr_matrix([[name in features for name in self.names] for features in found], dtype=float)

    def fit(self, rows: Any) -> Fitted:
        labels, words = self.labels[rows], self.words[rows]
        scales = np.append(self.scales, [MEANING_SCALE] * self.summaries.shape[1])
        joint = _regression(sparse.hstack([words, self.summaries[rows]]), scales, labels) * (1 - RUNS_SHARE)
        of_words, of_summary = np.split(joint, [1 + len(self.names)])
        runs = fit_runs([self.states[row] for row in rows], labels.tolist())
        runs["of_pooled"] *= RUNS_SHARE
        return Fitted(_regression(words, self.scales, labels), of_words, Network(of_summary, **runs))

    def scores(self, fitted: Fitted, rows: Any) -> Any:
        """Return two columns: the scores by words alone, and with the network."""
        alone, joint = (
            self.words[rows] @ each[1:] + each[0] for each in (fitted.words_alone, fitted.words_with_meaning)
        )
        return np.column_stack([alone, joint + [fitted.network.score(self.states[row]) for row in rows]])


def _regression(inputs: Any, scales: Any, labels: Any) -> Any:
    model = LogisticRegression(C=INVERSE_REGULARISATION, class_weight="balanced", solver="liblinear", random_state=0)
    model.fit(inputs.multiply(scales).tocsr(), labels)
    return np.append(model.intercept_, model.coef_[0] * scales)


def thresholds(trainer: Trainer, examples: list[Example]) -> Any:
    """Find the two scores that keep the wanted share of durable sentences, each scored by a fit that lacked it."""
    scores, labels = [], []
    for fold in range(FOLDS):
        is_held_back = np.array([example.fold == fold for example in examples])
        scores += [*trainer.scores(trainer.fit(np.flatnonzero(~is_held_back)), np.flatnonzero(is_held_back))]
        labels += [*trainer.labels[is_held_back]]
    durable, transient = np.array(scores)[labels], np.array(scores)[np.logical_not(labels)]
    found = np.array([np.quantile(durable[:, 0], 1 - KEPT_SHARE_ALONE), np.quantile(durable[:, 1], 1 - KEPT_SHARE)])
    alone, joint = (transient > found).sum(axis=0)
    print(f"Of {len(transient)} transient sentences, {joint} pass with the network, and {alone} by words alone.")
    return found


def main() -> None:
    examples = read_examples()
    trainer = Trainer(examples)
    shifts = DURABLE - thresholds(trainer, examples)
    fitted = trainer.fit(np.arange(len(examples)))
    fitted.words_alone[0] += shifts[0]
    fitted.words_with_meaning[0] += shifts[1]
    columns = zip([BIAS, *trainer.names], fitted.words_alone, fitted.words_with_meaning, strict=True)
    rows = [f"{name}\t{alone:.3f}\t{joint:.3f}\n" for name, alone, joint in columns]
    WEIGHTS_FILE.write_text("".join(["feature\twords alone\twith the network\n", *rows]), encoding="utf-8")
    np.savez(NETWORK_FILE, **{name: values.astype(np.float16) for name, values in asdict(fitted.network).items()})


if __name__ == "__main__":
    main()
