"""Runs the kernels of one file, and appends the CPU time of each launch to seconds.tsv."""

import os
import runpy
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from speed.hosts.common import context, queue, reals, save

Kernel = cl.Kernel
SHARE = 4  # One part in so many of each launch is run. All of it would take Oclgrind minutes.
LEFT_OUT = {"sha256"}  # Oclgrind 21.10 lacks llvm.fshl, which its own optimiser makes of a rotation.
LEFT_OUT.update(os.environ.get("LEFT_OUT", "").split())


def timed_kernel(program: Any, name: str) -> Any:
    if name in LEFT_OUT:
        return lambda *_: None
    kernel = Kernel(program, name)

    def launch(_: Any, size: tuple[int, ...], group: tuple[int, ...] | None, *arguments: Any) -> None:
        step = group[-1] if group else 8
        size = (*size[:-1], size[-1] // SHARE // step * step)
        kernel.set_args(*arguments)
        queue.finish()
        start = time.process_time()
        cl.enqueue_nd_range_kernel(queue, kernel, size, group)
        queue.finish()
        seconds = time.process_time() - start
        with Path("seconds.tsv").open("a") as table:
            print(name, seconds, sep="\t", file=table)

    return launch


def images() -> None:
    size = (640, 480)
    program = cl.Program(context, Path(__file__).with_name("images.cl").read_text()).build()
    floats = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    pixels = reals(4 * size[0] * size[1], 0, 1)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    for name in ("expose", "box_blur", "zoom"):
        target, source = (cl.Image(context, flags, floats, size, hostbuf=pixels) for _ in range(2))
        timed_kernel(program, name)(queue, size, None, target, source)
        result = np.empty_like(pixels)
        cl.enqueue_copy(queue, result, target, origin=(0, 0), region=size)
        save(name, result)


if sys.argv[1] == "images":
    images()
else:
    cl.Kernel = timed_kernel
    runpy.run_module("speed.hosts.plain")
