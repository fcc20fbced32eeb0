"""Writes a Bayer DNG file, so that darktable runs its raw pipeline. Usage: make_raw.py FILE [WIDTH HEIGHT]"""

import struct
import sys
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = map(int, sys.argv[2:] or (384, 256))
HEADER_BYTES = 8
BYTE, ASCII, SHORT, LONG, RATIONAL, SIGNED_RATIONAL = 1, 2, 3, 4, 5, 10
FORMATS = {BYTE: "B", ASCII: "B", SHORT: "H", LONG: "I", RATIONAL: "I", SIGNED_RATIONAL: "i"}
XYZ_TO_SRGB = [3241, -1537, -499, -969, 1876, 42, 56, -204, 1057]


def mosaic() -> bytes:
    """Waves of colour that grow brighter to the right, seen through an RGGB filter."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    colour = y % 2 + x % 2
    light = (0.05 + 0.6 * x / WIDTH) * (0.6 + 0.4 * np.sin(y / 17 + x / 29 + 2 * colour))
    return bytes((light * 65535).astype("<u2"))


def thousandths(values: list[int]) -> list[int]:
    return [part for value in values for part in (value, 1000)]


def directory(tags: dict[int, tuple[int, list[int]]], offset: int) -> bytes:
    """A TIFF directory that stands at `offset`, followed by the values that do not fit in its entries."""
    entries, values = struct.pack("<H", len(tags)), b""
    for tag, (kind, numbers) in sorted(tags.items()):
        data = struct.pack(f"<{len(numbers)}{FORMATS[kind]}", *numbers)
        if len(data) > 4:
            data, values = struct.pack("<I", offset + 6 + 12 * len(tags) + len(values)), values + data
        count = len(numbers) // 2 if kind in (RATIONAL, SIGNED_RATIONAL) else len(numbers)
        entries += struct.pack("<HHI4s", tag, kind, count, data)
    return entries + bytes(4) + values


pixels = mosaic()
tags = {
    254: (LONG, [0]),  # the main image
    256: (LONG, [WIDTH]),
    257: (LONG, [HEIGHT]),
    258: (SHORT, [16]),  # bits per sample
    259: (SHORT, [1]),  # no compression
    262: (SHORT, [32803]),  # a colour filter array
    271: (ASCII, list(b"Cruller\0")),  # make
    272: (ASCII, list(b"Waves\0")),  # model
    273: (LONG, [HEADER_BYTES]),  # where the pixels are
    277: (SHORT, [1]),  # samples per pixel
    278: (LONG, [HEIGHT]),  # rows per strip
    279: (LONG, [len(pixels)]),
    33421: (SHORT, [2, 2]),  # the filter's size
    33422: (BYTE, [0, 1, 1, 2]),  # its pattern
    50706: (BYTE, [1, 4, 0, 0]),  # DNG version
    50721: (SIGNED_RATIONAL, thousandths(XYZ_TO_SRGB)),  # colour matrix
    50728: (RATIONAL, thousandths([1000] * 3)),  # neutral as shot
    50778: (SHORT, [21]),  # calibrated for D65
}
end = HEADER_BYTES + len(pixels)
Path(sys.argv[1]).write_bytes(b"II*\0" + struct.pack("<I", end) + pixels + directory(tags, end))
