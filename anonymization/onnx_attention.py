"""Replace each exported self-attention, some thirty nodes, with ONNX Runtime's single one.

The runtime's own optimizer doesn't recognize attention that has no mask.
"""

import math
from collections import defaultdict

import numpy as np
from onnx import ModelProto, NodeProto, helper, numpy_helper
from onnxruntime.transformers.onnx_model import OnnxModel

_DOMAIN = "com.microsoft"
# The way back from the scores to the query's and the key's projection, and on to the result.
_PROJECTION = ["Transpose", "Reshape", "Add", "MatMul"]
_ONWARD = ["MatMul", "Transpose", "Reshape"]


def fuse_attention(model: ModelProto, heads: int) -> None:
    """Attention of any other form, such as with a position bias, stays as it is."""
    graph = OnnxModel(model)
    readers = defaultdict(list, graph.input_name_to_nodes())
    for softmax in graph.get_nodes_by_op_type("Softmax"):
        onward = [softmax]
        for _ in _ONWARD:
            onward += readers[onward[-1].output[0]][:1]
        if [node.op_type for node in onward[1:]] == _ONWARD:
            _fuse(graph, softmax, weighing=onward[1], result=onward[-1], heads=heads)
    model.opset_import.append(helper.make_opsetid(_DOMAIN, 1))
    graph.prune_graph()


def _fuse(
    graph: OnnxModel, softmax: NodeProto, *, weighing: NodeProto, result: NodeProto, heads: int
) -> None:
    scores = graph.match_parent_path(softmax, ["Mul", "MatMul"], [0, 0])
    if scores is None:
        return
    scaling, product = scores
    paths = [
        graph.match_parent_path(node, _PROJECTION, [side, 0, 0, 1])
        for node, side in ((product, 0), (product, 1), (weighing, 1))
    ]
    if None in paths or len({path[-1].input[0] for path in paths}) > 1:
        return
    weights = np.hstack([graph.get_constant_value(path[-1].input[1]) for path in paths])
    biases = np.hstack([graph.get_constant_value(path[-2].input[0]) for path in paths])
    scale = graph.get_constant_value(scaling.input[1])
    if scale is None or not math.isclose(scale, (len(biases) / 3 / heads) ** -0.5, rel_tol=1e-4):
        return
    names = [f"{softmax.name}.weights", f"{softmax.name}.biases"]
    for name, values in zip(names, (weights, biases), strict=True):
        graph.add_initializer(numpy_helper.from_array(values, name))
    inputs = [paths[0][-1].input[0], *names]
    result.CopyFrom(
        helper.make_node(
            "Attention", inputs, result.output, result.name, domain=_DOMAIN, num_heads=heads
        )
    )
