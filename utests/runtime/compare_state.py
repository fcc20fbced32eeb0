"""Compares the commands and state that each launch sees under our driver and under Intel's.

Usage: compare_state.py CRULLER CHIP...
Every bit must be the same, but for addresses and the rows of DIFFERENCES.
"""

import itertools
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

State = dict[str, list[int]]
ALL = 0xFFFFFFFF

# The bits of each dword that say where things lie, or how many surfaces and payload registers the compiler chose.
PLACES = {
    "STATE_BASE_ADDRESS": {
        **dict.fromkeys((1, 4, 6, 8, 10, 16), 0xFFFFF000),
        **dict.fromkeys((2, 5, 7, 9, 11, 17, 18), ALL),
    },
    "MEDIA_VFE_STATE": {1: 0xFFFFFC00, 2: 0xFFFF},
    "MEDIA_INTERFACE_DESCRIPTOR_LOAD": {3: ALL},
    "GPGPU_WALKER": {2: ALL, 3: ALL},
    "interface": {0: ALL, 3: 0xFFFFFFE0, 4: 0xFFFF, 7: 0xFF},
    "buffer": {8: ALL, 9: ALL},
    "null surface": {8: ALL, 9: ALL},
    "image": {8: ALL, 9: ALL},
    "sampler": {2: 0xFFFFC0},
}
COMMANDS = (
    "PIPELINE_SELECT",
    "STATE_BASE_ADDRESS",
    "MEDIA_VFE_STATE",
    "MEDIA_STATE_FLUSH",
    "MEDIA_INTERFACE_DESCRIPTOR_LOAD",
    "GPGPU_WALKER",
)


class Difference(NamedTuple):
    """Where ours may differ. The first three are regular expressions."""

    chips: str
    launches: str
    state: str
    dword: int
    bits: int


CORE = "bdw|skl|kbl|cfl"
GEN9 = "skl|kbl|cfl|bxt|glk"
ATOM = "bxt|glk"
SURFACES = "buffer|image|null surface"
DIFFERENCES = (
    # The cache policy: i915 defines entries only up to 2. As Mesa.
    Difference(CORE, ".*", "STATE_BASE_ADDRESS", 3, 0x20000),
    Difference(CORE, ".*", "STATE_BASE_ADDRESS", 10, 0x30),
    Difference(CORE, ".*", SURFACES, 1, 0x3000000),
    # Coherency: i915 forces the GPU's. As Mesa.
    Difference(".*", ".*", "buffer|null surface", 5, 0x4000),
    # No preemption within threads, which needs a system routine. As Intel's with ForcePreemptionMode.
    Difference(GEN9, ".*", "register 0x2580", 0, 0x6),
    # L3: a larger cache, as Intel's on skl; on bxt a smaller one, as on glk, since the HD 500 has too few ways.
    Difference("kbl|cfl|bxt", ".*", "register 0x7034", 0, 0xE0000061),
    # The barrier mode: workaround 0862. As Mesa.
    Difference("glk", ".*", "register 0x731c", 0, 0x800000),
    Difference("bdw", "scratch", "MEDIA_VFE_STATE", 1, 0xFF),  # Intel's private array is in a buffer.
    Difference("bdw", "scratch", "buffer", 2, ALL),  # Ours is behind a surface of the scratch's size.
    Difference("bdw", "scratch", "buffer", 3, 0xFFE00000),
    # A null surface's size, which is ignored. As Mesa.
    Difference(".*", ".*", "null surface", 2, ALL),
    Difference(".*", ".*", "null surface", 3, 0xFFE00000),
    # A missing alpha is selected as one, or the border's would leak in. As Mesa.
    Difference("bdw", ".*", "image", 7, 0x60000),
    # Green and blue of a depth image, which are undefined. As Intel's for CL_R.
    Difference(".*", "format .*0x10bd.*", "image", 7, 0x1700000),
    # Intel's reads it as a 2D array. Our one state serves every kernel, and is Intel's with a sampler.
    Difference(".*", "read image3d_t.*", "image", 0, 0x70000000),
    # Linear, since tiles cannot lie in snooped memory. As Intel's with CL_MEM_FORCE_LINEAR_STORAGE_INTEL.
    Difference(ATOM, ".*", "image", 0, 0x3000),
    Difference(ATOM, ".*", "image", 3, 0x3FFFF),
    Difference(ATOM, ".*image3d_t.*", "image", 1, 0x7FFF),
    # Any multiple of a texel will do for the pitch. As Intel's at other widths.
    Difference("bdw", ".*image1d_.*", "image", 3, 0x3FFFF),
    # Mipmaps and cube maps are off, as unnormalized coordinates require. As Mesa and Beignet.
    Difference(".*", ".*", "sampler", 0, 0x100000),
    Difference(".*", ".*", "sampler", 1, 0xE0001),
    Difference(".*", ".*", "sampler", 3, 0x1800),
    # CL_ADDRESS_NONE clamps to the edge, as Intel's does for a sampler that the kernel declares.
    Difference(".*", "sampler NONE.*", "sampler", 3, 0x1B6),
)


def record(cruller: str, chip: str, options: list[str]) -> list[str]:
    launches = Path(__file__).with_name("state_launches.py")
    with tempfile.NamedTemporaryFile("r") as log:
        command = [cruller, "sim", "-d", chip, *options, "--", sys.executable, str(launches)]
        subprocess.run(command, env={**os.environ, "CRULLER_SIM_STATE_LOG": log.name}, check=True)
        return log.readlines()


def surface_name(dwords: list[int]) -> str:
    if dwords[0] >> 29 == 7:
        return "null surface"
    return "buffer" if dwords[0] >> 18 & 0x1FF == 0x1FF else "image"


def launches_in(log: list[str]) -> dict[str, State]:
    """What the context held at each launch's walker, and what its threads used."""
    launches: dict[str, State] = {}
    context: State = {}
    used: State = {}
    at_walker: State = {}
    for line in log:
        name, _, rest = line.rstrip().partition(" ")
        if name == "launch":
            launches[rest] = at_walker
            continue
        dwords = [int(word, 16) for word in rest.split()]
        if name == "register":
            context[f"register {dwords[0]:#x}"] = dwords[1:]
        elif name in COMMANDS:
            context[name] = dwords
        elif name == "interface":
            used = {name: dwords}
        elif name in ("surface", "sampler", "border"):
            used[surface_name(dwords) if name == "surface" else name] = dwords
        if name == "GPGPU_WALKER":
            at_walker = context | used
    return launches


def free_bits(chip: str, launch: str, state: str, dword: int) -> int:
    bits = PLACES.get(state, {}).get(dword, 0)
    for row in DIFFERENCES:
        patterns = (row.chips, row.launches, row.state)
        if row.dword == dword and all(map(re.fullmatch, patterns, (chip, launch, state))):
            bits |= row.bits
    return bits


def unaccounted(chip: str, launch: str, ours: State, intels: State) -> Iterator[str]:
    """What one side never set counts as zeros."""
    for state in sorted(ours.keys() | intels.keys()):
        pairs = itertools.zip_longest(ours.get(state, []), intels.get(state, []), fillvalue=0)
        for dword, (our, intel) in enumerate(pairs):
            if (our ^ intel) & ~free_bits(chip, launch, state, dword):
                yield f"{chip}, {launch}: dword {dword} of {state} is {our:#x}, and Intel's is {intel:#x}"


def agrees(cruller: str, chip: str) -> bool:
    ours = launches_in(record(cruller, chip, []))
    intels = launches_in(record(cruller, chip, ["--icd", "intel.icd"]))
    complaints = [line for name in intels for line in unaccounted(chip, name, ours[name], intels[name])]
    if not intels or not all("buffer" in state for state in intels.values()):
        complaints.append(f"{chip}: the simulator's log lacks launches or their surfaces")
    print(*complaints, f"{chip}: {len(intels)} launches, {len(complaints)} differences unaccounted for", sep="\n")
    return not complaints


if __name__ == "__main__":
    verdicts = [agrees(sys.argv[1], chip) for chip in sys.argv[2:]]
    sys.exit(not all(verdicts))
