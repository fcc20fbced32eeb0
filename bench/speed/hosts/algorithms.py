"""Calls PyOpenCL's parallel algorithms."""

import numpy as np
import pyopencl.array
import pyopencl.clmath
from pyopencl.algorithm import RadixSort, copy_if
from pyopencl.bitonic_sort import BitonicSort
from pyopencl.clrandom import PhiloxGenerator
from pyopencl.scan import InclusiveScanKernel

from .common import context, integers, queue, reals, run_chosen, save

COUNT = 1 << 21


def arrays() -> None:
    x, y = (pyopencl.array.to_device(queue, reals(COUNT // 2)) for _ in range(2))
    z = pyopencl.clmath.exp(-x * y) + 2 * x
    save("z", z.get())
    save("reductions", np.array([pyopencl.array.dot(z, z).get(), pyopencl.array.max(z).get()]))


def scan() -> None:
    values = pyopencl.array.to_device(queue, integers(COUNT, 0, 100))
    InclusiveScanKernel(context, np.int32, "a + b", neutral="0")(values)
    save("sums", values.get())


def compact() -> None:
    kept, count, _ = copy_if(pyopencl.array.to_device(queue, integers(COUNT, 0, 100)), "ary[i] < 30")
    save("kept", kept.get()[: count.get()])


def radix_sort() -> None:
    sort = RadixSort(context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
    (keys,), _ = sort(pyopencl.array.to_device(queue, integers(COUNT // 8, 0, 256)), key_bits=8)
    save("keys", keys.get())


def bitonic_sort() -> None:
    keys, _ = BitonicSort(context)(pyopencl.array.to_device(queue, integers(COUNT // 32, 0, 1 << 30)))
    save("keys", keys.get())


def philox() -> None:
    save("normal", PhiloxGenerator(context, seed=1).normal(queue, COUNT, np.float32).get())


run_chosen(arrays, scan, compact, radix_sort, bitonic_sort, philox)
