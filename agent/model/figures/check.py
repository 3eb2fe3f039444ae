"""Compares the figures in a model's words with those in the facts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise

from agent.model.figures.figure import Figure, Kind, Role, Unit
from agent.model.figures.quantities import quantities
from agent.model.figures.spelling import in_digits, weekdays_in
from agent.model.figures.times import EITHER_HALF, HALF_DAY, take_times

# A full stop after a digit or "p.m" may be a decimal point or part of the time until more follows.
_SENTENCE_END = re.compile(
    r"(?:[。！？]+[”’」）]*|(?<!\b[ap]\.m)(?<!^\d)[.!?]+[\"'’”)*_]*(?=\s)|\n)", re.MULTILINE
)
_WEATHER_OR_CLOCK = (
    Kind.TEMPERATURE, Kind.SPEED, Kind.LENGTH, Kind.PERCENTAGE, Kind.PRESSURE, Kind.UV, Kind.AIR,
    Kind.CONCENTRATION, Kind.CLOCK,
)  # fmt: skip
_TITLE = re.compile(r"^[^\w\n]*([^\d\n,，:：·]+)[,，][^\d\n:：·]+ · ", re.MULTILINE)  # "🌧 Oslo, Norway · "
_COMPARING = re.compile(r"\b(?:than|unlike|against|versus|vs)\b|比(?!较)")
_MARGIN = 1e-6  # for floating point


def whole_sentences(words: str) -> str:
    """Unfinished words up to the end of their last sentence."""
    return words[: max((end.end() for end in _SENTENCE_END.finditer(words)), default=0)].rstrip()


@lru_cache(maxsize=256)  # a growing preview is checked again and again
def _figures_in_sentence(sentence: str) -> tuple[Figure, ...]:
    text = in_digits(sentence)
    times, rest = take_times(text)
    named = (Figure(Unit(Kind.WEEKDAY), each) for each in weekdays_in(text))
    return (*times, *named, *quantities(rest))


def _figures(text: str) -> Iterator[Figure]:
    start = 0
    for end in [*(each.end() for each in _SENTENCE_END.finditer(text)), len(text)]:
        yield from _figures_in_sentence(text[start:end])
        start = end


def _figures_by_place(facts: str) -> dict[str, list[Figure]]:
    """A card of one place is all about it. A comparison has a section under the title of each."""
    places: dict[str, list[Figure]] = {}
    for card in facts.split("\n\n"):
        parts = _TITLE.split(card)
        names = parts[1::2]
        for name, text in zip(names, [card] if len(names) == 1 else parts[2::2], strict=True):
            places.setdefault(in_digits(name), []).extend(_figures(text))
    return places


def _facts_about(claim: Figure, facts: list[Figure], places: Mapping[str, list[Figure]]) -> list[Figure]:
    named = [name for name in places if name in claim.subject]
    if len(named) != 1 or claim.role is Role.DIFFERENCE or _COMPARING.search(claim.subject):
        return facts
    own = places[named[0]]
    return own if len(places) > 1 and any(fact.kind is claim.kind for fact in own) else facts


def _metric_span(figure: Figure, is_difference: bool) -> tuple[float, float]:
    value, factor = figure.value - (0 if is_difference else figure.unit.zero), figure.unit.factor or 1
    return (value - figure.below) * factor, (value + figure.above) * factor


def _same_value(claim: Figure, fact: Figure) -> bool:
    if claim.kind is Kind.CLOCK:
        cycle = HALF_DAY if claim.unit is EITHER_HALF else 2 * HALF_DAY
        return (fact.value - claim.value + claim.below) % cycle <= claim.below + claim.above
    if claim.kind is Kind.DATE and min(claim.value, fact.value) < 100:
        return claim.value % 100 == fact.value % 100
    if claim.unit == fact.unit or not (claim.unit.factor and fact.unit.factor):
        return -claim.below - _MARGIN <= fact.value - claim.value <= claim.above + _MARGIN
    # The fact was rounded too, which shows once it is converted.
    is_difference = claim.role is Role.DIFFERENCE
    low, high = _metric_span(claim, is_difference)
    fact_low, fact_high = _metric_span(fact, is_difference)
    return low < fact_high and fact_low < high


def _differences(facts: Sequence[Figure]) -> list[Figure]:
    """Those that the facts state; else between two alike, or between a low and the high after it."""
    if stated := [fact for fact in facts if fact.role is Role.DIFFERENCE]:
        return [replace(fact, value=abs(fact.value)) for fact in stated]
    pairs = [pair for pair in combinations(facts, 2) if pair[0].role is pair[1].role]
    pairs += [pair for pair in pairwise(facts) if pair[0].role in (Role.LOW, Role.HIGH)]
    return [replace(one, value=abs(one.value - other.value)) for one, other in pairs]


def _candidates(claim: Figure, facts: Sequence[Figure]) -> list[Figure]:
    """The facts that the claim could be about."""
    facts = [fact for fact in facts if fact.kind is claim.kind]
    if claim.role is Role.DIFFERENCE:
        return _differences(facts)
    facts = [fact for fact in facts if fact.role is not Role.DIFFERENCE]
    if claim.weekday is not None:
        facts = [fact for fact in facts if fact.weekday in (None, claim.weekday)]
    if claim.role is None or claim.is_range_end:
        return facts
    if claim.kind is Kind.PERCENTAGE:  # a card prints the chance of rain without a label
        return [fact for fact in facts if (fact.role or Role.CHANCE) is claim.role]
    alike = [fact for fact in facts if fact.role is claim.role]
    unlabelled = [fact for fact in facts if fact.role is None]
    return alike + unlabelled if claim.role is Role.NOW else alike or unlabelled


def _is_supported(claim: Figure, facts: Sequence[Figure]) -> bool:
    if claim.kind is not Kind.BARE:
        return any(_same_value(claim, fact) for fact in _candidates(claim, facts))
    as_hour = Figure(EITHER_HALF, claim.value * 60)
    return (1 <= claim.value <= 12 and _is_supported(as_hour, facts)) or any(
        _same_value(replace(claim, unit=fact.unit), fact)
        for fact in facts
        if fact.kind not in (Kind.CLOCK, Kind.WEEKDAY, Kind.DATE, Kind.OFFSET)
    )


def agrees(words: str, facts: str) -> bool:
    """Whether each figure in `words` is also, as the same kind of thing, in `facts`: this turn's cards."""
    known, places = list(_figures(facts)), _figures_by_place(facts)
    claims = (figure for figure in _figures(words) if figure.is_claim)
    return all(_is_supported(claim, _facts_about(claim, known, places)) for claim in claims)


def mentions_figures(words: str) -> bool:
    """Whether the words hold a weather reading or a clock time."""
    return any(figure.kind in _WEATHER_OR_CLOCK for figure in _figures(words))
