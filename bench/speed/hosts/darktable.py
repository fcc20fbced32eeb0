"""Makes a raw photograph and a history for it, and exports them with darktable-cli."""

import re
import struct
import subprocess
import sys
from pathlib import Path

from .common import context

MAKE_RAW = Path(__file__).parents[3] / "utests" / "applications" / "make_raw.py"


def module(name: str, version: int, *parameters: float) -> str:
    """The parameters are the members of the module's structure in darktable 4.2: each an int or a float."""
    packed = b"".join(struct.pack("<i" if isinstance(value, int) else "<f", value) for value in parameters)
    return (
        f'darktable:operation="{name}" darktable:enabled="1" darktable:modversion="{version}" '
        f'darktable:params="{packed.hex()}" darktable:multi_name="" darktable:multi_priority="0"'
    )


def denoise(search_radius: float) -> str:
    """By non-local means, with a noise profile. The curves are for the other method."""
    noise = [1e-4] * 3 + [1e-7] * 3
    curves = [band / 6 for _ in range(6) for band in range(7)] + [0.5] * 42
    return module(
        "denoiseprofile", 11, 1.0, search_radius, 1.0, 1.0, 0.0, 0.0, 0.1, 1.0, *noise, 0, *curves, 1, 1, 1, 1
    )


STRIP, PREVIEW = ("6000", "48"), ("720", "450")

# Each case's size, and the modules that join those which darktable applies to every raw file.
CASES = {
    "develop": (
        STRIP,
        [
            module("sharpen", 1, 2.0, 0.5, 0.5),
            module("bilat", 3, 1, 0.5, 0.5, 0.25, 0.5),  # Local contrast, by the local Laplacian filter.
            module("velvia", 2, 25.0, 1.0),
            module("vignette", 4, 80.0, 50.0, -0.5, -0.5, 0.0, 0.0, 0, 1.0, 1.0, 0, 1),
        ],
    ),
    "restore": (
        STRIP,
        [
            denoise(search_radius=2.0),
            module("diffuse", 2, 1, 0.0, 4, 1.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, -0.25, 0.125, -0.5, 0.25, 0),
        ],
    ),
    # These have a work-item for each row, so a strip would leave the GPU idle.
    "preview": (
        PREVIEW,
        [
            module("lowpass", 4, 0, 4.0, 0.9, 0.0, 1.0, 1, 1),  # By the bilateral filter.
            module("shadhi", 5, 0, 20.0, 50.0, 0.0, -50.0, 0.0, 50.0, 100.0, 50.0, 127, 1e-6, 0),  # By a Gaussian.
        ],
    ),
}

DEVICE_KEY = re.sub("[^a-z0-9]", "", context.devices[0].name.lower())
SETTINGS = {
    "opencl": "TRUE",
    # The defaults for a device, with a benchmark's result in the ninth place: without one it runs that first.
    f"cldevice_v4_{DEVICE_KEY}": "0 250 0 16 16 128 0 0 0.1 0.0",
    "opencl_checksum": "OFF",
    "opencl_scheduling_profile": "very fast GPU",
    "plugins/darkroom/workflow": "scene-referred",
    "plugins/darkroom/chromatic-adaptation": "modern",
}


def write_sidecar(path: Path, history: list[str]) -> None:
    steps = "\n".join(f'<rdf:li darktable:num="{i}" {step}/>' for i, step in enumerate(history))
    path.write_text(f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
 darktable:auto_presets_applied="0" darktable:history_end="{len(history)}" darktable:iop_order_version="2">
<darktable:history><rdf:Seq>{steps}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>""")


def main(case: str) -> None:
    size, history = CASES[case]
    subprocess.run([sys.executable, MAKE_RAW, "photo.dng", *size], check=True)
    write_sidecar(Path("photo.xmp"), history)
    command = ["darktable-cli", "photo.dng", "photo.xmp", "results/photo.pfm", "--core", "-d", "opencl"]
    command += ["--configdir", "config"]
    for name, value in SETTINGS.items():
        command += ["--conf", f"{name}={value}"]
    log = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(log)
    # darktable falls back to the CPU when a kernel fails.
    if complaint := re.search(r"(?i).*(opencl_pixelpipe|back to cpu).*", log):
        sys.exit(f"darktable left the GPU: {complaint[0]}")


main(sys.argv[1])
