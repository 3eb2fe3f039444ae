"""What a subscription asks for and remembers. These are stored formats: add fields, rename none."""

from calendar import SATURDAY
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Literal
from zoneinfo import ZoneInfo

from agent.chat import Chat
from agent.domain.place import Place
from agent.domain.warnings import OfficialWarning, Severity
from agent.domain.weather.forecast import Credit
from agent.domain.when import When

MAX_IN_A_CHAT = 20
MAX_LATENESS = timedelta(minutes=90)
WAKING_HOURS = range(7, 22)
WORKING_WEEK, WEEKEND = (1, 2, 3, 4, 5), (6, 7)  # Monday is 1
EVERY_DAY = (*WORKING_WEEK, *WEEKEND)


class Hazard(StrEnum):
    RAIN = "rain"
    SNOW = "snow"
    FROST = "frost"
    HEAT = "heat"
    WIND = "wind"
    AIR = "air"
    STORM = "storm"  # thunder, or gusts past the threshold
    ICE = "ice"  # freezing rain


def _is_among(day: date, weekdays: bool, days: tuple[int, ...]) -> bool:
    return (not days or day.isoweekday() in days) and not (weekdays and day.weekday() >= SATURDAY)


@dataclass(frozen=True)
class Briefing:
    at: time
    weekdays: bool = False
    days: tuple[int, ...] = ()  # only these, with Monday as 1
    about: When | None = None  # another period than the day itself, such as the weekend
    everyone: bool = False  # one line for each of its maker's places; the place gives only the clock
    kind: Literal["briefing"] = "briefing"

    def next_after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """When it is next due, once a local date.

        A skipped time comes an hour later; a repeated one, the first time round.
        """
        day = moment.astimezone(zone).date() - timedelta(days=1)
        while True:
            due = datetime.combine(day, self.at, zone).astimezone(UTC)
            if due > moment and _is_among(day, self.weekdays, self.days):
                return due
            day += timedelta(days=1)


@dataclass(frozen=True)
class Alert:
    hazard: Hazard
    threshold: float | None = None  # metric; None follows the default
    hours: tuple[int, int] | None = None  # from, until; they may run past midnight
    weekdays: bool = False
    days: tuple[int, ...] = ()  # only these, with Monday as 1
    total: float | None = None  # metric; the least rain or snow that a spell must bring
    kind: Literal["alert"] = "alert"

    def concerns(self, local: datetime) -> bool:
        """Whether weather in this hour matters to the subscriber."""
        return _is_among(local, self.weekdays, self.days) and self._in_hours(local)

    def may_speak(self, local: datetime) -> bool:
        """Naming hours lifts the night's quiet for those hours."""
        return local.hour in WAKING_HOURS or (self.hours is not None and self.concerns(local))

    def _in_hours(self, local: datetime) -> bool:
        if self.hours is None:
            return True
        start, end = self.hours
        return start <= local.hour < end if start < end else not end <= local.hour < start


@dataclass(frozen=True)
class Watch:
    day: date
    kind: Literal["watch"] = "watch"


@dataclass(frozen=True)
class WarningAlert:
    """Official warnings, where an `Alert` follows the forecast."""

    lowest: Severity = Severity.MINOR
    kind: Literal["warning"] = "warning"


Rule = Briefing | Alert | Watch | WarningAlert


@dataclass(frozen=True)
class Outlook:
    """A watched day, as far as changes to it count."""

    low: float
    high: float
    precipitation: float
    gusts: float | None = None


@dataclass(frozen=True)
class ToldWarning:
    rank: int
    until: datetime  # how long it is known to last
    fell: datetime | None = None  # the check that first found it lower, or gone


@dataclass(frozen=True)
class Memory:
    told: int = 0  # keys the next message: messages so far, or for a briefing, times that the clock went back
    spell_until: datetime | None = None  # the end of the spell that was last announced
    outlook: Outlook | None = None  # what the subscriber last heard of the watched day
    ended: datetime | None = None  # when the watched day was seen to be over
    warnings: Mapping[str, ToldWarning] = field(default_factory=dict, hash=False)  # by event


@dataclass(frozen=True)
class Subscription:
    id: int
    chat: Chat
    sender_id: str
    language: str
    place: Place
    rule: Rule
    created: datetime
    due: datetime  # of the next briefing or check
    memory: Memory

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.place.zone)


@dataclass(frozen=True)
class Spell:
    start: datetime
    end: datetime
    peak: float  # the most extreme reading, or the total of rain or snow
    has_thunder: bool = False
    is_estimate: bool = False  # `peak` was worked out from other readings


@dataclass(frozen=True)
class WarningNews:
    warning: OfficialWarning
    has_risen: bool = False


@dataclass(frozen=True)
class Occasion:
    """The text of a scheduled message while it waits in the mailbox."""

    subscription: int
    at: datetime
    spell: Spell | None = None
    change: tuple[Outlook, Outlook] | None = None  # before, after
    credit: Credit | None = None  # of the forecast behind either
    news: WarningNews | None = None
