"""Units of wind speed. Forecasts and thresholds are kept in km/h."""

from bisect import bisect_right
from enum import StrEnum

FORCE_STARTS = (0, 1, 6, 12, 20, 29, 39, 50, 62, 75, 89, 103, 118)  # km/h, for Beaufort 0 to 12
_KMH_IN = {"kmh": 1, "mph": 1.609344, "ms": 3.6, "knots": 1.852}


class WindUnit(StrEnum):
    KMH = "kmh"
    MPH = "mph"
    METRES_A_SECOND = "ms"
    KNOTS = "knots"
    BEAUFORT = "beaufort"

    def from_kmh(self, kmh: float) -> float:
        if self is WindUnit.BEAUFORT:
            return bisect_right(FORCE_STARTS, kmh) - 1
        return kmh / _KMH_IN[self]

    def to_kmh(self, speed: float) -> float:
        """A force gives the speed at which it begins. Raises ValueError for one that is not on the scale."""
        if self is WindUnit.BEAUFORT:
            if speed not in range(len(FORCE_STARTS)):
                raise ValueError("the Beaufort scale has the whole forces 0 to 12")
            return FORCE_STARTS[int(speed)]
        return speed * _KMH_IN[self]
