"""Export a model to int8 ONNX: `python -m anonymization.onnx_export TASK NAME FOLDER ADAPTER`."""

import json
import logging
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize
from transformers import AutoModelForTokenClassification, AutoTokenizer

from anonymization.onnx_attention import fuse_attention

# Texts run one at a time, so there is no mask. Plain attention then exports to the fewest nodes.
_PLAIN_ATTENTION = {"attn_implementation": "eager"}
# What the tokens of these have in common is the model's bias, not meaning.
_UNRELATED = (
    "The ferry leaves at dawn unless fog closes the harbour.",
    "Why was my card charged twice for one order?",
    "Knead the dough until it springs back, then let it rest.",
    "The compiler rejects a cast from string to integer.",
    "Our team lost the final on penalties last night!",
    "She studies how glaciers carve valleys over centuries.",
    "Could you move the dentist's appointment to Friday?",
    "I adopted two kittens and they hate the vacuum cleaner.",
)


class Embedding(torch.nn.Module):
    """A whole sentence-transformers pipeline, giving a unit vector and each token's vector."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu", model_kwargs=_PLAIN_ATTENTION)
        self.tokenizer = self.model.tokenizer
        tokens = torch.cat(self.model.encode(list(_UNRELATED), output_value="token_embeddings"))
        self.about = {
            "window": self.model.max_seq_length,
            "prompts": self.model.prompts,
            "token_bias": tokens.mean(dim=0).tolist(),
        }

    def forward(self, input_ids: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # Every node costs a short question more than its arithmetic does. One token type for the
        # whole text, and one plain division by the length, spare two dozen.
        output = {"input_ids": input_ids, "token_type_ids": torch.zeros(1, 1, dtype=torch.int64)}
        for step in self.model:
            if not isinstance(step, Normalize):
                output = step(output)
        vector = output["sentence_embedding"]
        return vector / vector.norm(dim=-1, keepdim=True), output["token_embeddings"]


class Tagging(torch.nn.Module):
    """A token classifier, giving each label's probability for each token."""

    def __init__(self, name: str, adapter: str) -> None:
        super().__init__()
        self.model = _adapted(name, adapter) if adapter else _classifier(name)
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        config = self.model.config
        labels = [config.id2label[number] for number in range(config.num_labels)]
        window = min(self.tokenizer.model_max_length, config.max_position_embeddings)
        self.about = {"window": window, "labels": labels}

    def forward(self, input_ids: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return (torch.softmax(self.model(input_ids=input_ids).logits, dim=-1),)


def _classifier(name: str, **config: Any) -> Any:
    return AutoModelForTokenClassification.from_pretrained(name, **config, **_PLAIN_ATTENTION)


def _adapted(name: str, adapter: str) -> Any:
    """The adapter has `labels`, whole parameters, and `up` and `down` factors of others' change."""
    fitted = dict(np.load(adapter))
    labels = dict(enumerate(fitted.pop("labels").tolist()))
    model = _classifier(name, id2label=labels, ignore_mismatched_sizes=True)
    tensors = {key: torch.from_numpy(values).float() for key, values in fitted.items()}
    for key, parameter in model.state_dict().items():
        if key in tensors:
            parameter.copy_(tensors[key])
        elif f"{key}.up" in tensors:
            parameter.add_(tensors[f"{key}.up"] @ tensors[f"{key}.down"])
    return model


def export(model: Embedding | Tagging, folder: Path) -> None:
    ids = model.tokenizer("A sentence to trace the model with.", return_tensors="pt")["input_ids"]
    full = folder / "full.onnx"
    torch.onnx.export(
        model.eval(),
        (ids,),
        full,
        input_names=["input_ids"],
        dynamic_axes={"input_ids": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )
    graph = onnx.load(full)
    # The shapes recorded while tracing contradict the quantizer's own inference.
    del graph.graph.value_info[:]
    if isinstance(model, Embedding):
        # It gains most on two cores, which only questions get.
        fuse_attention(graph, model.model.transformers_model.config.num_attention_heads)
    # Seven-bit weights can't saturate on processors without VNNI; a scale per channel repays it.
    quantize_dynamic(
        graph,
        folder / "model.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
        # Weights in a file of their own are mapped, not parsed, which takes a third less memory.
        use_external_data_format=True,
        # Nothing can be inferred past the runtime's own nodes.
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    # That file is made private, and another user may serve from this cache.
    shutil.copymode(full, folder / "model.onnx.data")
    full.unlink()
    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    about = {**model.about, "size": model(ids)[0].shape[-1]}
    (folder / "about.json").write_text(json.dumps(about), "utf-8")


def main(task: str, name: str, folder: str, adapter: str) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(f"Fetching {name} and converting it to int8 ONNX. This happens once.", flush=True)
    try:
        model = Embedding(name) if task == "embedding" else Tagging(name, adapter)
    except OSError as error:
        sys.exit(str(error))
    export(model, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
