"""The few ONNX building blocks that the models share, with 8-bit matrix products.

Plain 8-bit quantisation ruins these models, as a few huge activations set the scale for all the rest.
So each token gets its own scale, and activations and weights are both turned by a Hadamard matrix
first, which spreads the huge values out and leaves the product as it was (Ashkboos et al., QuaRot).
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Array = NDArray[Any]

WEIGHTS_FILE = "weights.bin"
_BLOCK = 64
_HADAMARD = (functools.reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / _BLOCK**0.5).astype(np.float32)
# Seven bits: with eight, the sums overflow on x86 processors that lack VNNI.
_WEIGHT_LIMIT = 64
_PAGE_BYTES = 4096


class Builder:
    """Values are named by strings. Large constants go straight to the weights file, to spare memory."""

    def __init__(self, read: Callable[[str], Array], weights: BinaryIO) -> None:
        self.read_raw = read
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._quantised: dict[str, tuple[str, str]] = {}

    def read(self, name: str) -> Array:
        return self.read_raw(name).astype(np.float32)

    def input(self, name: str, *shape: str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.INT32, shape))
        return name

    def op(self, kind: str, *inputs: str | Array | list[int], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def embed(self, table: str, ids: str) -> str:
        rows = self.op("Gather", self.read_raw(table).astype(np.float16, copy=False), ids)
        return self.op("Cast", rows, to=TensorProto.FLOAT)

    def linear(self, x: str, weight: Array, bias: Array | None = None) -> str:
        """`x @ weight.T + bias`, where `x` has a row for each token."""
        turned = (weight.reshape(-1, _BLOCK) @ _HADAMARD).reshape(weight.shape)
        step = np.maximum(np.abs(turned).max(axis=1), 1e-12) / _WEIGHT_LIMIT
        whole = np.rint(turned / step[:, None]).astype(np.int8).T
        rows, peaks = self._quantise(x, weight.shape[1])
        product = self.op(
            "MatMulIntegerToFloat",
            *(rows, whole, scalar(1 / 127), step, np.array(128, np.uint8)),
            domain="com.microsoft",
        )
        scaled = self.op("Mul", product, peaks)
        return scaled if bias is None else self.op("Add", scaled, bias)

    def split_heads(self, x: str, heads: int, order: Sequence[int] = (1, 0, 2)) -> str:
        """From tokens by width to heads by tokens by head width, or another `order` of those."""
        return self.op("Transpose", self.op("Reshape", x, [0, heads, -1]), perm=order)

    def attend(self, scores: str, values: str) -> str:
        mixed = self.op("MatMul", self.op("Softmax", scores, axis=-1), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=(1, 0, 2)), [0, -1])

    def finish(self, logits: str) -> bytes:
        output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, (1, 3))
        graph = helper.make_graph(self._nodes, "judge", self._inputs, [output], self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def _quantise(self, x: str, width: int) -> tuple[str, str]:
        if x not in self._quantised:
            blocks = self.op("MatMul", self.op("Reshape", x, [-1, _BLOCK]), _HADAMARD)
            turned = self.op("Reshape", blocks, [-1, width])
            peaks = self.op("Max", self.op("ReduceMax", self.op("Abs", turned), [1]), scalar(1e-12))
            unit = self.op("Div", turned, peaks)
            rows = self.op("QuantizeLinear", unit, scalar(1 / 127), np.array(128, np.uint8))
            self._quantised[x] = rows, peaks
        return self._quantised[x]

    def _constant(self, value: Array | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value
        name = f"constant{len(self._constants)}"
        if array.nbytes <= 16 * _PAGE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        # The runtime maps aligned weights from the file, so only the rows in use take memory.
        self._weights.write(bytes(-self._weights.tell() % _PAGE_BYTES))
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": WEIGHTS_FILE, "offset": self._weights.tell(), "length": array.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._weights.write(np.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return name


def scalar(value: float) -> Array:
    return np.array(value, np.float32)
