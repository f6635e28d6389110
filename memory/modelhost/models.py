"""Loads and runs the models. Only the child process imports this."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download

from memory.core import heap
from memory.modelhost.judge_model import ADAPTER_FILE, BASE_TOKENIZER, BASE_WEIGHTS, JUDGE_REVISION, SECOND_ADAPTER_FILE
from memory.modelhost.protocol import Task
from memory.modelhost.revisions import REVISIONS

Runner = Callable[[list[Any]], list[list[float]]]

_ADAPTERS = {Task.JUDGE: ADAPTER_FILE, Task.SECOND_OPINION: SECOND_ADAPTER_FILE}


class Models:
    """Holds one model for each task, so a change of embedder frees the old one."""

    def __init__(self, before_download: Callable[[], None]) -> None:
        self._before_download = before_download
        self._loaded: dict[Task, tuple[str, Runner]] = {}

    def get(self, task: Task, name: str) -> Runner:
        if task not in self._loaded or self._loaded[task][0] != name:
            self._loaded[task] = name, self._load(task, name)
            heap.give_back()  # Loading copies the weights more than once.
        return self._loaded[task][1]

    def _load(self, task: Task, name: str) -> Runner:
        open_model = _open_embedder if task is Task.EMBED else partial(_open_judge, _ADAPTERS[task])
        # Some look-ups ignore `local_files_only`, so the hub's client is switched off as well.
        user_is_offline, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
        try:
            return open_model(name, local_files_only=True)
        except Exception:  # A half-finished download fails in many ways, and each is mended by finishing it.
            if user_is_offline:
                raise
        finally:
            constants.HF_HUB_OFFLINE = user_is_offline
        self._before_download()
        return open_model(name, local_files_only=False)


def _open_embedder(name: str, *, local_files_only: bool) -> Runner:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer(
        name, revision=REVISIONS.get(name), device="cpu", trust_remote_code=False, local_files_only=local_files_only
    )
    return lambda texts: model.encode(texts, show_progress_bar=False).tolist()


def _open_judge(adapter: Path, name: str, *, local_files_only: bool) -> Runner:
    from memory.modelhost.onnx_judge import OnnxJudge

    tokenizer, weights = (
        Path(hf_hub_download(name, file, revision=JUDGE_REVISION, local_files_only=local_files_only))
        for file in (BASE_TOKENIZER, BASE_WEIGHTS)
    )
    return OnnxJudge(weights=weights, tokenizer=tokenizer, adapter=adapter)
