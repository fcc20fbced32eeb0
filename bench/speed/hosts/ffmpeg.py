"""Sends one frame of a test pattern through one of ffmpeg's OpenCL filters."""

import os
import sys
from typing import NamedTuple


class Filter(NamedTuple):
    arguments: str = ""
    size: str = "1920x270"
    pixels: str = "yuv420p"
    second_pixels: str = ""  # Of a second input.


HDR = "p010,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
FILTERS = {
    "avgblur": Filter("sizeX=5"),
    "colorkey": Filter("color=red:similarity=0.3:blend=0.2", "1920x1080", "rgba"),
    "convolution": Filter("0 -1 0 -1 5 -1 0 -1 0"),
    "dilation": Filter(),
    "nlmeans": Filter("s=5:p=5:r=3", "1920x540"),
    "overlay": Filter(second_pixels="yuva420p"),
    "sobel": Filter(),
    "tonemap": Filter("tonemap=hable:format=p010", "3840x192", HDR),
    "transpose": Filter(size="1920x1080"),
    "unsharp": Filter("lx=7:ly=7:cx=5:cy=5:ca=0.5"),
}


def main(name: str) -> None:
    arguments, size, pixels, second_pixels = FILTERS[name]
    graph = f"testsrc2=s={size},format={pixels},hwupload[a];"
    graph += f"testsrc=s={size},format={second_pixels},hwupload[b];[a][b]" if second_pixels else "[a]"
    graph += f"{name}_opencl{arguments and '='}{arguments},hwdownload,format={pixels.partition(',')[0]}"
    suffix = "u2" if pixels == HDR else "u1"
    command = ["ffmpeg", "-nostdin", "-v", "warning", "-init_hw_device", "opencl=gpu:0.0", "-filter_hw_device", "gpu"]
    command += ["-filter_complex", graph, "-frames:v", "1", "-f", "rawvideo", f"results/frame.{suffix}"]
    if name == "tonemap":
        # It indexes with a dword that it never sets, and Intel's driver takes buffers from malloc: make it give 0.
        os.environ["MALLOC_PERTURB_"] = "255"
    os.execvp(command[0], command)


main(sys.argv[1])
