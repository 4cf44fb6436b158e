"""Flan-T5 (Raffel et al., 2020; Chung et al., 2022): the encoder, and the first word of the answer.

Its inputs are the token `ids` and, for each pair of tokens, the bucket of their distance.
"""

from typing import Any

import numpy as np

from oracle.judges.local.graphs.builder import Builder, scalar

# "Yes", the "It" of "It's impossible to say", and "No".
_ANSWER_TOKENS = [2163, 94, 465]


def build(graph: Builder, config: dict[str, Any]) -> str:
    heads, width = config["num_heads"], config["d_model"]
    op = graph.op

    def normalise(x: str, name: str) -> str:
        mean_square = op("ReduceMean", op("Mul", x, x), [1])
        size = op("Sqrt", op("Add", mean_square, scalar(config["layer_norm_epsilon"])))
        return op("Mul", op("Div", x, size), graph.read(f"{name}.weight"))

    def linear(x: str, name: str) -> str:
        return graph.linear(x, graph.read(f"{name}.weight"))

    def feed_forward(x: str, name: str) -> str:
        normal, dense = normalise(x, f"{name}.layer_norm"), f"{name}.DenseReluDense"
        gate = op("FastGelu", linear(normal, f"{dense}.wi_0"), domain="com.microsoft")
        return op("Add", x, linear(op("Mul", gate, linear(normal, f"{dense}.wi_1")), f"{dense}.wo"))

    by_bucket = graph.read("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    bias = op("Transpose", op("Gather", by_bucket, graph.input("distances", "n", "n")), perm=(2, 0, 1))
    x = graph.embed("shared.weight", graph.input("ids", "n"))
    for number in range(config["num_layers"]):
        layer = f"encoder.block.{number}.layer"
        normal, attention = normalise(x, f"{layer}.0.layer_norm"), f"{layer}.0.SelfAttention"
        queries = graph.split_heads(linear(normal, f"{attention}.q"), heads)
        keys = graph.split_heads(linear(normal, f"{attention}.k"), heads, (1, 2, 0))
        values = graph.split_heads(linear(normal, f"{attention}.v"), heads)
        attended = graph.attend(op("Add", op("MatMul", queries, keys), bias), values)
        x = feed_forward(op("Add", x, linear(attended, f"{attention}.o")), f"{layer}.1")
    text = normalise(x, "encoder.final_layer_norm")
    text_transposed = op("Transpose", text)

    x = op("Identity", np.array(graph.read("shared.weight")[[config["decoder_start_token_id"]]]))
    for number in range(config["num_decoder_layers"]):
        layer = f"decoder.block.{number}.layer"
        # A lone token attends only to itself.
        own = graph.read(f"{layer}.0.SelfAttention.o.weight") @ graph.read(
            f"{layer}.0.SelfAttention.v.weight"
        )
        x = op("Add", x, op("MatMul", normalise(x, f"{layer}.0.layer_norm"), own.T))

        # With one query, it is cheaper to project that than the text's keys and values.
        attention = f"{layer}.1.EncDecAttention"
        to_key, to_value = (
            graph.read(f"{attention}.{part}.weight").reshape(heads, -1, width) for part in "kv"
        )
        query = op("MatMul", normalise(x, f"{layer}.1.layer_norm"), graph.read(f"{attention}.q.weight").T)
        probes = op("Reshape", op("MatMul", graph.split_heads(query, heads), to_key), [heads, width])
        mixed = op("MatMul", op("Softmax", op("MatMul", probes, text_transposed), axis=-1), text)
        attended = op("MatMul", op("Reshape", mixed, [heads, 1, width]), to_value.transpose(0, 2, 1))
        x = op("Add", x, linear(op("Reshape", attended, [1, -1]), f"{attention}.o"))
        x = feed_forward(x, f"{layer}.2")

    answers = graph.read("lm_head.weight")[_ANSWER_TOKENS]
    return op("Gemm", normalise(x, "decoder.final_layer_norm"), answers, transB=1)
