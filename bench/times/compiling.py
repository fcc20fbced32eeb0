"""`cruller compile` beside Intel's `ocloc`, on real programs."""

import re
import sys
from pathlib import Path

from speed.measure import BUILD
from speed.report import table

from .common import CRULLER, Cost, Outcome, Ratio, choose, cost_of, figure, least, mean, new_folder, run

DARKTABLE = Path("/usr/share/darktable/kernels")
HASHCAT = Path("/usr/share/hashcat/OpenCL")

# As darktable 4.2 and hashcat 6.2 build for an Intel GPU.
DARKTABLE_OPTIONS = f"-w -cl-fast-relaxed-math -DINTEL=1 -I{DARKTABLE}"
HASHCAT_OPTIONS = (
    f"-w -DKERNEL_STATIC -DINCLUDE_PATH={HASHCAT} -DXM2S(x)=#x -DM2S(x)=XM2S(x) -DVENDOR_ID=8 -DDEVICE_TYPE=4"
    " -DLOCAL_MEM_TYPE=1 -DVECT_SIZE=1 -DKERN_TYPE=1400 -DATTACK_EXEC=11 -DATTACK_KERN=3 -DATTACK_MODE=3"
    " -DDGST_R0=3 -DDGST_R1=7 -DDGST_R2=2 -DDGST_R3=6 -DDGST_ELEM=8"
)

OTHERS = {"gemm": "Compile CLBlast's GEMM", "hashcat": "Compile hashcat's SHA-256"}


def capture_gemm(folder: Path) -> tuple[Path, str]:
    """CLBlast puts its source together as it runs, so an OpenCL layer saves it from a real call."""
    layer = BUILD / "lib" / "libspeed-layer.so"
    run([CRULLER, "sim", "--", sys.executable, "-m", "speed.hosts.clblast", "sgemm"], folder, OPENCL_LAYERS=str(layer))
    name = re.findall(r"(?m)^Xgemm\s+(\S+)", (folder / "launches.tsv").read_text())[0]
    return folder / f"{name}.cl", (folder / f"{name}.options").read_text()


def program(name: str, folder: Path) -> tuple[Path, str]:
    if name == "gemm":
        return capture_gemm(folder)
    if name == "hashcat":
        return HASHCAT / "m01400_a3-optimized.cl", HASHCAT_OPTIONS
    return DARKTABLE / f"{name}.cl", DARKTABLE_OPTIONS


def compare(name: str, runs: int) -> tuple[Cost, Cost]:
    folder = new_folder(f"compiling/{name}")
    source, options = program(name, folder)
    return (
        cost_of([CRULLER, "compile", "-d", "skl", *options.split(), "-o", "cruller.bin", source], folder, runs),
        cost_of(["ocloc", "compile", "-q", "-device", "skl", "-options", options, "-file", source], folder, runs),
    )


def measure(patterns: list[str], runs: int) -> Outcome:
    darktables = re.findall(r"(?m)^(\w+)\.cl\s", (DARKTABLE / "programs.conf").read_text())
    costs = {name: compare(name, runs) for name in choose([*darktables, *OTHERS], patterns)}
    gains = {name: Cost(*(b / a for a, b in zip(*pair, strict=True))) for name, pair in costs.items()}
    rows = [
        [
            name,
            figure(gains[name].wall_ms),
            figure(gains[name].cpu_ms),
            *(f"{figure(a)} / {figure(b)}" for a, b in zip(*pair, strict=True)),
        ]
        for name, pair in costs.items()
    ]
    walls = {name: gains[name].wall_ms for name in gains if name in darktables}
    return Outcome(
        table(["Program", "Gain", "In CPU time", "Wall time, ms", "CPU time, ms", "Memory, MiB"], rows),
        [
            *mean(f"Compile {len(walls)} programs of darktable: the mean", walls),
            *least("The same: the least gain", walls),
            *least("The same: the least gain in memory", {name: gains[name].mebibytes for name in walls}),
            *(Ratio(what, gains[name].wall_ms) for name, what in OTHERS.items() if name in gains),
        ],
    )
