"""Makes a small raw photograph and a history for it, and exports them with darktable-cli."""

import os
import struct
import subprocess
import sys
from pathlib import Path

MAKE_RAW = Path(__file__).parents[3] / "utests" / "applications" / "make_raw.py"


def module(name: str, version: int, *parameters: float) -> str:
    """The parameters are the members of the module's structure in darktable 4.2: each an int or a float."""
    packed = b"".join(struct.pack("<i" if isinstance(value, int) else "<f", value) for value in parameters)
    return (
        f'darktable:operation="{name}" darktable:enabled="1" darktable:modversion="{version}" '
        f'darktable:params="{packed.hex()}" darktable:multi_name="" darktable:multi_priority="0"'
    )


# These join the modules that darktable applies to every raw file.
HISTORY = [
    module("sharpen", 1, 2.0, 0.5, 0.5),
    module("nlmeans", 2, 2.0, 50.0, 0.5, 1.0),
    module("bilat", 3, 1, 0.5, 0.5, 0.25, 0.5),  # Local contrast, by the local Laplacian filter.
    module("lowpass", 4, 0, 4.0, 0.9, 0.0, 1.0, 1, 1),  # By the bilateral filter.
    module("shadhi", 5, 0, 20.0, 50.0, 0.0, -50.0, 0.0, 50.0, 100.0, 50.0, 127, 1e-6, 0),  # By a Gaussian.
    module("diffuse", 2, 1, 0.0, 4, 1.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, -0.25, 0.125, -0.5, 0.25, 0),
    module("velvia", 2, 25.0, 1.0),
    module("vignette", 4, 80.0, 50.0, -0.5, -0.5, 0.0, 0.0, 0, 1.0, 1.0, 0, 1),
]

SETTINGS = {
    "opencl": "TRUE",
    # The defaults for a device, with a benchmark's result in the ninth place: without one it runs that first.
    "cldevice_v4_intelrhdgraphics530": "0 250 0 16 16 128 0 0 0.1 0.0",
    "opencl_checksum": "OFF",
    "opencl_scheduling_profile": "very fast GPU",
    "plugins/darkroom/workflow": "scene-referred",
    "plugins/darkroom/chromatic-adaptation": "modern",
}


def write_sidecar(path: Path) -> None:
    steps = "\n".join(f'<rdf:li darktable:num="{i}" {step}/>' for i, step in enumerate(HISTORY))
    path.write_text(f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
 darktable:auto_presets_applied="0" darktable:history_end="{len(HISTORY)}" darktable:iop_order_version="2">
<darktable:history><rdf:Seq>{steps}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>""")


def main() -> None:
    subprocess.run([sys.executable, MAKE_RAW, "photo.dng"], check=True)
    write_sidecar(Path("photo.xmp"))
    command = ["darktable-cli", "photo.dng", "photo.xmp", "results/photo.pfm", "--core", "-d", "opencl"]
    command += ["--configdir", "config", "--cachedir", "cache"]
    for name, value in SETTINGS.items():
        command += ["--conf", f"{name}={value}"]
    os.execvp(command[0], command)


main()
