"""Launches that between them use every kind of state. Each is followed by its name in the simulator's log."""

import ctypes
import itertools
import os
import struct
from collections.abc import Iterator
from typing import Any

import pyopencl as cl

TYPE, ORDER, CHANNEL = cl.mem_object_type, cl.channel_order, cl.channel_type

# The type in OpenCL C, its coordinates, and a width, height, depth and layers that fit no alignment.
IMAGES = {
    TYPE.IMAGE1D: ("image1d_t", "", (37, 0, 0, 0)),
    TYPE.IMAGE1D_BUFFER: ("image1d_buffer_t", "", (37, 0, 0, 0)),
    TYPE.IMAGE1D_ARRAY: ("image1d_array_t", "2", (37, 0, 0, 3)),
    TYPE.IMAGE2D: ("image2d_t", "2", (37, 5, 0, 0)),
    TYPE.IMAGE2D_ARRAY: ("image2d_array_t", "4", (37, 5, 0, 3)),
    TYPE.IMAGE3D: ("image3d_t", "4", (37, 5, 3, 0)),
}
SAMPLED = {kind: row for kind, row in IMAGES.items() if kind != TYPE.IMAGE1D_BUFFER}
FORMAT_OF_EACH_SIZE = (
    cl.ImageFormat(ORDER.R, CHANNEL.UNORM_INT8),
    cl.ImageFormat(ORDER.R, CHANNEL.HALF_FLOAT),
    cl.ImageFormat(ORDER.RGBA, CHANNEL.UNORM_INT8),
    cl.ImageFormat(ORDER.RG, CHANNEL.FLOAT),
    cl.ImageFormat(ORDER.RGBA, CHANNEL.FLOAT),
)
CL_DEPTH = 0x10BD
ORDERS = (
    *(ORDER.R, ORDER.A, ORDER.RG, ORDER.RGBA, ORDER.BGRA),
    *(ORDER.INTENSITY, ORDER.LUMINANCE, CL_DEPTH, ORDER.sRGBA, ORDER.sBGRA),
)
ADDRESSING = ("NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT")

SOURCE = """
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define KERNEL __attribute__((intel_reqd_sub_group_size(16))) kernel void
#define ID (get_local_id(0) + get_local_id(1) + get_local_id(2))
KERNEL plain(global float4 *out) { out[ID] = 1; }
KERNEL optional(global float4 *out, global float4 *absent) { out[ID] = absent[ID]; }
KERNEL barriers(global float4 *out, local float4 *l) { l[ID] = out[0]; barrier(CLK_LOCAL_MEM_FENCE); out[ID] = l[0]; }
KERNEL scratch(global int *out) { volatile int a[500]; a[out[ID] & 255] = 1; out[ID] = a[ID]; }
KERNEL fenced(global float4 *out, read_write image2d_t image) {
    write_imagef(image, (int2)ID, 1);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    out[ID] = read_imagef(image, (int2)ID);
}
""" + "".join(
    f"KERNEL read_{name}(global float4 *out, {name} image) {{ out[ID] = read_imagef(image, (int{n})ID); }}\n"
    f"KERNEL write_{name}(global float4 *out, write_only {name} i) {{ write_imagef(i, (int{n})ID, out[ID]); }}\n"
    for name, n, _ in IMAGES.values()
)
SOURCE += "".join(
    f"KERNEL sample_{name}(global float4 *out, {name} i, sampler_t s){{ out[ID] = read_imagef(i, s, (float{n})ID); }}\n"
    for name, n, _ in SAMPLED.values()
)

context = cl.Context(cl.get_platforms()[0].get_devices())
Launch = tuple[str, str, list[Any]]  # Its name, its kernel, and the arguments after the first.


def image(kind: int, form: Any, flags: int = cl.mem_flags.READ_WRITE, row_pitch: int = 0) -> Any:
    """PyOpenCL's own call makes neither 1D arrays nor 2D images over a buffer."""
    create = ctypes.CDLL("libOpenCL.so.1").clCreateImage
    create.argtypes = [ctypes.c_void_p] * 6
    create.restype = ctypes.c_void_p
    buffer = cl.Buffer(context, flags, 8192)
    parent = buffer.int_ptr if row_pitch or kind == TYPE.IMAGE1D_BUFFER else 0
    order_and_type = struct.pack("II", form.channel_order, form.channel_data_type)
    description = struct.pack("I6N2IP", kind, *IMAGES[kind][2], row_pitch, 0, 0, 0, parent)
    handle = create(context.int_ptr, flags, order_and_type, description, None, None)
    return cl.Image.from_int_ptr(handle, retain=False)


def buffer_launches() -> Iterator[Launch]:
    yield "buffer", "plain", []
    yield "null buffer", "optional", [None]
    for size in (1000, 5000, 65536):
        yield f"{size} bytes of local memory", "barriers", [cl.LocalMemory(size)]


def image_launches() -> Iterator[Launch]:
    for (kind, (name, _, _)), form, access in itertools.product(IMAGES.items(), FORMAT_OF_EACH_SIZE, ("read", "write")):
        yield f"{access} {name} {form}", f"{access}_{name}", [image(kind, form)]
    for form in cl.get_supported_image_formats(context, cl.mem_flags.READ_ONLY, TYPE.IMAGE2D):
        if form.channel_order in ORDERS and form.channel_data_type <= CHANNEL.FLOAT:
            yield f"format {form}", "read_image2d_t", [image(TYPE.IMAGE2D, form, cl.mem_flags.READ_ONLY)]
    yield "image over a buffer", "read_image2d_t", [image(TYPE.IMAGE2D, FORMAT_OF_EACH_SIZE[-1], row_pitch=1024)]
    yield "image fence", "fenced", [image(TYPE.IMAGE2D, FORMAT_OF_EACH_SIZE[-1])]


def sampler_launches() -> Iterator[Launch]:
    texels = image(TYPE.IMAGE2D, FORMAT_OF_EACH_SIZE[-1])
    for is_normalized, addressing, filtering in itertools.product((False, True), ADDRESSING, ("NEAREST", "LINEAR")):
        if is_normalized or "REPEAT" not in addressing:
            modes = getattr(cl.addressing_mode, addressing), getattr(cl.filter_mode, filtering)
            sampler = cl.Sampler(context, is_normalized, *modes)
            yield f"sampler {addressing} {filtering} normalized={is_normalized}", "sample_image2d_t", [texels, sampler]
    blend = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.LINEAR)
    for kind, (name, _, _) in SAMPLED.items():
        yield f"sample {name}", f"sample_{name}", [image(kind, FORMAT_OF_EACH_SIZE[-1]), blend]


def main() -> None:
    queue = cl.CommandQueue(context)
    program = cl.Program(context, SOURCE).build("-cl-std=CL3.0", cache_dir=False)
    out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 1024)
    last: list[Launch] = [("scratch", "scratch", [])]  # Scratch stays with the context.
    for name, kernel, arguments in itertools.chain(buffer_launches(), image_launches(), sampler_launches(), last):
        getattr(program, kernel)(queue, (6, 3, 4), (3, 3, 2), out, *arguments)
        queue.finish()
        with open(os.environ["CRULLER_SIM_STATE_LOG"], "a") as log:
            print("launch", name, file=log)


main()
