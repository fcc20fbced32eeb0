"""Ordinary kernels through PyOpenCL, checked against numpy."""

import unittest
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

KERNELS = Path(__file__).resolve().parents[2] / "kernels"

# The inputs of each function, and the error that OpenCL allows it in ULP.
FLOAT_FUNCTIONS: dict[str, tuple[np.ufunc, float, float, int]] = {
    "sin": (np.sin, -100, 100, 4),
    "cos": (np.cos, -100, 100, 4),
    "tan": (np.tan, -10, 10, 5),
    "asin": (np.arcsin, -1, 1, 4),
    "atan": (np.arctan, -50, 50, 5),
    "exp": (np.exp, -80, 80, 3),
    "exp2": (np.exp2, -100, 100, 3),
    "log": (np.log, 1e-3, 1e3, 3),
    "log10": (np.log10, 1e-3, 1e3, 3),
    "sqrt": (np.sqrt, 0, 1e6, 3),
    "cbrt": (np.cbrt, -1e6, 1e6, 2),
    "tanh": (np.tanh, -5, 5, 5),
    "floor": (np.floor, -1e3, 1e3, 0),
}


class Kernels(unittest.TestCase):
    context = cl.Context([cl.get_platforms()[0].get_devices(cl.device_type.GPU)[0]])
    queue = cl.CommandQueue(context)
    random = np.random.default_rng(1)

    def launch(self, source: str, size: tuple[int, ...], group: tuple[int, ...] | None, *args: Any) -> None:
        """Runs the only kernel of the source. Arrays become buffers, and are read back."""
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        passed = [cl.Buffer(self.context, flags, hostbuf=a) if isinstance(a, np.ndarray) else a for a in args]
        (kernel,) = cl.Program(self.context, source).build().all_kernels()
        kernel(self.queue, size, group, *passed)
        for array, buffer in zip(args, passed, strict=True):
            if array is not buffer:
                cl.enqueue_copy(self.queue, array, buffer)

    def test_tiled_matrix_product(self) -> None:
        a = self.random.random((45, 70), np.float32)
        b = self.random.random((70, 52), np.float32)
        c = np.zeros((45, 52), np.float32)
        sizes = (np.int32(n) for n in (45, 70, 52))
        self.launch((KERNELS / "matmul.cl").read_text(), (64, 48), (16, 16), c, a, b, *sizes)
        np.testing.assert_allclose(c, a @ b, rtol=1e-5)

    def test_local_and_global_atomics(self) -> None:
        data = self.random.integers(0, 256, 20000, np.uint8)
        counts = np.zeros(256, np.uint32)
        self.launch((KERNELS / "histogram.cl").read_text(), (1024,), (64,), counts, data, np.uint32(data.size))
        np.testing.assert_array_equal(counts, np.bincount(data, minlength=256))

    def test_64_bit_division(self) -> None:
        source = """kernel void f(global long *q, global long *r, global ulong *u, global long *a, global long *b)
        {
            size_t i = get_global_id(0);
            q[i] = a[i] / b[i];
            r[i] = a[i] % b[i];
            u[i] = (ulong)a[i] / (ulong)b[i];
        }"""
        a = self.random.integers(-(2**63) + 1, 2**63, 1000)
        b = self.random.integers(-(2**63), 2**63, 1000) >> self.random.integers(0, 63, 1000) | 1
        q, r, u = np.zeros_like(a), np.zeros_like(a), np.zeros(1000, np.uint64)
        self.launch(source, a.shape, None, q, r, u, a, b)
        np.testing.assert_array_equal(r, np.fmod(a, b))
        np.testing.assert_array_equal(q, (a - np.fmod(a, b)) // b)
        np.testing.assert_array_equal(u, a.astype(np.uint64) // b.astype(np.uint64))

    def test_private_arrays(self) -> None:
        source = """kernel void sort_rows(global int *rows)
        {
            global int *row = rows + 40 * get_global_id(0);
            int sorted[40];
            for (int i = 0; i < 40; i++) {
                int j = i;
                for (; j > 0 && sorted[j - 1] > row[i]; j--)
                    sorted[j] = sorted[j - 1];
                sorted[j] = row[i];
            }
            for (int i = 0; i < 40; i++)
                row[i] = sorted[i];
        }"""
        rows = self.random.integers(-1000, 1000, (100, 40), np.int32)
        expected = np.sort(rows)
        self.launch(source, (100,), None, rows)
        np.testing.assert_array_equal(rows, expected)

    def test_float_math(self) -> None:
        for name, (function, low, high, ulps) in FLOAT_FUNCTIONS.items():
            with self.subTest(name):
                x = self.random.uniform(low, high, 1000).astype(np.float32)
                exact = function(x.astype(np.float64))
                source = f"kernel void f(global float *x) {{ size_t i = get_global_id(0); x[i] = {name}(x[i]); }}"
                self.launch(source, x.shape, None, x)
                self.assertLessEqual(np.max(np.abs(x - exact) / np.spacing(np.abs(exact).astype(np.float32))), ulps)


if __name__ == "__main__":
    unittest.main()
