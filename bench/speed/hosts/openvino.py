"""Compiles a network of random weights with OpenVINO's GPU plugin, and infers once."""

import runpy
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[3]
HELPERS = SOURCE / "utests" / "applications"
FIND_LIBRARY = "source scripts/lib/openvino.sh && openvino_library 2024.6"
PRECISIONS = {"mobilenet": "f32", "yolo": "f16"}


def main(network: str) -> None:
    subprocess.run([sys.executable, HELPERS / "make_network.py", network, "network.onnx"], check=True)
    sys.argv[1] = subprocess.check_output(["bash", "-c", FIND_LIBRARY], cwd=SOURCE, text=True).strip()
    api = runpy.run_path(str(HELPERS / "infer.py"))
    core = api["get"]("core_create")
    model = api["get"]("core_read_model", core, b"network.onnx", None)
    api["infer"](api["compile_model"](core, model, "GPU", PRECISIONS[network])).tofile("results/output.f4")


main(sys.argv[1])
