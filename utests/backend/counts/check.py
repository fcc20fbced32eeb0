"""Holds the code of a fixed set of kernels against its recorded counts, on each kind of chip.

A count that gets better fails too, so that the record cannot fall behind and hide a later loss.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
RECORD = HERE / "recorded.csv"
SOURCES = [HERE / "kernels.cl", *sorted((HERE.parents[2] / "kernels").glob("*.cl"))]
CHIPS = ["bdw", "skl", "glk", "icl"]
TOLERANCE = 0.02


class Counts(NamedTuple):
    width: int
    instructions: int
    messages: int
    spills: int
    fills: int


Table = dict[tuple[str, str], Counts]


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def measure(cruller: Path, chip: str, source: Path) -> Iterator[tuple[str, Counts]]:
    with tempfile.NamedTemporaryFile() as binary:
        stats = output_of(cruller, "compile", "-d", chip, "-cl-std=CL3.0", "--stats=json", "-o", binary.name, source)
        listings = output_of(cruller, "disasm", binary.name).split("// kernel ")[1:]
    for row, listing in zip(json.loads(stats), listings, strict=True):
        messages = len(re.findall(r"\bsends? \(", listing))
        yield row["kernel"], Counts(row["width"], row["instructions"], messages, row["spills"], row["fills"])


def read_record() -> Table:
    with RECORD.open(newline="") as file:
        _, *rows = csv.reader(file)
    return {(kernel, chip): Counts(*map(int, counts)) for kernel, chip, *counts in rows}


def write_record(table: Table) -> None:
    with RECORD.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["kernel", "chip", *Counts._fields])
        writer.writerows([*key, *counts] for key, counts in sorted(table.items()))


def differences(recorded: Table, measured: Table) -> Iterator[str]:
    for key in sorted(recorded.keys() | measured.keys()):
        name = " on ".join(key)
        if key not in recorded or key not in measured:
            yield f"{name}: {'gone' if key in recorded else 'not recorded'}"
            continue
        for field, old, new in zip(Counts._fields, recorded[key], measured[key], strict=True):
            if abs(new - old) > TOLERANCE * old:
                yield f"{name}: {field} {old} -> {new}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cruller", type=Path, help="the command to test")
    parser.add_argument("--record", action="store_true", help=f"write {RECORD.name} anew")
    arguments = parser.parse_args()

    measured = {
        (kernel, chip): counts
        for chip in CHIPS
        for source in SOURCES
        for kernel, counts in measure(arguments.cruller, chip, source)
    }
    changes = list(differences(read_record(), measured))
    for change in changes:
        print(change)
    if arguments.record:
        write_record(measured)
    elif changes:
        sys.exit("If these changes are meant, record them: cmake --build build --target record-counts")


if __name__ == "__main__":
    main()
