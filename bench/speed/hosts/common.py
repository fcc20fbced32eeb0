"""What the host programs share."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
import pyopencl as cl

Array = npt.NDArray[Any]

random = np.random.default_rng(1)
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)


def reals(count: int, low: float = -1, high: float = 1, dtype: npt.DTypeLike = np.float32) -> Array:
    return random.uniform(low, high, count).astype(dtype)


def integers(count: int, low: int, high: int, dtype: npt.DTypeLike = np.int32) -> Array:
    return random.integers(low, high, count).astype(dtype)


def upload(array: Array) -> Any:
    return cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def save(name: str, array: Array) -> None:
    np.save(f"results/{name}", array)


def save_buffer(name: str, buffer: Any, like: Array) -> None:
    array = np.empty_like(like)
    cl.enqueue_copy(queue, array, buffer)
    save(name, array)


def run_chosen(*cases: Callable[..., None]) -> None:
    """Runs the function that the command line names, with the rest of that line."""
    {case.__name__: case for case in cases}[sys.argv[1]](*sys.argv[2:])
