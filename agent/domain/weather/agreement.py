"""How far several weather models agree. Agreement is a hint of how sure a forecast is, not a probability."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import IntEnum

from agent.domain.place import Place
from agent.domain.question import Focus
from agent.domain.weather import thresholds
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import Credit
from agent.domain.weather.past import WET_DAY
from agent.domain.weather.usual import DayFigures

_CLOSE, _APART = 3, 5  # °C between the highest and the lowest model
_NEARLY_THE_SAME = 1.0  # mm
_FAR_WETTER = 15  # mm

ABOUT_RAIN = (Focus.RAIN, Focus.UMBRELLA, Focus.SNOW, Focus.RAIN_START, Focus.RAIN_STOP, Focus.LAUNDRY)
ABOUT_WARMTH = (Focus.TEMPERATURE, Focus.HOT, Focus.COLD, Focus.COAT, Focus.FROST)


class Agreement(IntEnum):
    POOR = 1
    PARTIAL = 2
    GOOD = 3


@dataclass(frozen=True)
class ModelRuns:
    days: Mapping[date, Mapping[str, DayFigures]]  # by the model's name; only those that reach the day
    credit: Credit


@dataclass(frozen=True)
class ComparedDay:
    date: date
    models: Mapping[str, DayFigures]  # two or more

    @property
    def highs(self) -> tuple[float, float]:
        highs = [day.high for day in self.models.values()]
        return min(highs), max(highs)

    @property
    def lows(self) -> tuple[float, float]:
        lows = [day.low for day in self.models.values()]
        return min(lows), max(lows)

    @property
    def wet_models(self) -> int:
        return sum(day.precipitation >= WET_DAY for day in self.models.values())

    def agreement(self, focus: Focus) -> Agreement:
        if focus in ABOUT_RAIN:
            return self._on_rain()
        return self._on_warmth() if focus in ABOUT_WARMTH else min(self._on_rain(), self._on_warmth())

    def _on_warmth(self) -> Agreement:
        gap = max(most - least for least, most in (self.highs, self.lows))
        return Agreement.GOOD if gap <= _CLOSE else Agreement.PARTIAL if gap <= _APART else Agreement.POOR

    def _on_rain(self) -> Agreement:
        amounts = [day.precipitation for day in self.models.values()]
        gap = max(amounts) - min(amounts)
        if 0 < self.wet_models < len(amounts):
            return Agreement.PARTIAL if gap <= _NEARLY_THE_SAME else Agreement.POOR
        return Agreement.GOOD if gap < _FAR_WETTER else Agreement.PARTIAL


@dataclass(frozen=True)
class AgreementFacts:
    place: Place
    focus: Focus
    today: date
    asked: tuple[date, ...]
    runs: ModelRuns
    weather: WeatherFacts | None = None  # for its hazards and warnings

    @property
    def days(self) -> list[ComparedDay]:
        """The days asked about that at least two models reach."""
        return [
            ComparedDay(day, models) for day in self.asked if len(models := self.runs.days.get(day, {})) > 1
        ]

    def is_far(self, day: date) -> bool:
        """Whether it is so far ahead that models which agree are often wrong together."""
        return (day - self.today).days >= thresholds.FAR
