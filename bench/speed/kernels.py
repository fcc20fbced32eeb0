"""The kernels of the benchmark, each with its cost under both drivers."""

import hashlib
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .measure import Cost, WorkloadError, read_costs
from .workloads import HARDWARE_THREADS, Workload

# A kernel counts if a launch has work for every hardware thread, at the narrowest SIMD width.
SMALLEST_LAUNCH = HARDWARE_THREADS * 8


@dataclass(frozen=True)
class Kernel:
    name: str  # WORKLOAD/KERNEL
    ours: Cost
    intels: Cost

    @property
    def program(self) -> str:
        return re.split("[-/]", self.name)[0]

    @property
    def group(self) -> str:
        """clpeak has each kernel in five vector widths. Together they count as one."""
        return re.sub(r"_v\d+", "", self.name) if self.program == "clpeak" else self.name

    @property
    def is_set_aside(self) -> bool:
        return int.from_bytes(hashlib.sha256(self.group.encode()).digest(), "big") % 3 == 0

    @property
    def label(self) -> str:
        return f"{self.name} †" if self.is_set_aside else self.name

    def ratio(self, count: str = "cycles") -> float:
        """Above 1 where Cruller needs fewer."""
        return self.intels.counts[count] / self.ours.counts[count]


def kernels_of(workload: Workload) -> list[Kernel]:
    ours, intels = read_costs(workload, "cruller"), read_costs(workload, "intel")
    if ours.keys() != intels.keys():
        raise WorkloadError(f"only one driver runs {', '.join(sorted(ours.keys() ^ intels.keys()))}")
    for name in ours:
        if ours[name].programs != intels[name].programs:
            raise WorkloadError(f"the drivers are given different source or options for {name}")
    return [
        Kernel(f"{workload.name}/{name}", ours[name], intels[name])
        for name in ours
        if name.startswith(workload.kernel_prefix) and intels[name].largest.work_items >= SMALLEST_LAUNCH
    ]


def by_group(kernels: Iterable[Kernel]) -> list[list[Kernel]]:
    groups = defaultdict(list)
    for kernel in kernels:
        groups[kernel.group].append(kernel)
    return list(groups.values())


def mean_ratio(kernels: Iterable[Kernel], count: str = "cycles") -> float:
    mean = statistics.geometric_mean
    return mean(mean(kernel.ratio(count) for kernel in group) for group in by_group(kernels))
