"""Runs in mem0's own environment: takes `[action, text]` lines, and answers each with the milliseconds it took.

mem0 is a library, so its times have no MCP hop in them. It stores text as given, with no language model.
"""

import importlib
import json
import sys
import time
from typing import Any


class Embedder:
    """The model that the other peer uses, since mem0's own default is a hosted one."""

    def __init__(self, folder: str) -> None:
        self.session = importlib.import_module("onnxruntime").InferenceSession(f"{folder}/model.onnx")
        self.tokenizer = importlib.import_module("tokenizers").Tokenizer.from_file(f"{folder}/tokenizer.json")
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(256)

    def embed(self, text: str, _action: str = "") -> Any:
        ids = self.tokenizer.encode(text).ids
        inputs = {"input_ids": [ids], "attention_mask": [[1] * len(ids)], "token_type_ids": [[0] * len(ids)]}
        return self.session.run(None, inputs)[0][0].mean(axis=0).tolist()


def main(data: str, model_folder: str) -> None:
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    store = {"provider": "qdrant", "config": {"path": f"{data}/qdrant", "on_disk": True, "embedding_model_dims": 384}}
    settings = {"vector_store": store, "llm": unused, "embedder": unused, "history_db_path": f"{data}/history.db"}
    memory = importlib.import_module("mem0").Memory.from_config(settings)
    memory.embedding_model = Embedder(model_folder)
    for action, text in map(json.loads, sys.stdin):
        start = time.perf_counter()
        if action == "write":
            reply = memory.add(text, user_id="bench", infer=False)
        else:
            reply = memory.search(text, filters={"user_id": "bench"}, top_k=10)
        assert reply["results"], f"mem0 returned nothing for a {action}"
        print((time.perf_counter() - start) * 1000, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
