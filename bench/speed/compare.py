"""Compares what a program computed under the two drivers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-4  # For reals: of the value's magnitude plus the mean magnitude.
    levels: int = 0  # For 8-bit and 16-bit samples. Wider integers must be equal.
    outliers: float = 0  # The share of values that may differ by more.


def load(path: Path) -> Array:
    match path.suffix:
        case ".npy":
            return np.ravel(np.load(path))
        case ".pfm":
            return np.frombuffer(path.read_bytes().split(b"\n", 3)[3], "<f4")
        case ".bin":
            return np.fromfile(path, np.uint32)
        case _:
            return np.fromfile(path, path.suffix[1:])


def agreeing(ours: Array, intels: Array, tolerance: Tolerance) -> Array:
    if intels.dtype.kind == "f":
        scale = float(np.abs(intels[np.isfinite(intels)]).mean(dtype=np.float64))
        return np.isclose(ours, intels, tolerance.relative, tolerance.relative * scale, equal_nan=True)
    if intels.itemsize <= 2:
        return np.isclose(ours, intels, 0, tolerance.levels)
    return np.asarray(ours == intels)


def differences(our_folder: Path, intels_folder: Path, prefix: str, tolerance: Tolerance) -> list[str]:
    """One line for each result that differs, of those whose names start with the prefix."""
    names = sorted(path.name for path in intels_folder.glob(f"{prefix}*"))
    if not names or names != sorted(path.name for path in our_folder.glob(f"{prefix}*")):
        return [f"{our_folder} and {intels_folder} do not hold the same results"]
    found = []
    for name in names:
        ours, intels = load(our_folder / name), load(intels_folder / name)
        if ours.size != intels.size:
            found.append(f"{name} has {ours.size} values, and Intel's has {intels.size}")
            continue
        wrong = np.flatnonzero(~agreeing(ours, intels, tolerance))
        if wrong.size > tolerance.outliers * ours.size:
            i = wrong[0]
            found.append(f"{name}: {wrong.size} of {ours.size} values differ; [{i}] is {ours[i]}, Intel's {intels[i]}")
    return found
