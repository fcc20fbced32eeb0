"""Runs an ONNX network on OpenVINO's GPU plugin and on its CPU plugin, through the C API, and compares the results.

Usage: infer.py LIBOPENVINO_C NETWORK f32|f16 [--compile-only]
"""

import ctypes
import sys
import time
from ctypes import byref, c_char_p, c_size_t, c_void_p
from typing import Any

# Before numpy, which may load the system's older C++ library.
openvino = ctypes.CDLL(sys.argv[1])
openvino.ov_get_last_err_msg.restype = c_char_p

import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

# Of the largest result. A quantised activation that rounds the other way is off by a whole step.
TOLERANCES = {"f32": 1e-4, "f16": 2e-2}
QUANTISED_TOLERANCE = 4e-2


def call(function: str, *arguments: Any) -> None:
    if getattr(openvino, f"ov_{function}")(*arguments):
        sys.exit(f"{function}: {openvino.ov_get_last_err_msg().decode()}")


def get(function: str, *arguments: Any) -> c_void_p:
    result = c_void_p()
    call(function, *arguments, byref(result))
    return result


def elements(tensor: c_void_p) -> NDArray[np.float32]:
    count = c_size_t()
    call("tensor_get_size", tensor, byref(count))
    data = ctypes.cast(get("tensor_data", tensor), ctypes.POINTER(ctypes.c_float))
    return np.ctypeslib.as_array(data, (count.value,))


def compile_model(core: c_void_p, model: c_void_p, device: str, precision: str) -> c_void_p:
    name = ctypes.string_at(get("core_get_property", core, device.encode(), b"FULL_DEVICE_NAME")).decode()
    settings = b"INFERENCE_PRECISION_HINT", precision.encode()
    compiled = c_void_p()
    wall, cpu = time.perf_counter(), time.process_time()
    call("core_compile_model", core, model, device.encode(), c_size_t(len(settings)), byref(compiled), *settings)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{device} compile_model: {wall:.3f} s wall, {cpu:.3f} s CPU, for {name}")
    return compiled


def infer(compiled: c_void_p) -> NDArray[np.float32]:
    request = get("compiled_model_create_infer_request", compiled)
    inputs = elements(get("infer_request_get_input_tensor", request))
    inputs[:] = np.random.default_rng(2).uniform(-1, 1, inputs.size)
    call("infer_request_infer", request)
    return elements(get("infer_request_get_output_tensor", request))


def main(network: str, precision: str, *options: str) -> None:
    core = get("core_create")
    model = get("core_read_model", core, network.encode(), None)
    compiled = compile_model(core, model, "GPU", precision)
    if "--compile-only" in options:
        return
    ours = infer(compiled)
    expected = infer(compile_model(core, model, "CPU", "f32"))
    if np.unique(expected).size < 32:
        sys.exit("the results are nearly constant")
    error = np.abs(ours - expected).max() / np.abs(expected).max()
    tolerance = QUANTISED_TOLERANCE if "quantised" in network else TOLERANCES[precision]
    print(f"{ours.size} results differ by at most {error:.1e} of the largest; {tolerance:.0e} is allowed")
    sys.exit(0 if error <= tolerance else 1)


if __name__ == "__main__":
    main(*sys.argv[2:])
