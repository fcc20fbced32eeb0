"""Transforms complex floats with VkFFT."""

import ctypes
import math
import os
import sys

from .common import context, queue, reals, save_buffer, upload

# The number of batches, and the size along each axis.
CASES = {"1d": (256, [4096]), "2d": (1, [1920, 540]), "3d": (1, [100, 100, 100])}


def main(case: str) -> None:
    batches, size = CASES[case]
    values = reals(2 * batches * math.prod(size))
    buffer = upload(values)
    handles = [each.int_ptr for each in (context.devices[0], context, queue, buffer)]
    transform = (ctypes.c_uint64 * 10)(*handles, values.nbytes, batches, len(size), *size)  # As in vkfft.c.
    library = ctypes.CDLL(f"{os.environ['BUILD_DIR']}/lib/libspeed-vkfft.so")
    if status := library.transform_in_place(transform):
        sys.exit(f"VkFFT failed with status {status}")
    save_buffer("spectrum", buffer, values)


main(sys.argv[1])
