"""What is known when a message is read, apart from its own words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from agent.domain.place import Place
from agent.domain.question import Question
from agent.domain.when import When
from agent.reading.mentions import Mention

_SOME_DAY = datetime(2025, 10, 15, 12, tzinfo=UTC)  # in the middle of a week and of a month


@dataclass(frozen=True)
class Speaker:
    """What is known of the person, and of what they reply to."""

    language: str | None = None
    home: Place | None = None
    names: Sequence[str] = ()  # their own, for places
    quoted: str = ""
    before: Sequence[Question] = ()  # their questions before the last, oldest first
    earlier: Sequence[str] = ()  # their last messages, oldest first
    may_mistype: bool = False  # if so, an unknown name may be a slip for a well-known one
    now: datetime = _SOME_DAY  # only to compare readings by their days


ANYONE = Speaker()


@dataclass(frozen=True)
class Recalled:
    """A place, a day or both, as one clause of an earlier message mentioned them."""

    place: str | None
    when: When | None
    age: int  # 1 for the last message
    words: frozenset[str]  # what else the clause speaks of
    is_theirs: bool  # it speaks of someone else
    was_asked: bool  # the last question is about it
    features: Sequence[str]


@dataclass(frozen=True)
class Situation:
    """What one inquiry follows."""

    previous: Question | None = None
    before: Sequence[Question] = ()
    awaiting_place: bool = False
    is_same_message: bool = False  # as the previous question
    recalled: Sequence[Recalled] = ()
    long_shots: Sequence[Mention] = ()  # words of the message that are unlikely to be places
    is_home: Callable[[str | None], bool] = lambda name: name is None
    now: datetime = _SOME_DAY
