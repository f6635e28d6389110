"""Writes the base model's ONNX graph without its weights. Run as `python -m training.judge.export`."""

import io
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from memory.modelhost.judge_model import GRAPH_FILE
from training.judge.network import load_base

OPSET = 17  # The first with LayerNormalization.


class _Classifier(nn.Module):  # type: ignore[misc]
    """Starts from embeddings, so that their table, which is most of the model, can stay on disk."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.model(inputs_embeds=embeddings, attention_mask=mask).logits.softmax(-1)


def traced() -> Any:
    model, file = load_base(), io.BytesIO()
    example = torch.zeros(2, 9, model.config.hidden_size), torch.ones(2, 9, dtype=torch.long)
    torch.onnx.export(
        _Classifier(model).eval(),
        example,
        file,
        input_names=["embeddings", "mask"],
        dynamic_axes={name: {0: "pairs", 1: "tokens"} for name in ("embeddings", "mask")},
        opset_version=OPSET,
        do_constant_folding=False,  # It would rename the weights.
        dynamo=False,
    )
    return onnx.load_from_string(file.getvalue())


def strip(graph: Any) -> None:
    """Leave each weight only its name in the base model's file and its shape, and number all other values."""
    names = {each.name: each.name for each in graph.input} | {"": ""}
    for weights in graph.initializer:
        weights.name = weights.name.removeprefix("model.")
        names[f"model.{weights.name}"] = weights.name
        onnx.external_data_helper.set_external_data(weights, "given at run time")
        weights.ClearField("raw_data")
    for node in graph.node:
        node.ClearField("name")
        node.input[:] = [names[name] for name in node.input]
        node.output[:] = [names.setdefault(name, str(len(names))) for name in node.output]
    graph.output[0].name = names[graph.output[0].name]


if __name__ == "__main__":
    exported = traced()
    strip(exported.graph)
    GRAPH_FILE.write_bytes(exported.SerializeToString())
