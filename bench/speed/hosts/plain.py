"""Launches the kernels of one file in plain/. Most leave the size of a work-group to the driver."""

import functools
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from .common import Array, context, integers, queue, random, reals, run_chosen, save_buffer, upload

ITEMS = 65536


@functools.cache
def program() -> Any:
    return cl.Program(context, (Path(__file__).parents[1] / "plain" / f"{sys.argv[1]}.cl").read_text()).build()


def as_argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return upload(value)
    if isinstance(value, int):
        return np.int32(value)
    return np.float32(value) if isinstance(value, float) else value


def launch(
    name: str, size: tuple[int, ...], *values: Any, group: tuple[int, ...] | None = None, outputs: int = 1
) -> None:
    """The kernel's outputs are its first arguments."""
    arguments = [as_argument(value) for value in values]
    cl.Kernel(program(), name)(queue, size, group, *arguments)
    queue.finish()
    for i in range(outputs):
        save_buffer(f"{name}.{i}", arguments[i], values[i])


def zeros(count: int, dtype: type = np.float32) -> Array:
    return np.zeros(count, dtype)


def octets(count: int) -> Array:
    return integers(count, 0, 256, np.uint8)


def words(count: int) -> Array:
    return integers(count, 0, 2**32, np.uint32)


def stencils() -> None:
    w, h = 640, 480
    launch("jacobi", (w, h), zeros(w * h), reals(w * h), w, h)
    launch("heat3d", (256, 192), zeros(256 * 192 * 20), reals(256 * 192 * 20), 256, 192, 20, 0.1)
    launch("convolve", (320, 240), zeros(320 * 240), reals(320 * 240), reals(49), 320, 240, 3)
    launch("fir", (2 * ITEMS,), zeros(2 * ITEMS), reals(2 * ITEMS + 63), reals(63), 63)
    launch("life", (w, h), zeros(w * h, np.int32), integers(w * h, 0, 2), w, h)


def products() -> None:
    n = 208
    launch("matmul", (n, n), zeros(n * n), reals(n * n), reals(n * n), n)
    launch("matmul_tiled", (n, n), zeros(n * n), reals(n * n), reals(n * n), n, group=(16, 16))
    launch("matvec", (ITEMS // 2,), zeros(ITEMS // 2), reals(ITEMS // 2 * 100), reals(100), 100)
    launch("transpose", (640, 480), zeros(640 * 480), reals(640 * 480), 640, 480)
    n = 4 * ITEMS
    launch("dot_product", (n,), zeros(n // 256), reals(n), reals(n), cl.LocalMemory(4 * 256), group=(256,))
    launch("kmeans", (ITEMS,), zeros(ITEMS, np.int32), reals(ITEMS * 10), reals(12 * 10), 10, 12)


def byte_images() -> None:
    w, h = 640, 480
    n = w * h
    launch("grey", (n,), zeros(n, np.uint8), octets(3 * n))
    launch("sobel", (w, h), zeros(n, np.uint8), octets(n) // 8, w, h)
    launch("median", (224, 144), zeros(224 * 144, np.uint8), octets(224 * 144), 224, 144)
    launch("blend", (n,), zeros(4 * n, np.uint8), octets(4 * n), octets(4 * n))
    launch("nv12_to_rgb", (w, h), zeros(3 * n, np.uint8), octets(n), octets(n // 2), w)
    launch("histogram", (ITEMS // 2,), zeros(256, np.uint32), octets(4 * n), 4 * n, group=(256,))
    n = 288 * 196
    launch("disparity", (256, 192), zeros(n, np.uint8), octets(n), octets(n), 288, 16)


def sparse() -> None:
    lengths = random.geometric(1 / 12, ITEMS)
    starts = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
    entries = int(starts[-1])
    columns = ((np.repeat(np.arange(ITEMS), lengths) + integers(entries, -500, 500)) % ITEMS).astype(np.int32)
    launch("csr", (ITEMS,), zeros(ITEMS), starts, columns, reals(entries), reals(ITEMS))

    band = (np.arange(ITEMS) + integers(12, -500, 500)[:, None]).ravel().astype(np.int32)
    band[band >= ITEMS] = -1
    launch("ellpack", (ITEMS,), zeros(ITEMS), band, reals(12 * ITEMS), reals(ITEMS), ITEMS, 12)

    distances = integers(ITEMS, 0, 1000)
    launch("relax", (ITEMS,), distances, distances, starts, columns, integers(entries, 1, 500))


def hashes() -> None:
    launch("fnv1a", (ITEMS,), zeros(ITEMS, np.uint64), octets(ITEMS * 40), 40)
    launch("crc32", (ITEMS,), zeros(ITEMS, np.uint32), octets(ITEMS * 60), words(256), 60)
    launch("sha256", (ITEMS // 2,), words(ITEMS // 2 * 8), words(ITEMS // 2 * 16), words(64))
    launch("xtea", (ITEMS,), words(2 * ITEMS), words(4), 32)
    launch("power_mod", (ITEMS // 2,), zeros(ITEMS // 2, np.uint32), words(ITEMS), words(ITEMS) >> 16, 1000000007)


def divergent() -> None:
    launch("mandelbrot", (320, 240), zeros(320 * 240, np.int32), 320, 240, 200)
    launch("collatz", (ITEMS // 2,), zeros(ITEMS // 2, np.int32))
    n = 2 * ITEMS
    launch("binary_search", (n,), zeros(n, np.int32), np.sort(integers(50000, 0, 10**6)), integers(n, 0, 10**6), 50000)
    launch("primes", (ITEMS,), zeros(ITEMS, np.uint8), 100001)
    n = ITEMS // 2
    letters = integers(32 * n, ord("a"), ord("h"), np.int8)
    launch("edit_distance", (n,), zeros(n, np.int32), letters, integers(n, 4, 21), letters[:10], 10)
    spheres = np.column_stack((reals(24 * 3, -5, 5).reshape(-1, 3), reals(24, 0.5, 1.5)))
    launch("trace_spheres", (320, 240), zeros(320 * 240), spheres, 24, 320, 240)


def math() -> None:
    n = 2 * ITEMS
    launch("nbody", (ITEMS // 2,), zeros(2 * ITEMS), reals(2 * ITEMS, 0, 4), 256)
    options = reals(n, 5, 30), reals(n, 1, 100), reals(n, 0.25, 10)
    launch("black_scholes", (n,), zeros(n), zeros(n), *options, 0.02, 0.3, outputs=2)
    launch("dft", (ITEMS // 2,), zeros(ITEMS), reals(48), 48)
    launch("haversine", (n,), zeros(n), reals(2 * n, -70, 70), reals(2 * n, -70, 70))
    launch("softmax", (ITEMS,), zeros(ITEMS * 10), reals(ITEMS * 10, -8, 8), 10)
    launch("gelu", (n,), reals(n, -4, 4))
    n = ITEMS // 2
    launch("kepler", (n,), zeros(n, np.float64), reals(n, 0, 6.28, np.float64), reals(n, 0, 0.6, np.float64))


def functions() -> None:
    n = ITEMS // 2
    for name in "log", "exp", "pow", "divide", "sqrt", "sinpi":
        launch(f"double_{name}", (n,), zeros(n, np.float64), reals(n, 0.1, 0.9, np.float64))
    for name in "float_sinpi", "mixed_divide":
        launch(name, (2 * ITEMS,), zeros(2 * ITEMS), reals(2 * ITEMS, 0.1, 0.9))


def fractal_scene() -> Array:
    rotation = [0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, 0, 1, 0]
    folds = [[*rotation, 0, 0, 0, 0, scale, 0.25, 1, 1] for scale in (-1.5, 1.2, 2)]
    lights = [0.6, 0, -0.8, 0, 1, 0.9, 0.8, 0, 0, 0.8, -0.6, 0, 0.2, 0.3, 0.5, 0]
    return np.concatenate([*folds, lights, [0, 0, -5, 0, 0.5, 0.6, 0.7, 0.05, 0.01, 12, 64, 8]]).astype(np.float32)


def large_state() -> None:
    w, h = 128, 96
    launch("oil_paint", (w, h), zeros(4 * w * h), reals(4 * (w + 7) * (h + 7), 0, 1), 7, 64)
    launch("walk_tree", (w * h,), zeros(w * h), reals(4 * w * h, 0, 1), 2048)
    launch("median_5x5", (2 * w, 2 * h), zeros(16 * w * h, np.uint8), octets(16 * (w + 2) * (h + 2)))
    launch("fft_stages", (96 * 50,), zeros(96 * 3200), reals(96 * 3200), group=(50,))
    image = cl.image_from_array(context, octets(4 * w * h).reshape(h, w, 4), 4, norm_int=True)
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
    launch("box_filter", (w, h), zeros(4 * w * h), image, sampler)
    # Rounding decides where its rays stop, so its picture is not compared.
    launch("march_fractal", (w, 64), zeros(4 * w * 64), fractal_scene(), 5, 16, outputs=0)


run_chosen(stencils, products, byte_images, sparse, hashes, divergent, math, functions, large_state)
