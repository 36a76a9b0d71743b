"""An ONNX model from the weights of a BERT encoder, for those that are published without an export."""

import json
from pathlib import Path

import numpy as np
import onnx.parser
from onnx import numpy_helper
from safetensors.numpy import load_file

_GRAPH = """<ir_version: 8, opset_import: ["": 17]>
bert (int64[texts, tokens] input_ids) => (float[texts, tokens, width] state{layers}) {{
    length = Shape<start = 1>(input_ids)
    words = Gather(word_embeddings, input_ids)
    places = Slice(position_embeddings, first, length)
    placed = Add(words, places)
    state0 = LayerNormalization<epsilon = {epsilon:e}>(
        placed, embeddings_LayerNorm_weight, embeddings_LayerNorm_bias)
    {body}
}}"""
# In a layer, @ stands for the prefix of its weights' names, which its values' names share.
_LAYER = """
    {query} q@ = Reshape(@attention_self_query, heads)
    {key} k@ = Reshape(@attention_self_key, heads)
    {value} v@ = Reshape(@attention_self_value, heads)
    qt@ = Transpose<perm = [0, 2, 1, 3]>(q@)
    kt@ = Transpose<perm = [0, 2, 3, 1]>(k@)
    vt@ = Transpose<perm = [0, 2, 1, 3]>(v@)
    products@ = MatMul(qt@, kt@)
    logits@ = Mul(products@, scale)
    attention@ = Softmax<axis = -1>(logits@)
    mixed@ = MatMul(attention@, vt@)
    turned@ = Transpose<perm = [0, 2, 1, 3]>(mixed@)
    joined@ = Reshape(turned@, flat)
    {attended} sum@ = Add(@attention_output_dense, state{before})
    half@ = LayerNormalization<epsilon = {epsilon:e}>(
        sum@, @attention_output_LayerNorm_weight, @attention_output_LayerNorm_bias)
    {widened} scaled@ = Div(@intermediate_dense, root2)
    erf@ = Erf(scaled@)
    gate@ = Add(erf@, one)
    gated@ = Mul(@intermediate_dense, gate@)
    gelu@ = Mul(gated@, half)
    {narrowed} total@ = Add(@output_dense, half@)
    state{after} = LayerNormalization<epsilon = {epsilon:e}>(
        total@, @output_LayerNorm_weight, @output_LayerNorm_bias)
"""


def _linear(name: str, source: str) -> str:
    return f"@{name}_raw = MatMul({source}, @{name}_weight) @{name} = Add(@{name}_raw, @{name}_bias)"


def _layer(number: int, epsilon: float) -> str:
    text = _LAYER.format(
        **{name: _linear(f"attention_self_{name}", f"state{number}") for name in ("query", "key", "value")},
        attended=_linear("attention_output_dense", "joined@"),
        widened=_linear("intermediate_dense", "half@"),
        narrowed=_linear("output_dense", "gelu@"),
        before=number,
        after=number + 1,
        epsilon=epsilon,
    )
    return text.replace("@", f"encoder_layer_{number}_")


def is_bert(config_file: Path) -> bool:
    config = json.loads(config_file.read_bytes())
    kind = (
        config.get("model_type"),
        config.get("hidden_act"),
        config.get("position_embedding_type", "absolute"),
    )
    return kind == ("bert", "gelu", "absolute")


def bert_as_onnx(config_file: Path, weights_file: Path) -> bytes:
    """It takes texts of equal length, so it needs no attention mask."""
    config = json.loads(config_file.read_bytes())
    layers, heads, epsilon = (
        config["num_hidden_layers"],
        config["num_attention_heads"],
        config["layer_norm_eps"],
    )
    stored = {
        name.removeprefix("bert.").replace(".", "_"): each for name, each in load_file(weights_file).items()
    }
    floats = {
        name: each.T for name, each in stored.items() if name.startswith(("encoder", "embeddings_Layer"))
    }
    floats |= {
        "word_embeddings": stored["embeddings_word_embeddings_weight"],
        "position_embeddings": stored["embeddings_position_embeddings_weight"]
        + stored["embeddings_token_type_embeddings_weight"][0],
    }
    numbers = {"scale": (config["hidden_size"] / heads) ** -0.5, "root2": 2**0.5, "one": 1, "half": 0.5}
    shapes = {"first": [0], "heads": [0, 0, heads, -1], "flat": [0, 0, -1]}
    body = "".join(_layer(number, epsilon) for number in range(layers))
    model = onnx.parser.parse_model(_GRAPH.format(layers=layers, epsilon=epsilon, body=body))
    for values, kind in ((floats, np.float32), (numbers, np.float32), (shapes, np.int64)):
        model.graph.initializer.extend(
            numpy_helper.from_array(np.array(each, kind), name) for name, each in values.items()
        )
    return bytes(model.SerializeToString())
