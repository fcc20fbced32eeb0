"""A bar for each job's speed-up, on a logarithmic scale, as SVG."""

import math

from .outcome import Outcome

ROW, TOP, LABELS, PLOT, MARGIN = 14, 44, 160, 440, 50
GAIN_COLOUR, LOSS_COLOUR = "#2b6cb0", "#dd7a1f"


def text(x: float, y: float, content: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="#222">{content}</text>'


def chart(outcomes: list[Outcome]) -> str:
    outcomes = sorted(outcomes, key=Outcome.ratio, reverse=True)
    lowest = min(math.floor(math.log2(outcomes[-1].ratio())), 0)
    highest = max(math.ceil(math.log2(outcomes[0].ratio())), 1)
    width, height = LABELS + PLOT + MARGIN, TOP + ROW * (len(outcomes) + 1)

    def position(ratio: float) -> float:
        return LABELS + PLOT * (math.log2(ratio) - lowest) / (highest - lowest)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        'font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 18, "Speed-up of each job over Intel's driver, in modelled GPU time"),
    ]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        parts.append(f'<path d="M{position(tick):.0f} {TOP - 4}V{height - ROW}" stroke="#bbb"/>')
        parts.append(text(position(tick), TOP - 8, f"{tick:g}", "middle"))
    for row, outcome in enumerate(outcomes):
        y = TOP + ROW * row
        left, right = sorted((position(1), position(outcome.ratio())))
        colour = LOSS_COLOUR if outcome.ratio() < 1 else GAIN_COLOUR
        parts.append(text(LABELS - 8, y + 10, outcome.job.name, "end"))
        parts.append(
            f'<rect x="{left:.1f}" y="{y + 1}" width="{right - left:.1f}" height="{ROW - 3}" fill="{colour}"/>'
        )
        parts.append(text(right + 4, y + 10, f"{outcome.ratio():.2f}"))
    return "\n".join([*parts, "</svg>\n"])
