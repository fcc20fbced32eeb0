"""A job's runs under all drivers, with their results compared."""

import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from .compare import differences
from .jobs import Job
from .measure import JobError, Run, run_cruller, run_peer, total

LEAST_SHARE = 0.02


@dataclass(frozen=True)
class Outcome:
    job: Job
    intels: Run
    first: Run
    warm: Run | None
    unplanned: Run | None
    rusticls: Run | None

    @property
    def ours(self) -> Run:
        return self.warm or self.first

    @property
    def by_kernel(self) -> Run:
        """Without planning, each kernel has a time of its own."""
        return self.unplanned or self.first

    def ratio(self, count: str = "nanoseconds") -> float:
        """Above 1 where Cruller needs less."""
        return self.intels.total(count) / self.ours.total(count)

    def chief_kernels(self) -> list[str]:
        """Those that take a noticeable share of the job under either driver, longest first."""
        return list(
            dict.fromkeys(
                name
                for run in (self.by_kernel, self.intels)
                for name in sorted(run.kernels, key=lambda name: -total(run.kernels[name]))
                if total(run.kernels[name]) > LEAST_SHARE * run.total()
            )
        )


def fastest(job: Job, runs: list[Run], reference: Run) -> Run:
    """A wrong result has no speed."""
    for run in runs:
        if problems := differences(run.folder / "results", reference.folder / "results", "", job.tolerance):
            raise JobError(f"in {run.folder}: {'; '.join(problems)}")
        if job.may_leave_gpu and (missing := reference.programs.keys() - run.programs.keys()):
            raise JobError(f"in {run.folder}: it never launches {', '.join(sorted(missing))}")
    return min(runs, key=Run.total)


def run_rusticl(job: Job, reference: Run) -> Run | None:
    try:
        return fastest(job, [run_peer(job, tuning, "rusticl") for tuning in job.tunings], reference)
    except JobError:
        return None


def run_job(job: Job, is_once: bool, with_rusticl: bool) -> Outcome:
    intels = [run_peer(job, tuning, "intel") for tuning in job.tunings]
    reference = intels[0]

    def run_ours(kind: str, with_profile: bool) -> Run:
        return fastest(job, [run_cruller(job, tuning, kind, with_profile) for tuning in job.tunings], reference)

    return Outcome(
        job,
        intels=fastest(job, intels, reference),
        first=run_ours("first", with_profile=is_once),
        warm=None if is_once else run_ours("warm", with_profile=False),
        unplanned=None if is_once else run_ours("unplanned", with_profile=True),
        rusticls=run_rusticl(job, reference) if with_rusticl else None,
    )


def by_application(outcomes: list[Outcome]) -> dict[str, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.job.application].append(outcome)
    return groups


def mean(outcomes: list[Outcome], ratio: Callable[[Outcome], float]) -> float:
    """Each application weighs the same, however many jobs it has."""
    groups = by_application(outcomes).values()
    return statistics.geometric_mean(statistics.geometric_mean(map(ratio, group)) for group in groups)
