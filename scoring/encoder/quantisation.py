"""Rewrite an int8 ONNX model so that a text's output does not depend on its batch.

As published, each matrix product rounds its input to 8 bits with one scale for the whole batch. Here every
token gets a scale of its own, which is also more exact.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

_STEP, _ZERO = "token_step", "token_zero"


def _rounding(node: NodeProto) -> Iterator[NodeProto]:
    """In place of DynamicQuantizeLinear. Its `scale` output becomes each token's largest magnitude."""
    [values], (rounded, scale, _) = node.input, node.output
    yield helper.make_node("Abs", [values], [f"{values}_size"])
    yield helper.make_node("ReduceMax", [f"{values}_size"], [scale], axes=[-1])
    yield helper.make_node("Div", [values, scale], [f"{values}_unit"])
    yield helper.make_node("QuantizeLinear", [f"{values}_unit", _STEP, _ZERO], [rounded])


def _product(rescaling: NodeProto, makers: Mapping[str, NodeProto]) -> Iterator[NodeProto]:
    """In place of Mul(Cast(MatMulInteger(..)), Mul(scale, the weights' scale))."""
    cast, scales = (makers[name] for name in rescaling.input)
    rounded, weights, _, weights_zero = makers[cast.input[0]].input
    scale, weights_scale = scales.input
    inputs = [rounded, weights, _STEP, weights_scale, _ZERO, weights_zero]
    yield helper.make_node("MatMulIntegerToFloat", inputs, cast.output, domain="com.microsoft")
    yield helper.make_node("Mul", [*cast.output, scale], rescaling.output)


def scaled_by_token(path: Path) -> bytes:
    """The rewritten model. Its weights are unchanged."""
    model = onnx.load(path)
    graph = model.graph
    makers = {name: node for node in graph.node for name in node.output}
    scales = {node.output[1] for node in graph.node if node.op_type == "DynamicQuantizeLinear"}
    products = {node.output[0] for node in graph.node if node.op_type == "MatMulInteger"}
    absorbed = {node.output[0] for node in graph.node if (scales | products).intersection(node.input)}
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "DynamicQuantizeLinear":
            nodes += _rounding(node)
        elif absorbed.intersection(node.input):
            nodes += _product(node, makers)
        elif node.output[0] not in absorbed | products:
            nodes.append(node)
    del graph.node[:], graph.value_info[:]
    graph.node.extend(nodes)
    graph.initializer.append(numpy_helper.from_array(np.array(1 / 127, np.float32), _STEP))
    graph.initializer.append(numpy_helper.from_array(np.array(128, np.uint8), _ZERO))
    if all(each.domain != "com.microsoft" for each in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return bytes(model.SerializeToString())
