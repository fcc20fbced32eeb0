"""Cruller, Intel's driver and PoCL, each with its own LLVM, build and run a kernel in one process, in every order."""

import itertools
import subprocess
import sys

import numpy as np
import pyopencl as cl
from pyopencl import array

PLATFORMS = ("Cruller", "Intel", "Portable")
SOURCE = "kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }"


def run_on(name: str) -> None:
    (platform,) = (p for p in cl.get_platforms() if p.name.startswith(name))
    queue = cl.CommandQueue(cl.Context(platform.get_devices()[:1]))
    x = array.to_device(queue, np.arange(100, dtype=np.int32))
    cl.Program(queue.context, SOURCE).build().square(queue, x.shape, None, x.data)
    np.testing.assert_array_equal(x.get(), np.arange(100) ** 2)


if __name__ == "__main__":
    if sys.argv[1:]:
        for name in sys.argv[1:]:
            run_on(name)
    else:
        for order in itertools.permutations(PLATFORMS):
            subprocess.run([sys.executable, __file__, *order], check=True)
