"""Writes an ONNX network with random weights. Usage: make_network.py NAME FILE

The small ones are built of the layers of real networks, and run in a second on the simulator. The others have the
shapes of real networks, and are for timing their compilation.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(1)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, value: ArrayLike, dtype: str = "float32") -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(value, dtype), name))
        return name

    def weights(self, *shape: int, fan_in: int = 100) -> str:
        return self.constant(self.random.normal(0, (2 / fan_in) ** 0.5, shape))

    def reshape(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, self.constant(shape, "int64"))

    def convolve(self, x: str, inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> str:
        filters = self.weights(outputs, inputs // groups, size, size, fan_in=inputs // groups * size * size)
        bias = self.weights(outputs)
        return self.node("Conv", x, filters, bias, pads=[size // 2] * 4, strides=[stride] * 2, group=groups)

    def dense(self, x: str, inputs: int, outputs: int) -> str:
        product = self.node("MatMul", x, self.weights(inputs, outputs, fan_in=inputs))
        return self.node("Add", product, self.weights(outputs))

    def halves(self, x: str) -> list[str]:
        names = [f"Split_{len(self.nodes)}_{half}" for half in range(2)]
        self.nodes.append(helper.make_node("Split", [x], names, axis=1))
        return names

    def enlarge(self, x: str) -> str:
        return self.node("Resize", x, "", self.constant([1, 1, 2, 2]), mode="nearest")

    def swish(self, x: str) -> str:
        return self.node("Mul", x, self.node("Sigmoid", x))

    def gelu(self, x: str) -> str:
        erf = self.node("Erf", self.node("Div", x, self.constant(2**0.5)))
        return self.node("Mul", self.node("Mul", x, self.node("Add", erf, self.constant(1))), self.constant(0.5))

    def normalise(self, x: str, width: int) -> str:
        centred = self.node("Sub", x, self.node("ReduceMean", x, axes=[-1]))
        variance = self.node("ReduceMean", self.node("Pow", centred, self.constant(2)), axes=[-1])
        scaled = self.node("Div", centred, self.node("Sqrt", self.node("Add", variance, self.constant(1e-5))))
        gain = self.constant(self.random.uniform(0.5, 1.5, width))
        return self.node("Add", self.node("Mul", scaled, gain), self.weights(width))

    def quantise(self, x: str, step: float, zero: int = 0) -> str:
        parameters = self.constant(step), self.constant(zero, "uint8")
        return self.node("DequantizeLinear", self.node("QuantizeLinear", x, *parameters), *parameters)

    def byte_weights(self, *shape: int, fan_in: int) -> str:
        values = self.constant(self.random.integers(-127, 128, shape), "int8")
        return self.node("DequantizeLinear", values, self.constant((6 / fan_in) ** 0.5 / 127), self.constant(0, "int8"))


def convolutional(g: Graph, x: str) -> str:
    """The blocks of ResNet, MobileNet and YOLO, and a classifier's head."""
    x = g.node("Relu", g.convolve(x, 3, 16, 3, stride=2))
    branch = g.convolve(g.node("Relu", g.convolve(x, 16, 16, 3)), 16, 16, 3)
    fine = g.node("Relu", g.node("Add", x, branch))
    x = g.node("Clip", g.convolve(fine, 16, 48, 1), g.constant(0), g.constant(6))
    x = g.node("HardSwish", g.convolve(x, 48, 48, 3, stride=2, groups=48))
    x = g.swish(g.convolve(x, 48, 32, 1))
    x = g.node("Concat", x, g.node("MaxPool", x, kernel_shape=[5, 5], pads=[2] * 4), axis=1)
    x = g.enlarge(g.swish(g.convolve(x, 64, 16, 1)))
    x = g.node("LeakyRelu", g.convolve(g.node("Concat", x, fine, axis=1), 32, 32, 3, stride=2))
    return g.dense(g.node("Flatten", g.node("GlobalAveragePool", x)), 32, 100)


def depthwise(g: Graph, x: str) -> str:
    """For channels that fill no block, OpenVINO has a kernel that shuffles weights from lanes that do not run."""
    return g.convolve(g.node("Relu", g.convolve(x, 3, 3, 5, stride=2, groups=3)), 3, 3, 5, groups=3)


def fully_connected(g: Graph, x: str) -> str:
    x = g.node("Relu", g.dense(x, 200, 128))
    x = g.node("Tanh", g.dense(x, 128, 70))
    x = g.node("Sigmoid", g.dense(x, 70, 64))
    return g.node("Softmax", g.dense(x, 64, 40))


def transformer(g: Graph, x: str, tokens: int = 16, patch: int = 8, width: int = 64, layers: int = 2) -> str:
    """The encoder of a vision transformer."""
    heads = 4

    def split_heads(y: str, *order: int) -> str:
        return g.node("Transpose", g.reshape(g.dense(y, width, width), 1, tokens, heads, -1), perm=order)

    patches = g.node("Conv", x, g.weights(width, 3, patch, patch, fan_in=3 * patch * patch), strides=[patch] * 2)
    x = g.node("Transpose", g.reshape(patches, 1, width, tokens), perm=[0, 2, 1])
    x = g.node("Add", x, g.weights(1, tokens, width))
    for _ in range(layers):
        y = g.normalise(x, width)
        scores = g.node("MatMul", split_heads(y, 0, 2, 1, 3), split_heads(y, 0, 2, 3, 1))
        attention = g.node("Softmax", g.node("Mul", scores, g.constant((heads / width) ** 0.5)), axis=-1)
        y = g.node("Transpose", g.node("MatMul", attention, split_heads(y, 0, 2, 1, 3)), perm=[0, 2, 1, 3])
        x = g.node("Add", x, g.dense(g.reshape(y, 1, tokens, width), width, width))
        y = g.gelu(g.dense(g.normalise(x, width), width, 4 * width))
        x = g.node("Add", x, g.dense(y, 4 * width, width))
    return g.normalise(x, width)


def quantised(g: Graph, x: str) -> str:
    """Bytes for weights and activations, in the form that post-training quantisation writes."""

    def convolve(y: str, inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> str:
        filters = g.byte_weights(outputs, inputs // groups, size, size, fan_in=inputs // groups * size * size)
        y = g.node("Conv", y, filters, g.weights(outputs), pads=[size // 2] * 4, strides=[stride] * 2, group=groups)
        return g.quantise(g.node("Relu", y), 1 / 32)

    x = convolve(g.quantise(x, 1 / 127, zero=128), 3, 32, 3, stride=2)
    x = g.quantise(g.node("Add", x, convolve(x, 32, 32, 3)), 1 / 32)
    x = convolve(convolve(x, 32, 32, 3, stride=2, groups=32), 32, 64, 1)
    x = g.quantise(g.node("Flatten", g.node("AveragePool", x, kernel_shape=[4, 4], strides=[4, 4])), 1 / 32)
    return g.node("MatMul", x, g.byte_weights(256, 100, fan_in=256))


def mobilenet(g: Graph, x: str) -> str:
    """MobileNetV2."""

    def layer(y: str, inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> str:
        return g.node("Clip", g.convolve(y, inputs, outputs, size, stride, groups), g.constant(0), g.constant(6))

    x = g.convolve(layer(layer(x, 3, 32, 3, stride=2), 32, 32, 3, groups=32), 32, 16, 1)
    inputs = 16
    for outputs, blocks, stride in (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1):
        for block in range(blocks):
            inner = 6 * inputs
            y = layer(layer(x, inputs, inner, 1), inner, inner, 3, 1 if block else stride, groups=inner)
            y = g.convolve(y, inner, outputs, 1)
            x = g.node("Add", x, y) if block else y
            inputs = outputs
    return g.dense(g.node("Flatten", g.node("GlobalAveragePool", layer(x, 320, 1280, 1))), 1280, 1000)


def yolo(g: Graph, x: str) -> str:
    """YOLOv8n, up to the decoding of its boxes."""

    def layer(y: str, inputs: int, outputs: int, size: int, stride: int = 1) -> str:
        return g.swish(g.convolve(y, inputs, outputs, size, stride))

    def join(*parts: str) -> str:
        return g.node("Concat", *parts, axis=1)

    def stage(y: str, inputs: int, outputs: int, blocks: int = 1, is_residual: bool = False) -> str:
        half = outputs // 2
        parts = g.halves(layer(y, inputs, outputs, 1))
        for _ in range(blocks):
            y = layer(layer(parts[-1], half, half, 3), half, half, 3)
            parts.append(g.node("Add", parts[-1], y) if is_residual else y)
        return layer(join(*parts), len(parts) * half, outputs, 1)

    def head(y: str, inputs: int, outputs: int) -> str:
        return g.convolve(layer(layer(y, inputs, outputs, 3), outputs, outputs, 3), outputs, outputs, 1)

    x = stage(layer(layer(x, 3, 16, 3, 2), 16, 32, 3, 2), 32, 32, 1, True)
    fine = stage(layer(x, 32, 64, 3, 2), 64, 64, 2, True)
    middle = stage(layer(fine, 64, 128, 3, 2), 128, 128, 2, True)
    pools = [layer(stage(layer(middle, 128, 256, 3, 2), 256, 256, 1, True), 256, 128, 1)]
    for _ in range(3):
        pools.append(g.node("MaxPool", pools[-1], kernel_shape=[5, 5], pads=[2] * 4))
    coarse = layer(join(*pools), 512, 256, 1)
    middle = stage(join(g.enlarge(coarse), middle), 384, 128)
    fine = stage(join(g.enlarge(middle), fine), 192, 64)
    middle = stage(join(layer(fine, 64, 64, 3, 2), middle), 192, 128)
    coarse = stage(join(layer(middle, 128, 128, 3, 2), coarse), 384, 256)
    scales = (fine, 64), (middle, 128), (coarse, 256)
    rows = [g.reshape(join(head(y, n, 64), g.node("Sigmoid", head(y, n, 80))), 1, 144, -1) for y, n in scales]
    return g.node("Concat", *rows, axis=2)


NETWORKS: dict[str, tuple[Callable[[Graph, str], str], list[int]]] = {
    "convolutional": (convolutional, [1, 3, 32, 32]),
    "depthwise": (depthwise, [4, 3, 18, 14]),
    "fully-connected": (fully_connected, [1, 200]),
    "fully-connected-batch": (fully_connected, [16, 200]),
    "transformer": (transformer, [1, 3, 32, 32]),
    "quantised": (quantised, [1, 3, 32, 32]),
    "mobilenet": (mobilenet, [1, 3, 224, 224]),
    "yolo": (yolo, [1, 3, 320, 320]),
    "vit": (partial(transformer, tokens=196, patch=16, width=192, layers=12), [1, 3, 224, 224]),
}


def write(name: str, path: str) -> None:
    build, shape = NETWORKS[name]
    g = Graph()
    result = helper.make_tensor_value_info(build(g, "x"), TensorProto.FLOAT, None)
    argument = helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)
    graph = helper.make_graph(g.nodes, name, [argument], [result], g.constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)]), path)


if __name__ == "__main__":
    write(*sys.argv[1:])
