"""Has Leela Zero evaluate a position with a network of random weights."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from .common import Array, context, random, save

FILTERS, BLOCKS = 192, 2
INPUT_PLANES, POINTS, VALUE_UNITS = 18, 19 * 19, 256
WINOGRAD_TILES, WINOGRAD_TILE = 25, 36
KERNELS = {"single": "XgemmBatched", "half": "XgemmBatchedHalf"}
MOVES = "play b q16\nplay w d4\nplay b c16\nheatmap\nquit\n"


def dense(inputs: int, outputs: int) -> list[Array]:
    return [random.normal(0, (2 / inputs) ** 0.5, inputs * outputs), np.zeros(outputs)]


def convolution(inputs: int, outputs: int, size: int = 3) -> list[Array]:
    """With the means and variances of its normalisation."""
    return [*dense(inputs * size * size, outputs), np.zeros(outputs), np.ones(outputs)]


def write_network(path: Path) -> None:
    rows = convolution(INPUT_PLANES, FILTERS) + 2 * BLOCKS * convolution(FILTERS, FILTERS)
    rows += convolution(FILTERS, 2, 1) + dense(2 * POINTS, POINTS + 1)
    rows += convolution(FILTERS, 1, 1) + dense(POINTS, VALUE_UNITS) + dense(VALUE_UNITS, 1)
    path.write_text("1\n" + "".join(" ".join(map(str, row.round(3).tolist())) + "\n" for row in rows))


def write_tuning(path: Path, precision: str, tuning: str) -> None:
    """One of the 290 candidates of Leela's tuner, which would take hours to simulate."""
    rows, width = tuning.split("x")
    options = f" -DKWG=16 -DKWI=2 -DMDIMA=8 -DMDIMC=8 -DMWG={rows} -DNDIMB=8 -DNDIMC=8 -DNWG=32 -DSA=1 -DSB=1"
    options += f" -DSTRM=0 -DSTRN=0 -DTCE=0 -DVWM={width} -DVWN={width}"
    device = context.devices[0]
    name = f"OpenCL: {device.vendor} {device.name} @ {device.max_clock_frequency}MHz"
    path.parent.mkdir(parents=True)
    path.write_text(f"1;{KERNELS[precision]};{FILTERS};{WINOGRAD_TILES};{FILTERS};{WINOGRAD_TILE};{options};{name}\n")


def main(precision: str, tuning: str) -> None:
    write_network(Path("network"))
    write_tuning(Path(".local/share/leela-zero/leelaz_opencl_tuning"), precision, tuning)
    command = ["/usr/games/leelaz", "--gtp", "--weights=network", "--threads=1", "--batchsize=1", "--seed=1"]
    command += ["--noponder", f"--precision={precision}"]
    os.environ["HOME"] = os.getcwd()
    log = subprocess.run(command, input=MOVES, stderr=subprocess.PIPE, text=True).stderr
    print(log)
    policy = " ".join(re.findall(r"(?m)^(?: *\d+ ){19}$", log)).split()
    winrate = re.findall(r"winrate: (\S+)", log)
    if len(policy) != POINTS:
        sys.exit("Leela Zero printed no heat map")
    save("thousandths", np.array([*map(int, policy), 1000 * float(winrate[0])], np.uint16))


main(*sys.argv[1:])
