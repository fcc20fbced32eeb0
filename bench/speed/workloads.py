"""The programs that the benchmark runs."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

from .compare import Tolerance


@dataclass(frozen=True)
class Workload:
    name: str
    command: list[str]
    tolerance: Tolerance = field(default_factory=Tolerance)
    environment: dict[str, str] = field(default_factory=dict)
    kernel_prefix: str = ""  # Kernels and results with other names are ignored.


def host(program: str, *arguments: str) -> list[str]:
    return [sys.executable, "-m", f"{__package__}.hosts.{program}", *arguments]


def plain(name: str) -> Workload:
    # A fused multiply-add changes where a few orbits escape, and which rays graze a sphere.
    tolerance = Tolerance(outliers=0.01 if name == "divergent" else 0, levels=int(name == "byte_images"))
    return Workload(f"plain-{name}", host("plain", name), tolerance)


def clblast(name: str, relative: float = 1e-4) -> Workload:
    return Workload(f"clblast-{name}", host("clblast", name), Tolerance(relative))


def pyopencl(name: str) -> Workload:
    return Workload(f"pyopencl-{name}", host("algorithms", name))


def clpeak(name: str, option: str, buffer_bytes: int) -> Workload:
    environment = {"SPEED_PROBE_BYTES": str(buffer_bytes)}
    return Workload(f"clpeak-{name}", ["clpeak", option], environment=environment, kernel_prefix=name)


def ffmpeg(
    name: str, arguments: str = "", *, size: str = "640x360", pixels: str = "yuv420p", second: str = ""
) -> Workload:
    """One frame of a test pattern through NAME_opencl. `second` is the pixel format of a second input."""
    graph = f"testsrc2=s={size},format={pixels},hwupload[a];"
    graph += f"testsrc=s={size},format={second},hwupload[b];[a][b]" if second else "[a]"
    graph += f"{name}_opencl{arguments and '='}{arguments},hwdownload,format={pixels.partition(',')[0]}"
    command = ["ffmpeg", "-nostdin", "-v", "warning", "-init_hw_device", "opencl=gpu:0.0", "-filter_hw_device", "gpu"]
    suffix = "u2" if "10" in pixels else "u1"
    command += ["-filter_complex", graph, "-frames:v", "1", "-f", "rawvideo", f"results/frame.{suffix}"]
    # tonemap indexes with a word that it never sets, and Intel's driver takes buffers from malloc: make it give zeros.
    environment = {"MALLOC_PERTURB_": "255"} if name == "tonemap" else {}
    return Workload(f"ffmpeg-{name}", command, Tolerance(levels=64 if suffix == "u2" else 1), environment)


HDR = "p010,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
HARDWARE_THREADS = 168
FOUR_WAVES = 4 * HARDWARE_THREADS * 32

WORKLOADS = [
    Workload("darktable", host("darktable"), Tolerance(2e-3, outliers=0.001)),
    clblast("sgemm"),
    clblast("dgemm", 1e-12),
    clblast("hgemm", 0.05),
    clblast("matrix_vector"),
    clblast("vector"),
    ffmpeg("avgblur", "sizeX=5"),
    ffmpeg("colorkey", "color=red:similarity=0.3:blend=0.2", pixels="rgba"),
    ffmpeg("convolution", "0 -1 0 -1 5 -1 0 -1 0"),
    ffmpeg("dilation"),
    ffmpeg("nlmeans", "s=5:p=5:r=5", size="320x180"),
    ffmpeg("overlay", second="yuva420p"),
    ffmpeg("sobel"),
    ffmpeg("tonemap", "tonemap=hable:format=p010", pixels=HDR),
    ffmpeg("transpose"),
    ffmpeg("unsharp", "lx=7:ly=7:cx=5:cy=5:ca=0.5"),
    *(pyopencl(name) for name in ("scan", "compact", "radix_sort", "bitonic_sort", "philox")),
    clpeak("compute", "--all-tests", 4 * FOUR_WAVES),  # No other option runs the test of half precision.
    clpeak("global_bandwidth", "--global-bandwidth", 16 << 20),
    *(plain(path.stem) for path in sorted(Path(__file__).with_name("plain").glob("*.cl"))),
]
