"""Has OpenVINO's GPU plugin read a network's picture from a VA-API surface, and compares with its CPU plugin.

Usage: infer_surface.py LIBOPENVINO_C NETWORK
"""

import ctypes
import os
import sys
from ctypes import POINTER, Structure, byref, c_int, c_int64, c_size_t, c_uint8, c_uint16, c_uint32, c_void_p
from typing import Any

# It comes first, to load OpenVINO before numpy.
from infer import call, compile_model, elements, get  # isort: skip
import numpy as np
from numpy.typing import NDArray

libva = ctypes.CDLL("libva-drm.so.2")
libva.vaGetDisplayDRM.restype = c_void_p
VA_RT_FORMAT_YUV420 = 1
NV12_TWO_PLANES, BGR = 2, 6
U8_FROM_F32 = 12  # The numbers of the element types differ between versions, but not their distance.

TOLERANCE = 1e-3

Plane = NDArray[np.uint8]


class Shape(Structure):
    _fields_ = (("rank", c_int64), ("sizes", POINTER(c_int64)))


class Image(Structure):
    _fields_ = (
        ("id", c_uint32),
        ("format", c_uint32 * 12),
        ("buffer", c_uint32),
        ("size", c_uint16 * 2),
        ("byte_and_plane_counts", c_uint32 * 2),
        ("pitches", c_uint32 * 3),
        ("offsets", c_uint32 * 3),
        ("rest", c_uint32 * 7),
    )


def va(function: str, *arguments: Any) -> None:
    if status := getattr(libva, f"va{function}")(*arguments):
        sys.exit(f"va{function}: error {status}")


def upload(display: c_void_p, planes: list[Plane]) -> c_uint32:
    surface, image, mapped = c_uint32(), Image(), POINTER(c_uint8)()
    _, height, width, _ = planes[0].shape
    va("CreateSurfaces", display, VA_RT_FORMAT_YUV420, width, height, byref(surface), 1, None, 0)
    va("DeriveImage", display, surface, byref(image))
    va("MapBuffer", display, image.buffer, byref(mapped))
    for plane, pitch, offset in zip(planes, image.pitches, image.offsets, strict=False):
        for y, row in enumerate(plane[0]):
            ctypes.memmove(ctypes.addressof(mapped.contents) + offset + y * pitch, row.tobytes(), width)
    va("UnmapBuffer", display, image.buffer)
    va("DestroyImage", display, image.id)
    return surface


def taking_nv12(model: c_void_p, byte_type: int, in_surfaces: bool) -> c_void_p:
    processor = get("preprocess_prepostprocessor_create", model)
    picture = get("preprocess_prepostprocessor_get_input_info", processor)
    tensor = get("preprocess_input_info_get_tensor_info", picture)
    call("preprocess_input_tensor_info_set_element_type", tensor, byte_type)
    call(
        "preprocess_input_tensor_info_set_color_format_with_subname", tensor, NV12_TWO_PLANES, c_size_t(2), b"y", b"uv"
    )
    if in_surfaces:
        call("preprocess_input_tensor_info_set_memory_type", tensor, b"GPU_SURFACE")
    call("preprocess_preprocess_steps_convert_color", get("preprocess_input_info_get_preprocess_steps", picture), BGR)
    expected = get("preprocess_input_info_get_model_info", picture)
    call("preprocess_input_model_info_set_layout", expected, get("layout_create", b"NCHW"))
    return get("preprocess_prepostprocessor_build", processor)


def shape_of(plane: Plane) -> Shape:
    return Shape(plane.ndim, (c_int64 * plane.ndim)(*plane.shape))


def infer(compiled: c_void_p, tensors: list[c_void_p]) -> NDArray[np.float32]:
    request = get("compiled_model_create_infer_request", compiled)
    for index, tensor in enumerate(tensors):
        call("infer_request_set_input_tensor_by_index", request, c_size_t(index), tensor)
    call("infer_request_infer", request)
    return elements(get("infer_request_get_output_tensor", request))


def infer_on_cpu(core: c_void_p, model: c_void_p, byte_type: int, planes: list[Plane]) -> NDArray[np.float32]:
    tensors = [
        get("tensor_create_from_host_ptr", byte_type, shape_of(plane), c_void_p(plane.ctypes.data)) for plane in planes
    ]
    return infer(compile_model(core, model, "CPU", "f32"), tensors)


def infer_from_surface(core: c_void_p, model: c_void_p, byte_type: int, planes: list[Plane]) -> NDArray[np.float32]:
    display = c_void_p(libva.vaGetDisplayDRM(os.open("/dev/dri/renderD128", os.O_RDWR)))
    va("Initialize", display, byref(c_int()), byref(c_int()))
    surface = upload(display, planes)

    context, compiled = c_void_p(), c_void_p()
    call(
        "core_create_context",
        core,
        b"GPU",
        c_size_t(4),
        byref(context),
        b"CONTEXT_TYPE",
        b"VA_SHARED",
        b"VA_DEVICE",
        display,
    )
    precision = b"INFERENCE_PRECISION_HINT", b"f32"
    call("core_compile_model_with_context", core, model, context, c_size_t(2), byref(compiled), *precision)
    tensors = [c_void_p(), c_void_p()]
    for index, plane in enumerate(planes):
        origin = (
            b"SHARED_MEM_TYPE",
            b"VA_SURFACE",
            b"DEV_OBJECT_HANDLE",
            b"%d" % surface.value,
            b"VA_PLANE",
            b"%d" % index,
        )
        call(
            "remote_context_create_tensor",
            context,
            byte_type,
            shape_of(plane),
            c_size_t(6),
            byref(tensors[index]),
            *origin,
        )
    return infer(compiled, tensors)


def main(network: str) -> None:
    core = get("core_create")
    models = [get("core_read_model", core, network.encode(), None) for _ in range(2)]
    port, shape, real_type = get("model_const_input", models[0]), Shape(), c_int()
    call("const_port_get_shape", port, byref(shape))
    call("port_get_element_type", port, byref(real_type))
    byte_type = real_type.value + U8_FROM_F32
    height, width = shape.sizes[2:4]
    random = np.random.default_rng(3)
    sizes = (1, height, width, 1), (1, height // 2, width // 2, 2)
    planes = [random.integers(16, 236, size, np.uint8) for size in sizes]

    ours = infer_from_surface(core, taking_nv12(models[0], byte_type, in_surfaces=True), byte_type, planes)
    expected = infer_on_cpu(core, taking_nv12(models[1], byte_type, in_surfaces=False), byte_type, planes)
    error = np.abs(ours - expected).max() / np.abs(expected).max()
    print(f"{ours.size} results differ by at most {error:.1e} of the largest; {TOLERANCE:.0e} is allowed")
    sys.exit(0 if error <= TOLERANCE else 1)


main(sys.argv[2])
