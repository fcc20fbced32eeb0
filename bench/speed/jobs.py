"""The jobs that the benchmark runs."""

from dataclasses import dataclass, field
from pathlib import Path

from .compare import Tolerance


@dataclass(frozen=True)
class Job:
    application: str  # Its host is hosts/APPLICATION.py, or that of HOSTS.
    case: str
    tolerance: Tolerance = field(default_factory=Tolerance)
    tunings: tuple[str, ...] = ("",)  # The job runs with each, and a driver's fastest counts.

    @property
    def first_kernel(self) -> str:
        return FIRST_KERNELS.get(self.application, "")

    @property
    def may_leave_gpu(self) -> bool:
        """It has code for the CPU too, and need not say when it takes that."""
        return self.application == "darktable"

    @property
    def name(self) -> str:
        return f"{self.application}-{self.case}"

    @property
    def host(self) -> str:
        return HOSTS.get(self.application, self.application)

    @property
    def is_third_party(self) -> bool:
        return self.application != "plain"


def plain(case: str) -> Job:
    # A fused multiply-add changes where a few orbits escape, and which rays graze a sphere.
    tolerance = Tolerance(outliers=0.01 if case == "divergent" else 0, levels=int(case == "byte_images"))
    return Job("plain", case, tolerance)


# A host cannot have the name of the module that it imports.
HOSTS = {"pyopencl": "algorithms", "openmm": "molecules", "leela-zero": "leela"}

# These set up once for hours of work, which a short job would overweigh. It counts from the first launch that matches.
FIRST_KERNELS = {"hashcat": "r_markov", "openvino": "(?!reorder_weights)"}

PHOTOGRAPH = Tolerance(2e-3, outliers=0.001)
FILTERS = ("avgblur", "colorkey", "convolution", "dilation", "nlmeans", "overlay", "sobel", "transpose", "unsharp")

JOBS = [
    *(Job("darktable", case, PHOTOGRAPH) for case in ("restore", "develop", "preview")),
    *(Job("ffmpeg", case, Tolerance(levels=1)) for case in FILTERS),
    Job("ffmpeg", "tonemap", Tolerance(levels=64)),  # Ten bits, at the top of sixteen.
    *(Job("clblast", case) for case in ("sgemm", "batched", "matrix_vector", "vector")),
    Job("clblast", "sgemm_tuned", tunings=("hd530", "hd620", "uhd620")),
    Job("clblast", "dgemm", Tolerance(1e-12)),
    Job("clblast", "hgemm", Tolerance(0.05)),
    *(Job("pyopencl", case) for case in ("arrays", "scan", "compact", "radix_sort", "bitonic_sort", "philox")),
    *(Job("hashcat", case) for case in ("md5", "pbkdf2", "bcrypt")),
    Job("leela-zero", "single", Tolerance(levels=1), tunings=("32x2", "64x4")),
    *(Job("vkfft", case) for case in ("1d", "2d", "3d")),
    Job("openmm", "implicit", Tolerance(2e-3)),
    Job("openvino", "mobilenet", Tolerance(1e-3)),
    Job("openvino", "yolo", Tolerance(0.05)),
    *(plain(path.stem) for path in sorted(Path(__file__).with_name("plain").glob("*.cl"))),
]
