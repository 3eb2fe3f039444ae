"""From readings to positions, without exaggeration."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

Point = tuple[float, float]

# The least that a chart's full height stands for, so that a calm day looks calm.
SMALLEST_SPAN = 6  # °C
HEAVY_HOUR = 4  # mm
HEAVY_DAY = 15  # mm

_CURVE_STEPS = 5


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    at_low: float
    at_high: float

    def __call__(self, value: float) -> float:
        return self.at_low + (value - self.low) / (self.high - self.low) * (self.at_high - self.at_low)

    def inverse(self) -> "Scale":
        return Scale(self.at_low, self.at_high, self.low, self.high)


def temperature_scale(celsius: Sequence[float], at_low: float, at_high: float) -> Scale:
    low, high = min(celsius), max(celsius)
    margin = max(SMALLEST_SPAN - (high - low), 0) / 2
    return Scale(low - margin, high + margin, at_low, at_high)


def smooth(points: Sequence[Point]) -> list[Point]:
    """A monotone cubic through the points: it shows no high or low that the readings lack."""
    slopes = [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(points)]
    inner = [2 * a * b / (a + b) if a * b > 0 else 0 for a, b in pairwise(slopes)]
    tangents = [*slopes[:1], *inner, *slopes[-1:]]
    curve = list(points[:1])
    for ((x0, y0), (x1, y1)), (m0, m1) in zip(pairwise(points), pairwise(tangents), strict=True):
        for step in range(1, _CURVE_STEPS + 1):
            t = step / _CURVE_STEPS
            bend = (x1 - x0) * t * (1 - t) * (m0 * (1 - t) - m1 * t)
            curve.append((x0 + (x1 - x0) * t, y0 + (y1 - y0) * t * t * (3 - 2 * t) + bend))
    return curve
