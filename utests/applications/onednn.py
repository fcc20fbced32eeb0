"""Runs a convolution and a matrix product on the GPU engine of oneDNN 2, through the C API, and checks them by numpy.

Usage: onednn.py f32|f16|s8
"""

import ctypes
import sys
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]

# From dnnl_types.h.
DATA_TYPES = {"f16": 1, "f32": 3, "s8": 5}
GPU_ENGINE, IN_ORDER, INFERENCE, DIRECT = 2, 1, 96, 1
ANY_FORMAT = 1  # The dense format of N dimensions, up to four, is N more.
SOURCE, RESULT, WEIGHTS = 1, 17, 33
QUERY_NAME, QUERY_ARGUMENT = 8, 255
ALLOCATE = c_void_p(-1)

dnnl = ctypes.CDLL("libdnnl.so.2")
dnnl.dnnl_primitive_desc_query_md.restype = c_void_p


class Argument(ctypes.Structure):
    _fields_ = (("role", c_int), ("memory", c_void_p))


def call(function: str, *arguments: Any) -> None:
    if status := getattr(dnnl, f"dnnl_{function}")(*arguments):
        sys.exit(f"{function}: status {status}")


def create(kind: str, *arguments: Any) -> c_void_p:
    handle = c_void_p()
    call(f"{kind}_create", byref(handle), *arguments)
    return handle


def describe(kind: str, *arguments: Any) -> Any:
    """Fills in a structure, of which none is as large as this."""
    structure = (c_int64 * 2048)()
    call(kind, structure, *arguments)
    return structure


def dimensions(sizes: Sequence[int]) -> Any:
    return (c_int64 * 12)(*sizes)


def layout(shape: Sequence[int], data_type: str, tag: int) -> Any:
    return describe("memory_desc_init_by_tag", len(shape), dimensions(shape), DATA_TYPES[data_type], tag)


def dense_layout(shape: Sequence[int]) -> Any:
    return layout(shape, "f32", ANY_FORMAT + len(shape))


class Gpu:
    def __init__(self) -> None:
        self.engine = create("engine", GPU_ENGINE, c_size_t(0))
        self.stream = create("stream", self.engine, IN_ORDER)

    def execute(self, plan: c_void_p, memories: dict[int, c_void_p]) -> None:
        arguments = (Argument * len(memories))(*(Argument(*pair) for pair in memories.items()))
        call("primitive_execute", create("primitive", plan), self.stream, len(memories), arguments)
        call("stream_wait", self.stream)

    def reorder(self, memory: c_void_p, old: Any, new: Any) -> c_void_p:
        result = create("memory", new, self.engine, ALLOCATE)
        plan = create("reorder_primitive_desc", old, self.engine, new, self.engine, None)
        self.execute(plan, {SOURCE: memory, RESULT: result})
        return result

    def upload(self, values: Array, to: c_void_p) -> c_void_p:
        memory, mapped = create("memory", dense_layout(values.shape), self.engine, ALLOCATE), c_void_p()
        call("memory_map_data", memory, byref(mapped))
        ctypes.memmove(mapped, values.tobytes(), values.nbytes)
        call("memory_unmap_data", memory, mapped)
        return self.reorder(memory, dense_layout(values.shape), to)

    def download(self, memory: c_void_p, old: c_void_p, shape: Sequence[int]) -> Array:
        mapped = c_void_p()
        call("memory_map_data", self.reorder(memory, old, dense_layout(shape)), byref(mapped))
        return np.ctypeslib.as_array(ctypes.cast(mapped, ctypes.POINTER(ctypes.c_float)), shape)

    def check(self, operation: Callable[..., Any], data_type: str, x: Array, weights: Array, expected: Array) -> None:
        """oneDNN chooses the layouts, and so the kernels that it would use in a network."""
        result_type = "f32" if data_type == "s8" else data_type
        inputs = [layout(array.shape, data_type, ANY_FORMAT) for array in (x, weights)]
        description = operation(*inputs, layout(expected.shape, result_type, ANY_FORMAT))
        plan, name = create("primitive_desc", description, None, self.engine, None), c_char_p()
        call("primitive_desc_query", plan, QUERY_NAME, 0, byref(name))
        print(f"{operation.__name__} of {x.shape} by {weights.shape} in {data_type}: {name.value!r}", flush=True)

        def chosen(role: int) -> c_void_p:
            return c_void_p(dnnl.dnnl_primitive_desc_query_md(plan, QUERY_ARGUMENT, role))

        memories = {SOURCE: self.upload(x, chosen(SOURCE)), WEIGHTS: self.upload(weights, chosen(WEIGHTS))}
        memories[RESULT] = create("memory", chosen(RESULT), self.engine, ALLOCATE)
        self.execute(plan, memories)
        np.testing.assert_array_equal(self.download(memories[RESULT], chosen(RESULT), expected.shape), expected)


def convolution(x: Any, weights: Any, result: Any) -> Any:
    strides, padding = dimensions([1, 1]), dimensions([0, 0])
    arguments = INFERENCE, DIRECT, x, weights, None, result, strides, padding, padding
    return describe("convolution_forward_desc_init", *arguments)


def product(x: Any, weights: Any, result: Any) -> Any:
    return describe("matmul_desc_init", x, weights, None, result)


def main(data_type: str) -> None:
    gpu = Gpu()
    random = np.random.default_rng(1)

    def small_integers(*shape: int) -> Array:
        """Their sums are exact in every type, in any order."""
        return random.integers(-3, 4, shape).astype(np.float32)

    for batch, inputs, outputs, size in (1, 3, 32, 3), (1, 32, 32, 3), (16, 32, 64, 1), (2, 5, 7, 5):
        x, weights = small_integers(batch, inputs, 14, 14), small_integers(outputs, inputs, size, size)
        windows = sliding_window_view(sliding_window_view(x, size, axis=2), size, axis=3)
        gpu.check(convolution, data_type, x, weights, np.einsum("nchwyx,ocyx->nohw", windows, weights))
    for rows, inner, columns in (64, 128, 96), (1, 200, 70), (37, 19, 53):
        x, weights = small_integers(rows, inner), small_integers(inner, columns)
        gpu.check(product, data_type, x, weights, x @ weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
