"""Official warnings, and what is known of those for one place."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Protocol, TypeVar

from agent.domain.outline import Outline
from agent.domain.place import Place
from agent.domain.weather.forecast import Credit

Area = TypeVar("Area", bound=Hashable)


class Severity(StrEnum):
    """CAP's four levels, lowest first."""

    MINOR = "minor"
    MODERATE = "moderate"
    SEVERE = "severe"
    EXTREME = "extreme"

    @property
    def rank(self) -> int:
        return 10 * (1 + list(Severity).index(self))


class WarningColour(StrEnum):
    """In the order of `Severity`."""

    BLUE = "blue"
    YELLOW = "yellow"
    ORANGE = "orange"
    RED = "red"

    @property
    def level(self) -> Severity:
        return list(Severity)[list(WarningColour).index(self)]


@dataclass(frozen=True)
class WarningText:
    """The issuer's own words, in one language. They are never changed."""

    language: str  # an IETF tag
    event: str
    issuer: str
    area: str = ""
    headline: str = ""
    description: str = ""
    instruction: str = ""
    is_machine_made: bool = False  # the issuer had it translated by machine


@dataclass(frozen=True)
class OfficialWarning:
    """A stored format, as it waits in the mailbox: add fields with defaults, and rename none."""

    event_key: str  # the same for every reissue
    level: Severity  # our ranking, which is comparable between issuers
    texts: tuple[WarningText, ...]
    issued: datetime
    starts: datetime
    ends: datetime | None
    credits: tuple[Credit, ...]
    grade: WarningColour | Severity | None = None  # the level as the issuer gives it
    step: int = 0  # orders an issuer's signals inside one level
    identifier: str = ""  # of the message
    listed_until: datetime | None = None  # where the message can outlast its event
    above: float | None = None  # it applies only above this many metres
    disclaimer: str = ""  # that the source's terms demand, word for word

    @property
    def rank(self) -> int:
        return self.level.rank + self.step

    @property
    def is_severe(self) -> bool:
        return self.rank >= Severity.SEVERE.rank

    def is_over(self, now: datetime) -> bool:
        return self.ends is not None and max(self.ends, self.listed_until or self.ends) <= now


class Coverage(Enum):
    """How far a list of warnings can be relied on to be the whole."""

    CHECKED = auto()
    FAILED = auto()  # a source, or a part of its answer, could not be read
    NOT_COVERED = auto()
    SWITCHED_OFF = auto()


@dataclass(frozen=True)
class WarningList:
    """One source's answer for one area."""

    warnings: tuple[OfficialWarning, ...] = ()
    coverage: Coverage = Coverage.CHECKED
    outlines: Mapping[str, Outline] = field(default_factory=dict)  # by identifier, if less than the area
    superseded: frozenset[str] = frozenset()  # identifiers, which another source may still list


@dataclass(frozen=True)
class WarningReport:
    """No warnings means that none are listed only if `coverage` is CHECKED."""

    place: Place
    now: datetime  # on the place's clock
    coverage: Coverage
    warnings: tuple[OfficialWarning, ...] = ()  # the gravest first
    checked: datetime | None = None  # when the oldest of the answers came
    credits: tuple[Credit, ...] = ()  # of the sources that answered
    is_awaited: bool = False  # it counts as FAILED only because an answer is still on its way
    is_relayed: bool = False  # through an aggregator, which can miss a warning
    chosen: str | None = None  # the key of the one event whose text was asked for
    lacks_forecast: bool = False  # it stands in for a forecast that could not be had


class WarningSource(Protocol[Area]):
    @property
    def credit(self) -> Credit: ...

    @property
    def countries(self) -> frozenset[str]:
        """ISO codes. An aggregator has none, and is asked about countries that no other source has."""

    @property
    def polls_a_minute(self) -> int:
        """How many areas may be fetched in a minute that nobody is waiting for."""

    def area(self, place: Place) -> Area:
        """All that the source is told of the place. Places with the same area share a request."""

    async def fetch(self, area: Area, *, background: bool = False) -> WarningList:
        """Raises ServiceUnreachable."""
