"""Export a model to int8 ONNX: `python -m anonymization.onnx_export TASK NAME FOLDER`."""

import json
import logging
import sys
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForTokenClassification, AutoTokenizer


class Embedding(torch.nn.Module):
    """A whole sentence-transformers pipeline, pooling included, giving a unit vector."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu")
        self.tokenizer = self.model.tokenizer
        self.about = {"window": self.model.max_seq_length, "prompts": self.model.prompts}

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        output = self.model({"input_ids": input_ids, "attention_mask": attention_mask})
        return torch.nn.functional.normalize(output["sentence_embedding"], dim=-1)


class Tagging(torch.nn.Module):
    """A token classifier, giving each label's probability for each token."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model: Any = AutoModelForTokenClassification.from_pretrained(name)
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        config = self.model.config
        labels = [config.id2label[number] for number in range(config.num_labels)]
        window = min(self.tokenizer.model_max_length, config.max_position_embeddings)
        self.about = {"window": window, "labels": labels}

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        logits = self.model(input_ids=input_ids, attention_mask=attention_mask).logits
        return torch.softmax(logits, dim=-1)


def export(model: Embedding | Tagging, folder: Path) -> None:
    sample = model.tokenizer("A sentence to trace the model with.", return_tensors="pt")
    inputs = (sample["input_ids"], sample["attention_mask"])
    names = ["input_ids", "attention_mask"]
    full = folder / "full.onnx"
    torch.onnx.export(
        model.eval(),
        inputs,
        full,
        input_names=names,
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    graph = onnx.load(full)
    # The shapes recorded while tracing contradict the quantizer's own inference.
    del graph.graph.value_info[:]
    # Seven-bit weights can't saturate on processors without VNNI; a scale per channel repays it.
    quantize_dynamic(
        graph,
        folder / "model.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
    )
    full.unlink()
    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    about = {**model.about, "size": model(*inputs).shape[-1]}
    (folder / "about.json").write_text(json.dumps(about), "utf-8")


def main(task: str, name: str, folder: str) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(f"Fetching {name} and converting it to int8 ONNX. This happens once.", flush=True)
    try:
        model = Embedding(name) if task == "embedding" else Tagging(name)
    except OSError as error:
        sys.exit(str(error))
    export(model, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
