"""DeBERTa-v3 with a classifier (He et al., 2021), for one text with no padding.

Its inputs are the token `ids`, the `buckets` of distance that occur in the text, and for each pair of
tokens the place of their distance in `buckets`.
"""

from typing import Any

import numpy as np

from oracle.judges.local.graphs.builder import Array, Builder


def build(graph: Builder, config: dict[str, Any]) -> str:
    heads, layers = config["num_attention_heads"], config["num_hidden_layers"]
    epsilon = config["layer_norm_eps"]
    op = graph.op

    def pair(name: str) -> tuple[Array, Array]:
        return graph.read(f"{name}.weight"), graph.read(f"{name}.bias")

    def normalise(x: str, name: str) -> str:
        return op("LayerNormalization", x, *pair(f"{name}.LayerNorm"), epsilon=epsilon)

    ids, buckets = graph.input("ids", "tokens"), graph.input("buckets", "used")
    distances = op("Expand", graph.input("distances", "tokens", "tokens"), [heads, 1, 1])
    table = graph.read("deberta.encoder.rel_embeddings.weight")
    gain, shift = pair("deberta.encoder.LayerNorm")
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + epsilon)
    table = table * gain + shift
    scale = (3 * config["hidden_size"] / heads) ** -0.5

    def by_distance(weight: Array, bias: Array) -> str:
        # The same for every text, and for a short one dearer than the rest of the layer.
        projected = (table @ weight.T + bias).reshape(len(table), heads, -1).transpose(1, 0, 2)
        return op("Gather", projected, buckets, axis=1)

    x = normalise(graph.embed("deberta.embeddings.word_embeddings.weight", ids), "deberta.embeddings")
    for number in range(layers):
        layer = f"deberta.encoder.layer.{number}"
        to_query = [part * scale for part in pair(f"{layer}.attention.self.query_proj")]
        to_key = pair(f"{layer}.attention.self.key_proj")
        keys = graph.split_heads(graph.linear(x, *to_key), heads, (1, 2, 0))
        values = graph.split_heads(graph.linear(x, *pair(f"{layer}.attention.self.value_proj")), heads)
        if number == layers - 1:
            # The classifier reads the first token alone.
            x, distances = op("Slice", x, [0], [1], [0]), op("Slice", distances, [0], [1], [1])
        queries = graph.split_heads(graph.linear(x, *to_query), heads)

        content_to_place = op("MatMul", queries, op("Transpose", by_distance(*to_key), perm=(0, 2, 1)))
        place_to_content = op("MatMul", by_distance(*to_query), keys)
        scores = op("MatMul", queries, keys)
        scores = op("Add", scores, op("GatherElements", content_to_place, distances, axis=2))
        scores = op("Add", scores, op("GatherElements", place_to_content, distances, axis=1))

        attended = graph.linear(graph.attend(scores, values), *pair(f"{layer}.attention.output.dense"))
        x = normalise(op("Add", x, attended), f"{layer}.attention.output")
        wide = op("Gelu", graph.linear(x, *pair(f"{layer}.intermediate.dense")))
        x = normalise(op("Add", x, graph.linear(wide, *pair(f"{layer}.output.dense"))), f"{layer}.output")

    pooled = op("Gelu", op("Gemm", x, *pair("pooler.dense"), transB=1))
    order = [config["label2id"][label] for label in ("entailment", "neutral", "contradiction")]
    return op("Gemm", pooled, *(part[order] for part in pair("classifier")), transB=1)
