import numpy as np
import onnx
import pytest

from anonymization.onnx_models import exported
from memory_service.settings import Settings

TEXTS = ["Hi", "The washer stops with error E21 after the rinse.", "Kargom hâlâ gelmedi. " * 20]


@pytest.fixture(scope="module")
def original(encoder):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(encoder.name, device="cpu")


def test_every_layer_of_the_encoder_is_fused(encoder, original):
    model = onnx.load(exported(encoder.name, "embedding", Settings().cache_dir) / "model.onnx")
    kinds = [node.op_type for node in model.graph.node]
    assert kinds.count("QAttention") == original.transformers_model.config.num_hidden_layers
    assert "Softmax" not in kinds


@pytest.mark.parametrize("text", TEXTS)
def test_the_export_agrees_with_sentence_transformers(encoder, original, text):
    assert encoder.document(text) @ original.encode(text, normalize_embeddings=True) > 0.97


def test_two_cores_give_the_vector_that_one_does(encoder):
    encoder.allow_splitting()
    for text in TEXTS:
        split, _ = encoder.with_words(text, "query", [], split=True)
        assert np.allclose(split, encoder.query(text), atol=1e-5)
