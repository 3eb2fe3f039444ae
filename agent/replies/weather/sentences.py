"""Phrases joined into the sentences and lines of a card."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from agent.replies.voice import Voice
from agent.weather.facts import WeatherFacts

# Chinese sets figures and Latin words apart with a space, but not inside a date.
_HAN = "\u3400-\u9fff"
_SCRIPT_CHANGES = re.compile(
    f"(?<=[{_HAN}])(?<!月)(?=[-<0-9A-Za-z])|(?<=[%³0-9A-Za-z])(?![月日])(?=[{_HAN}])"
)


class Answer(NamedTuple):
    headline: str
    about: WeatherFacts | None = None  # what the rest of the card shows, if narrower than the question
    lines: tuple[str, ...] = ()
    describes: bool = False  # it has the conditions and temperatures, which the card need not repeat


def tidy(text: str) -> str:
    """A finished line."""
    return text[:1].upper() + (text[1:] if text.isascii() else _SCRIPT_CHANGES.sub(" ", text)[1:])


def clauses(voice: Voice, *parts: str | None) -> str:
    return voice.say("{clause}, ", clause="").join(filter(None, parts))


def line(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def sentences(voice: Voice, *parts: str | None) -> str:
    return voice.say("{sentence} ", sentence="").join(map(tidy, filter(None, parts)))


def stated(voice: Voice, verdict: str, *reasons: str | None) -> str:
    """As in "Take an umbrella today: light rain 14:00–17:00."."""
    if reason := clauses(voice, *reasons):
        return voice.say("{verdict}: {reason}.", verdict=verdict, reason=reason)
    return voice.say("{verdict}.", verdict=verdict)


def together(voice: Voice, items: Iterable[str]) -> str:
    """As in "Monday, Tuesday and Friday"."""
    *others, last = items
    return voice.say("{others} and {last}", others=voice.listing(others), last=last) if others else last


def cannot_tell(voice: Voice, when: str) -> str:
    return voice.say("I cannot tell: the forecast lacks those readings {when}.", when=when)
