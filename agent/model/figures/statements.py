"""The figures that a sentence states, and how exactly each is meant. notation.toml explains the fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from agent.domain.figures import BASE_UNIT, Aspect, Figure, FigureKind, FigureUnit
from agent.domain.weather.wind import FORCE_STARTS
from agent.languages import SOURCE_LANGUAGE, languages
from agent.model.figures.phrases import Fields, MatchedPhrase, phrases_in
from agent.reading.script import is_written_in

HALF_DAY = 720  # minutes
_BEAUFORT_STARTS = (*FORCE_STARTS, 250)  # km/h, with an end for force 12
_IMPERIAL = {FigureKind.TEMPERATURE: FigureUnit(5 / 9, 32), FigureKind.SPEED: FigureUnit(1.609)}
_PERCENTAGES = (Aspect.HUMIDITY, Aspect.CLOUD, Aspect.CHANCE)
_KIND_OF = {
    **dict.fromkeys(Aspect, FigureKind.TEMPERATURE),
    **dict.fromkeys(_PERCENTAGES, FigureKind.PERCENTAGE),
    **dict.fromkeys((Aspect.SUNRISE, Aspect.SUNSET), FigureKind.CLOCK),
}


@dataclass(frozen=True)
class Statement:
    figure: Figure
    below: float = 0.0  # how far the truth may lie from the value, given how it was said
    above: float = 0.0
    is_either_half: bool = False  # "at five o'clock"
    is_claim: bool = True  # false for "bus 14" and "wait two hours"
    weekday: int | None = None  # the one day that it is said of
    subject: str = ""  # the words around it, without spaces, which may name its place


def usual_unit(kind: FigureKind, imperial: bool) -> FigureUnit:
    """What a person takes "degrees" or a bare number to be in."""
    return _IMPERIAL.get(kind, BASE_UNIT) if imperial else BASE_UNIT


@lru_cache(maxsize=64)
def statements(sentence: str, imperial: bool = False) -> tuple[Statement, ...]:
    """Read in the language that knows the most of it, since a model may answer in another than it should."""
    possible = (code for code in languages() if code == SOURCE_LANGUAGE or is_written_in(sentence, code))
    readings = (phrases_in(sentence, code, "figures") for code in possible)
    phrases = max(readings, key=_known_length)
    found = [_gathered(phrases, at) for at, phrase in enumerate(phrases) if "figures" in phrase.senses]
    for first, second in pairwise(found):
        if second["start"] == first["end"] + 1 and "link" in phrases[first["end"]].senses:
            _join(first, second, phrases[first["end"]])
    start = 0
    for said, following in zip(found, [*found[1:], None], strict=False):
        limit = following["start"] if following else len(phrases)
        end = next((at for at in range(said["end"], limit) if "stop" in phrases[at].senses), limit)
        _add_context(said, phrases[start:end], phrases)
        start = end
    weekdays = [Statement(Figure(FigureKind.WEEKDAY, day)) for day in _weekdays(phrases)]
    return (*(_statement(said, imperial) for said in found), *weekdays)


def _known_length(phrases: Sequence[MatchedPhrase]) -> int:
    """An idiom has no senses, but unlike an unknown word it has several pieces."""
    return sum(len(one.text) for one in phrases if one.senses or " " in one.text)


def _gathered(phrases: Sequence[MatchedPhrase], at: int) -> dict[str, Any]:
    """A number, with what the words next to it and the nearest label in its clause say of it."""
    said, start, end = dict(phrases[at].senses["figures"]), at, at + 1
    while end < len(phrases) and "after" in phrases[end].senses:
        said, end = {**phrases[end].senses["after"], **said}, end + 1
    while start and "before" in phrases[start - 1].senses:
        said, start = {**phrases[start - 1].senses["before"], **said}, start - 1
    label: Fields = {}
    for phrase in reversed(phrases[:at]):
        if label or phrase.senses.keys() & {"figures", "stop"}:
            break
        label = phrase.senses.get("labels", {})
    # Before a word that we do not know, a number counts something else: "2 litres".
    is_alone = end == len(phrases) or bool(phrases[end].senses) or not phrases[end].text[0].isalnum()
    is_padded = phrases[at].text.startswith("0")
    return said | {"start": start, "end": end, "label": label, "is_alone": is_alone, "is_padded": is_padded}


def _join(first: dict[str, Any], second: dict[str, Any], link: MatchedPhrase) -> None:
    """The two ends of a range share what only one of them says."""
    if "kind" in first and "stop" in link.senses:  # "9°C and 80%"
        return
    for one, other in ((first, second), (second, first)):
        if "kind" not in one:
            one |= {key: other[key] for key in ("kind", "size", "zero", "scale", "force") if key in other}
        one |= {key: other[key] for key in ("part", "aspect", "hedge") if key in other and key not in one}
        one |= {"label": one["label"] or other["label"], "is_alone": second["is_alone"], "is_range": True}
    if first.get("force") and second.get("force"):  # "force 2 to 3" is a speed within either
        first["forces"] = second["forces"] = (first.get("n", 0), second.get("n", 0))


def _add_context(said: dict[str, Any], near: Sequence[MatchedPhrase], whole: Sequence[MatchedPhrase]) -> None:
    said["cues"] = {cue for phrase in near for cue in phrase.senses}
    said["is_gap"] = any("gap" in phrase.senses for phrase in whole)
    if "compares" not in said["cues"]:
        days = _weekdays(near) or _weekdays(whole)
        said["on"] = min(days) if len(days) == 1 else None
        said["subject"] = "".join(phrase.text for phrase in near).replace(" ", "")


def _weekdays(phrases: Sequence[MatchedPhrase]) -> set[int]:
    return {phrase.senses["weekday"]["number"] for phrase in phrases if "weekday" in phrase.senses}


def _statement(said: Fields, imperial: bool) -> Statement:
    label = said["label"]
    if said.get("force") and label.get("kind") in (FigureKind.UV, FigureKind.AQI):  # a level of that index
        said = {**said, "kind": label["kind"], "force": False}
    if "kind" not in said and (said["is_alone"] or "likely" in said):
        said = {**label, **said}
    kind = FigureKind(said.get("kind") or said.get("likely") or FigureKind.NUMBER)
    is_now = "now" in said["cues"] and "compares" not in said["cues"] and not said.get("is_range")
    named = (said.get("aspect"), label.get("aspect"), Aspect.NOW if is_now else None)
    aspect = next((Aspect(name) for name in named if name and _KIND_OF[name] is kind), None)
    if kind is FigureKind.CLOCK:
        return _clock(said, aspect)
    if kind is FigureKind.DATE:
        return Statement(Figure(kind, 100 * said.get("month", 0) + said["day"]))
    if kind is FigureKind.OFFSET:
        return Statement(Figure(kind, said.get("sign", 1) * _minutes(said)))
    value, below, above = _amount(said, kind)
    unit = FigureUnit(said["size"], said.get("zero", 0)) if "size" in said else usual_unit(kind, imperial)
    is_claim = kind is not FigureKind.NUMBER or (said["is_alone"] and "stated" in said)
    if kind in (FigureKind.HOURS, FigureKind.DAYS):
        is_claim = said["is_gap"] or value >= 100  # no advice is to wait "2100 hours"
    figure = Figure(kind, value, aspect, unit)
    return Statement(figure, below, above, False, is_claim, said.get("on"), said.get("subject", ""))


def _amount(said: Fields, kind: FigureKind) -> tuple[float, float, float]:
    """The value, and how far below and above it the truth may lie."""
    number, scale = said.get("n", said.get("hour", 0)), said.get("scale", 1)
    value, digit = (float(number) + said.get("tens", 0)) * scale, 10.0 ** -len(str(number).partition(".")[2])
    if said.get("force"):
        forces = sorted(min(int(force), 12) for force in said.get("forces", (value,)))
        start, end = _BEAUFORT_STARTS[forces[0]], _BEAUFORT_STARTS[forces[-1] + 1]
        return start, 0.5, end - start - 0.5
    step = 10 if value % 10 == 0 else 5 if value % 5 == 0 else digit
    slack = max(digit, step / 2 if kind is FigureKind.PERCENTAGE else min(step / 2, 2))
    by_hedge = {"about": (slack, slack), "over": (0, step), "under": (step, 0)}
    below, above = said.get("spread") or by_hedge.get(said.get("hedge", ""), (digit * scale / 2,) * 2)
    if said.get("sign", 1) < 0:
        return (-value, above, below) if "spread" in said else (-value, below, above)
    return value, below, above


def _minutes(said: Fields) -> int:
    """A number such as 3.42 is read as a clock reads it."""
    hour, hundredths = divmod(round(100 * said.get("hour", said.get("n", 0))), 100)
    return int(60 * hour + said.get("minute", hundredths) * (-1 if said.get("back") else 1))


def _clock(said: Fields, aspect: Aspect | None) -> Statement:
    minutes, hour = _minutes(said), said.get("hour", said.get("n", 0))
    if "part" in said and hour < 13:  # the one time in the twelve hours from the start of that part
        minutes = 60 * said["part"] + (minutes - 60 * said["part"]) % HALF_DAY
    slack = 0 if minutes % 5 else 2 if minutes % 15 else 4
    if "hedge" in said:
        slack = 10 if minutes % 60 else 30
    is_open = "part" not in said and 1 <= hour < 13 and not said["is_padded"]
    below, above = said.get("spread", (slack, slack))
    return Statement(
        Figure(FigureKind.CLOCK, minutes, aspect), below, above, is_open, subject=said.get("subject", "")
    )
