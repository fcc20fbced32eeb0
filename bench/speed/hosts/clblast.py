"""Calls CLBlast's C interface."""

import ctypes
from typing import Any

import numpy as np

from .common import Array, queue, reals, run_chosen, save_buffer, upload

library = ctypes.CDLL("libclblast.so.1")
ROW_MAJOR, AS_IT_IS, TRANSPOSED = (ctypes.c_int(code) for code in (101, 111, 112))
ONE = ctypes.c_float(1)


def call(routine: str, *values: Any, output: Array, name: str = "") -> None:
    """An integer is passed as a size_t, and an array as a buffer and its offset."""
    buffers = {id(value): upload(value) for value in values if isinstance(value, np.ndarray)}
    arguments: list[Any] = []
    for value in values:
        if isinstance(value, np.ndarray):
            arguments += [ctypes.c_void_p(buffers[id(value)].int_ptr), ctypes.c_size_t(0)]
        else:
            arguments.append(ctypes.c_size_t(value) if isinstance(value, int) else value)
    status = library[f"CLBlast{routine}"](*arguments, ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None)
    if status:
        raise SystemExit(f"CLBlast{routine} failed with status {status}")
    save_buffer(name or routine, buffers[id(output)], output)


def gemm(precision: str, dtype: type, one: Any, n: int) -> None:
    """CLBlast pads large matrices for its tuned kernel, and multiplies small ones as they are."""
    layout = (ROW_MAJOR, AS_IT_IS, AS_IT_IS)
    a, b, c = (reals(n * n, dtype=dtype) for _ in range(3))
    call(f"{precision}gemm", *layout, n, n, n, one, a, n, b, n, one, c, n, output=c)

    n, batches = 64, 32
    a, b, c = (reals(batches * n * n, dtype=dtype) for _ in range(3))
    pitch = (n, n * n)
    call(
        f"{precision}gemmStridedBatched", *layout, n, n, n, one, a, *pitch, b, *pitch, one, c, *pitch, batches, output=c
    )


def sgemm() -> None:
    gemm("S", np.float32, ONE, 630)


def dgemm() -> None:
    gemm("D", np.float64, ctypes.c_double(1), 370)


def hgemm() -> None:
    gemm("H", np.float16, ctypes.c_uint16(0x3C00), 500)


def matrix_vector() -> None:
    for m, n, order in ((16384, 128, AS_IT_IS), (128, 16384, TRANSPOSED), (16000, 100, AS_IT_IS)):
        a, x, y = reals(m * n), reals(max(m, n)), reals(max(m, n))
        call("Sgemv", ROW_MAJOR, order, m, n, ONE, a, n, x, 1, ONE, y, 1, output=y, name=f"Sgemv.{m}")
    a = reals(600 * 600)
    call("Sger", ROW_MAJOR, 600, 600, ONE, reals(600), 1, reals(600), 1, a, 600, output=a)


def vector() -> None:
    n = 1 << 20
    x, y, real, index = reals(n), reals(n, 0, 1), np.zeros(1, np.float32), np.zeros(1, np.uint32)
    call("Sdot", n, real, np.abs(x), 1, y, 1, output=real)
    call("Snrm2", n, real, x, 1, output=real)
    call("Sasum", n, real, x, 1, output=real)
    call("iSamax", n, index, x, 1, output=index)
    call("Saxpy", n, ONE, x, 1, y, 1, output=y)


run_chosen(sgemm, dgemm, hgemm, matrix_vector, vector)
