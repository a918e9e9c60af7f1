import subprocess
import sys

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from anonymization.onnx_models import ModelUnavailableError, exported

LOAD = """
import sys
from pathlib import Path
from anonymization.onnx_models import OnnxModel
model = OnnxModel(sys.argv[1], "tagging", Path(sys.argv[2]))
print(model.run([1, 2, 1]).shape, "torch" in sys.modules)
"""


def save_tiny_tagger(folder):
    from transformers import BertConfig, BertForTokenClassification, PreTrainedTokenizerFast

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = BertConfig(vocab_size=3, num_hidden_layers=1, num_labels=2, **sizes)
    BertForTokenClassification(config).save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "a": 1, "b": 2}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)


def test_two_processes_share_one_export_and_neither_imports_torch(tmp_path):
    save_tiny_tagger(tmp_path / "m")
    command = [sys.executable, "-c", LOAD, str(tmp_path / "m"), str(tmp_path / "cache")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    both = [subprocess.Popen(command, **pipes) for _ in range(2)]
    printed, logged = zip(*(process.communicate() for process in both), strict=True)
    assert printed == ("(3, 2) False\n",) * 2, logged
    assert "".join(logged).count("This happens once") == 1


def test_a_failed_export_names_the_model_and_is_not_taken_for_a_finished_one(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    for _ in range(2):
        with pytest.raises(ModelUnavailableError, match="acme/none"):
            exported("acme/none", "tagging", tmp_path)
