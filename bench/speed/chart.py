"""A bar for each kernel's speed-up, on a logarithmic scale, as SVG."""

import math

from .kernels import Kernel, mean_ratio

ROW, TOP, LABELS, PLOT, MARGIN = 14, 56, 370, 440, 50
TUNING_COLOUR, SET_ASIDE_COLOUR = "#2b6cb0", "#dd7a1f"


def text(x: float, y: float, content: str, anchor: str = "start", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{content}</text>'


def chart(kernels: list[Kernel]) -> str:
    kernels = sorted(kernels, key=Kernel.ratio, reverse=True)
    lowest = min(math.floor(math.log2(kernels[-1].ratio())), 0)
    highest = max(math.ceil(math.log2(kernels[0].ratio())), 1)
    width, height = LABELS + PLOT + MARGIN, TOP + ROW * (len(kernels) + 1)

    def position(ratio: float) -> float:
        return LABELS + PLOT * (math.log2(ratio) - lowest) / (highest - lowest)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        'font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 18, f"Speed-up over Intel's compiler in modelled time. Geometric mean: {mean_ratio(kernels):.2f}"),
        text(10, 34, "■ for tuning", colour=TUNING_COLOUR),
        text(100, 34, "■ set aside †", colour=SET_ASIDE_COLOUR),
    ]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        parts.append(f'<path d="M{position(tick):.0f} {TOP - 4}V{height - ROW}" stroke="#bbb"/>')
        parts.append(text(position(tick), TOP - 8, f"{tick:g}", "middle"))
    for row, kernel in enumerate(kernels):
        y = TOP + ROW * row
        left, right = sorted((position(1), position(kernel.ratio())))
        colour = SET_ASIDE_COLOUR if kernel.is_set_aside else TUNING_COLOUR
        parts.append(text(LABELS - 8, y + 10, kernel.label, "end"))
        parts.append(
            f'<rect x="{left:.1f}" y="{y + 1}" width="{right - left:.1f}" height="{ROW - 3}" fill="{colour}"/>'
        )
        parts.append(text(right + 4, y + 10, f"{kernel.ratio():.2f}"))
    return "\n".join([*parts, "</svg>\n"])
