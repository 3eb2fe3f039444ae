"""What is asked. A sentence, a command, a button and a model's call all make a `Question`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import Field

from agent.domain.when import When

OWN_CLOCK = "here"  # the origin of a conversion from the person's own time


class Intent(StrEnum):
    WEATHER = "weather"
    TIME = "time"
    CALC = "calc"
    USUAL = "usual"  # what the weather is typically like
    CERTAINTY = "certainty"  # how sure the forecast is
    SEA = "sea"
    WARNINGS = "warnings"  # official ones
    EVERYONE = "everyone"  # the weather at each of the person's named places


class Focus(StrEnum):
    """What the first line of the reply has to answer."""

    GENERAL = "general"

    RAIN = "rain"
    SNOW = "snow"
    STORM = "storm"
    FOG = "fog"
    SUN = "sun"
    CLOUD = "cloud"
    WIND = "wind"
    HUMIDITY = "humidity"
    TEMPERATURE = "temperature"
    HOT = "hot"
    COLD = "cold"
    UV = "uv"
    AIR = "air"
    POLLEN = "pollen"
    SNOW_DEPTH = "snow_depth"
    VISIBILITY = "visibility"
    PRESSURE = "pressure"
    MOON = "moon"

    DANGER = "danger"  # of any kind
    CYCLONE = "cyclone"  # a typhoon or a hurricane
    TORNADO = "tornado"
    FLOOD = "flood"
    HAIL = "hail"
    BLIZZARD = "blizzard"
    FREEZING_RAIN = "freezing_rain"

    NEXT_DRY = "next_dry"
    NEXT_WARM = "next_warm"
    NEXT_COLD = "next_cold"
    NEXT_FROST = "next_frost"
    NEXT_SNOW = "next_snow"
    NEXT_SUN = "next_sun"
    LAST_RAIN = "last_rain"  # "when did it last rain?"
    LAST_SNOW = "last_snow"
    LAST_FROST = "last_frost"
    VERSUS_USUAL = "versus_usual"  # "is this normal?", with the intent USUAL

    UMBRELLA = "umbrella"
    COAT = "coat"
    FROST = "frost"
    SUNSCREEN = "sunscreen"
    LAUNDRY = "laundry"

    RAIN_START = "rain_start"
    RAIN_STOP = "rain_stop"
    SUNRISE = "sunrise"
    SUNSET = "sunset"
    BEST_WINDOW = "best_window"

    # These rank places when several are named, else the days of the period.
    WARMEST = "warmest"
    COLDEST = "coldest"
    DRIEST = "driest"
    WETTEST = "wettest"
    WINDIEST = "windiest"
    CALMEST = "calmest"
    VERSUS_YESTERDAY = "versus_yesterday"  # `when` is the later day

    HOURLY = "hourly"
    OUTLOOK = "outlook"  # a chart of several days

    DATE = "date"
    WEEKDAY = "weekday"
    DIFFERENCE = "difference"
    DAYS_UNTIL = "days_until"
    MEETING = "meeting"  # waking hours that the places share
    WORKING_HOURS = "working_hours"  # the same for office hours
    LUNAR_DATE = "lunar_date"


@dataclass(frozen=True)
class Target:
    """One place at one time."""

    place: str | None = None  # as it was typed, or a `Place.reference`; None is the person's own
    when: When | None = None  # None is now
    name: str | None = None  # set, to the same as `place`, if that is a personal name such as "Mum"

    def when_at(self, latitude: float) -> When | None:
        return self.when and self.when.at_latitude(latitude)


@dataclass(frozen=True)
class Limit:
    """A temperature or a wind speed that the weather is to be held against."""

    value: float
    unit: str = ""  # c, f or one of wind; none is the person's own
    is_below: bool = False  # the side that was asked about


@dataclass(frozen=True)
class Question:
    """A stored format: add fields with defaults, and rename none."""

    intent: Annotated[Intent | str, Field(union_mode="left_to_right")]  # picks the tool
    targets: tuple[Target, ...] = (Target(),)
    focus: Focus = Focus.GENERAL
    origin: str | None = None  # in a time conversion, the place or zone whose clock the time is read on
    hours: int | None = None  # how long a best window must last
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)  # for a tool's other needs
    units: tuple[str, ...] = ()  # for this answer alone: metric imperial kmh mph ms knots beaufort 12h 24h
    limit: Limit | None = None
    confidence: float = field(default=1, compare=False)  # that this is what the words meant

    @property
    def places(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(target.place for target in self.targets if target.place))

    @property
    def when(self) -> When | None:
        """That of the first target."""
        return self.targets[0].when

    def at(self, *places: str) -> Self:
        """The same, about other places."""
        return replace(self, targets=targets_at(places, self.when))

    def meaning(self, typed: str, reference: str) -> Self:
        """With a name settled, wherever it stands."""
        targets = (replace(one, place=reference) if one.place == typed else one for one in self.targets)
        origin = reference if self.origin == typed else self.origin
        return replace(self, targets=tuple(targets), origin=origin)


def targets_at(places: tuple[str, ...], when: When | None = None) -> tuple[Target, ...]:
    return tuple(Target(place, when) for place in places) or (Target(None, when),)
