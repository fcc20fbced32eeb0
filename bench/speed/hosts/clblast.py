"""Calls CLBlast's C interface."""

import ctypes
from typing import Any

import numpy as np

from .common import Array, context, queue, reals, run_chosen, save_buffer, upload

library = ctypes.CDLL("libclblast.so.1")
ROW_MAJOR, AS_IT_IS, TRANSPOSED = (ctypes.c_int(code) for code in (101, 111, 112))
LAYOUT = (ROW_MAJOR, AS_IT_IS, AS_IT_IS)
ONE = ctypes.c_float(1)
SINGLE_PRECISION = 32

# What CLBlast's database holds for the Gen9 GT2 chips, as of 1.7.
PARAMETERS = b"GEMMK KREG KWG KWI MDIMA MDIMC MWG NDIMB NDIMC NWG SA SB STRM STRN VWM VWN".split()
TUNINGS = {
    "hd530": (0, 1, 32, 2, 8, 8, 128, 32, 16, 64, 0, 0, 1, 0, 4, 2),
    "hd620": (0, 1, 32, 2, 32, 8, 64, 16, 16, 128, 0, 0, 0, 1, 1, 2),
    "skylake_ult": (1, 2, 1, 1, 4, 4, 32, 8, 8, 64, 0, 0, 0, 0, 2, 2),
    "uhd620": (1, 4, 1, 1, 16, 16, 64, 8, 8, 64, 0, 0, 0, 0, 4, 4),
}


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
    a, b, c = (reals(n * n, dtype=dtype) for _ in range(3))
    call(f"{precision}gemm", *LAYOUT, n, n, n, one, a, n, b, n, one, c, n, output=c)


def sgemm() -> None:
    gemm("S", np.float32, ONE, 630)


def sgemm_tuned(tuning: str) -> None:
    count = len(PARAMETERS)
    names, values = (ctypes.c_char_p * count)(*PARAMETERS), (ctypes.c_size_t * count)(*TUNINGS[tuning])
    device = ctypes.c_void_p(context.devices[0].int_ptr)
    if status := library.CLBlastOverrideParameters(
        device, b"Xgemm", SINGLE_PRECISION, ctypes.c_size_t(count), names, values
    ):
        raise SystemExit(f"CLBlastOverrideParameters failed with status {status}")
    sgemm()


def dgemm() -> None:
    gemm("D", np.float64, ctypes.c_double(1), 370)


def hgemm() -> None:
    gemm("H", np.float16, ctypes.c_uint16(0x3C00), 630)


def batched() -> None:
    n, batches = 64, 128
    a, b, c = (reals(batches * n * n) for _ in range(3))
    pitch = (n, n * n)
    call("SgemmStridedBatched", *LAYOUT, n, n, n, ONE, a, *pitch, b, *pitch, ONE, c, *pitch, batches, output=c)


def matrix_vector() -> None:
    for m, n, order in ((2048, 2048, AS_IT_IS), (2048, 2048, TRANSPOSED), (2000, 1000, AS_IT_IS)):
        a, x, y = reals(m * n), reals(m), reals(m)
        call("Sgemv", ROW_MAJOR, order, m, n, ONE, a, n, x, 1, ONE, y, 1, output=y, name=f"Sgemv.{m}.{order.value}")
    n = 1500
    a = reals(n * n)
    call("Sger", ROW_MAJOR, n, n, ONE, reals(n), 1, reals(n), 1, a, n, output=a)


def vector() -> None:
    n = 1 << 21
    x, y, real, index = reals(n), reals(n, 0, 1), np.zeros(1, np.float32), np.zeros(1, np.uint32)
    call("Sdot", n, real, np.abs(x), 1, y, 1, output=real)
    call("Snrm2", n, real, x, 1, output=real)
    call("Sasum", n, real, x, 1, output=real)
    call("iSamax", n, index, x, 1, output=index)
    call("Saxpy", n, ONE, x, 1, y, 1, output=y)


run_chosen(sgemm, sgemm_tuned, dgemm, hgemm, batched, matrix_vector, vector)
