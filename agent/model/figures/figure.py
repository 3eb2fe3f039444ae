"""A figure as found in a text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

Meaning = TypeVar("Meaning")


class Kind(Enum):
    TEMPERATURE = auto()
    SPEED = auto()
    LENGTH = auto()
    PERCENTAGE = auto()
    PRESSURE = auto()
    UV = auto()
    AIR = auto()
    CONCENTRATION = auto()
    CLOCK = auto()  # minutes after midnight
    HOURS = auto()
    DAYS = auto()
    OFFSET = auto()  # minutes from UTC
    DATE = auto()  # 100 * month + day, or the day alone
    WEEKDAY = auto()
    BARE = auto()  # a number without a unit or a label


class Role(Enum):
    NOW = auto()
    HIGH = auto()
    LOW = auto()
    FEELS = auto()
    DIFFERENCE = auto()
    HUMIDITY = auto()
    CLOUD = auto()
    CHANCE = auto()
    SUNRISE = auto()
    SUNSET = auto()


@dataclass(frozen=True)
class Unit:
    kind: Kind
    factor: float | None = 1.0  # to °C, km/h or mm; None means whichever unit the facts use
    zero: float = 0.0


@dataclass(frozen=True)
class Figure:
    unit: Unit
    value: float
    below: float = 0.0  # how far the truth may lie from `value`, given how it was said
    above: float = 0.0
    role: Role | None = None
    weekday: int | None = None  # the one day that its clause or sentence speaks of
    is_claim: bool = True  # false for "bus 14" and "wait two hours"
    is_range_end: bool = False
    subject: str = ""  # words that say which place it belongs to, if any do

    @property
    def kind(self) -> Kind:
        return self.unit.kind


def last_label(text: str, labels: Mapping[str, Meaning]) -> Meaning | None:
    """What the pattern that ends last in `text` means; the longer one, where two end together."""
    found = [(each.end(), -each.start(), label) for label in labels for each in re.finditer(label, text)]
    return labels[max(found)[2]] if found else None


_CLAUSE_BREAK = re.compile(r"[,;。!?·\n]|\.\s|\b(?:and|but|while)\b|但")
_HEDGE_BEFORE = re.compile(
    r"(?:about|around|near(?:ly)?|almost|roughly|approximately|close to|just (?:after|before|past)|~|"
    r"约|大概|接近|将近|差不多|快)[a在是为有 ]*$"
)
_HEDGE_AFTER = re.compile(r" ?(?:左右|上下|前后|or so|-?ish)")


def lead_up(text: str, start: int) -> str:
    """The part of the clause that comes before `start`."""
    return _CLAUSE_BREAK.split(text[max(0, start - 60) : start])[-1]


def follow_up(text: str, end: int) -> str:
    """The part of the clause that comes after `end`."""
    return _CLAUSE_BREAK.split(text[end : end + 60])[0]


def is_hedged(found: re.Match[str]) -> bool:
    text = found.string
    return bool(_HEDGE_BEFORE.search(lead_up(text, found.start())) or _HEDGE_AFTER.match(text, found.end()))
