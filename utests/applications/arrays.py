"""PyOpenCL's own generated kernels: arrays, reductions, scans, sorting and random numbers."""

import unittest

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, clmath, clrandom, scan

SIZES = (1, 255, 4097, 100_003)
INTEGERS = (np.int8, np.uint16, np.int32, np.int64)
GPU = cl.get_platforms()[0].get_devices(cl.device_type.GPU)[0]
REALS = (np.float32, np.float64) if GPU.double_fp_config else (np.float32,)


class Arrays(unittest.TestCase):
    context = cl.Context([GPU])
    queue = cl.CommandQueue(context)
    random = np.random.default_rng(1)

    def test_arithmetic(self) -> None:
        for dtype in (*INTEGERS, *REALS, np.complex64):
            with self.subTest(dtype):
                a, b = self.random.integers(1, 10, (2, 5000)).astype(dtype)
                x, y = array.to_device(self.queue, a), array.to_device(self.queue, b)
                np.testing.assert_array_equal((x * y + 3 * x - y).get(), a * b + 3 * a - b)

    def test_functions(self) -> None:
        for dtype in REALS:
            a = self.random.uniform(0.1, 1.4, 5000).astype(dtype)
            for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "tanh", "floor"):
                with self.subTest(name, dtype=dtype):
                    result = getattr(clmath, name)(array.to_device(self.queue, a)).get()
                    np.testing.assert_allclose(result, getattr(np, name)(a), rtol=8 * float(np.finfo(a.dtype).eps))

    def test_reductions(self) -> None:
        for dtype in (np.int32, np.int64, *REALS):
            for size in SIZES:
                with self.subTest(dtype, size=size):
                    a = self.random.integers(-9, 10, size).astype(dtype)
                    x = array.to_device(self.queue, a)
                    results = [array.sum(x), array.min(x), array.max(x), array.dot(x, x)]
                    self.assertEqual([r.get() for r in results], [a.sum(), a.min(), a.max(), a @ a])

    def test_scans(self) -> None:
        for dtype in (np.int32, np.int64):
            inclusive = scan.InclusiveScanKernel(self.context, dtype, "a+b", "0")
            exclusive = scan.ExclusiveScanKernel(self.context, dtype, "a+b", "0")
            for size in SIZES:
                with self.subTest(dtype, size=size):
                    a = self.random.integers(-1000, 1000, size).astype(dtype)
                    np.testing.assert_array_equal(inclusive(array.to_device(self.queue, a)).get(), a.cumsum())
                    np.testing.assert_array_equal(exclusive(array.to_device(self.queue, a)).get(), a.cumsum() - a)

    def test_selection_and_sorting(self) -> None:
        a = self.random.integers(0, 1 << 16, 20_000).astype(np.int32)
        x = array.to_device(self.queue, a)
        odd, count, _ = algorithm.copy_if(x, "ary[i] % 2")
        np.testing.assert_array_equal(odd.get()[: count.get()], a[a % 2 == 1])
        sort = algorithm.RadixSort(self.context, "int *ary", key_expr="ary[i]", sort_arg_names=["ary"])
        (ordered,), _ = sort(x, key_bits=16)
        np.testing.assert_array_equal(ordered.get(), np.sort(a))

    def test_random_numbers(self) -> None:
        for generator in (clrandom.PhiloxGenerator, clrandom.ThreefryGenerator):
            for dtype in REALS:
                with self.subTest(generator, dtype=dtype):
                    source = generator(self.context, seed=7)
                    uniform = source.uniform(self.queue, 100_000, dtype).get()
                    normal = source.normal(self.queue, 100_000, dtype).get()
                    np.testing.assert_allclose(np.histogram(uniform, 10, (0, 1))[0], 10_000, rtol=0.05)
                    np.testing.assert_allclose([normal.mean(), normal.std()], [0, 1], atol=0.02)


if __name__ == "__main__":
    unittest.main()
