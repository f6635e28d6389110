"""Loads and runs the models. Only the child process imports this."""

from collections.abc import Callable
from typing import Any

from memory.modelhost.protocol import Inference, Task

Runner = Callable[[list[Any]], list[list[float]]]
MAX_PAIR_TOKENS = 512


class Models:
    """Holds one model for each task, so a change of embedder frees the old one."""

    def __init__(self, before_download: Callable[[], None]) -> None:
        self._before_download = before_download
        self._loaded: dict[Task, tuple[str, Runner]] = {}

    def get(self, task: Task, name: str) -> Runner:
        if task not in self._loaded or self._loaded[task][0] != name:
            self._loaded[task] = name, self._load(task, name)
        return self._loaded[task][1]

    def _load(self, task: Task, name: str) -> Runner:
        import torch
        from huggingface_hub import constants

        torch.set_num_threads(1)
        open_model = _open_embedder if task is Task.EMBED else _open_judge
        options = {"device": "cpu", "trust_remote_code": False}
        # Some look-ups ignore `local_files_only`, so the hub's client is switched off as well.
        user_is_offline, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
        try:
            return open_model(name, options | {"local_files_only": True})
        except Exception:  # A half-finished download fails in many ways, and each is mended by finishing it.
            if user_is_offline:
                raise
        finally:
            constants.HF_HUB_OFFLINE = user_is_offline
        self._before_download()
        return open_model(name, options)


def _open_embedder(name: str, options: dict[str, Any]) -> Runner:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, **options)
    return lambda texts: model.encode(texts, show_progress_bar=False).tolist()


def _open_judge(name: str, options: dict[str, Any]) -> Runner:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(name, max_length=MAX_PAIR_TOKENS, **options)
    columns = [model.config.label2id[label] for label in Inference._fields]
    return lambda pairs: model.predict(pairs, apply_softmax=True, show_progress_bar=False)[:, columns].tolist()
