"""Words that are known to hold a place: a command's or a tool's arguments, or the reply to "Where?"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from agent.domain.question import Focus, Intent, Question, targets_at
from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.conversions import Conversion
from agent.reading.features import Features
from agent.reading.focuses import focus_of
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.periods import one_period
from agent.reading.place_names import PlaceFinder
from agent.reading.row import Row
from agent.reading.situation import Situation
from agent.reading.time_phrases import find_times
from agent.reading.tokens import CITY, PERSONS

_BETWEEN_NAMES = (Tag.AND, Tag.OR, Tag.HERE, Tag.AT, Tag.TO, Tag.THAN, Tag.ASK, Tag.WHEN, Tag.IS_IT)
_AROUND_NAMES = (Tag.FOR, Tag.PARTICLE, Tag.STOP, Tag.PAUSE, Tag.MARK, Tag.BRIDGE)
_TALK = (Tag.COURTESY, Tag.GREETING, Tag.THANKS, Tag.FAREWELL, Tag.VETO, Tag.ASK, Tag.REMARK, *PERSONS)
_LONGEST_ANSWER = 4  # words


def argument_question(row: Row, finder: PlaceFinder) -> Question:
    if _is_town(row, len(row.tokens) - 1, finder):
        return Question(Intent.WEATHER).at(row.text.strip())
    found = finder.find(row, respells=False)
    inside = {
        at for one in found if one.is_named and one.chance > 0.5 for at in range(one.first, one.last + 1)
    }
    times = [one for one in find_times(row, inside) if one.when and one.when.phrases]
    places = list(_places(row, finder, inside, times))
    here = [one for one in found if one.kind is MentionKind.HERE]
    excerpt = Excerpt(
        row, range(len(row.tokens)), sorted([*places, *here, *times], key=lambda one: one.first)
    )
    inquiry, when = Inquiry([excerpt], [excerpt]), one_period(times)
    names = tuple(dict.fromkeys(one.name for one in places if one.name))
    is_conversion = when and when.has_clock and len(places) + len(here) > 1 and not excerpt.has(Tag.AND)
    if is_conversion and not excerpt.weather_cues:
        clock = next(one for one in excerpt.times if one.when and one.when.has_clock)
        conversion = Conversion(inquiry, clock, Situation(), Features(inquiry, Situation()))
        return max(conversion.questions(), key=lambda reading: reading[1][0].prior)[0]
    when = None if when and all(phrase.now for phrase in when.phrases) else when
    question = Question(Intent.WEATHER, targets_at(names, when), units=excerpt.units)
    if excerpt.time_cues and not excerpt.weather_cues:
        return replace(question, intent=Intent.TIME, focus=excerpt.focuses(Intent.TIME)[0])
    return replace(
        question, focus=focus_of(inquiry, len(names) > 1, bool(when)) if row.tokens else Focus.GENERAL
    )


def places_in_answer(row: Row, finder: PlaceFinder) -> tuple[str, ...]:
    """After "Where?", a few unknown words are a place even if the gazetteer lacks them."""
    last = len(row.tokens) - 1 - row[len(row.tokens) - 1].has(Tag.STOP)
    if last < 0:
        return ()
    name, tokens = row.typed(0, last), row.tokens[: last + 1]
    if any(token.has(*_TALK) for token in tokens):
        return (name,) if (finder.population(name) or 0) >= CITY and len(name) > 3 else ()
    is_name = all(token.is_name or token.has(Tag.JOINT, Tag.PAUSE, Tag.LANDMARK) for token in tokens)
    if is_name and any(token.is_name for token in tokens) and len(name.split()) <= _LONGEST_ANSWER:
        return tuple(finder.mention(row, *span).name or "" for span in finder.listed(row, 0, last))
    return (name,) if _is_town(row, last, finder) else ()


def _is_town(row: Row, last: int, finder: PlaceFinder) -> bool:
    """True of Nice and "Sunrise, Florida", but alone the towns called Sunrise and Rain lose to the words."""
    tokens = row.tokens[: last + 1]
    population = finder.population(row.typed(0, last)) if tokens else None
    if population is not None and any(token.has(Tag.PAUSE) for token in tokens[1:-1]):
        return True
    if population is None or any(token.when or token.has(Tag.TOPIC, Tag.HERE, Tag.AND) for token in tokens):
        return False
    return population >= CITY or not any(token.cue for token in tokens)


def _places(row: Row, finder: PlaceFinder, inside: set[int], times: list[Mention]) -> Iterator[Mention]:
    """Whatever is no time, cue or small word."""
    timed = {at for one in times for at in range(one.first, one.last + 1)}

    def parts_names(index: int) -> bool:
        token = row[index]
        is_word = token.cue or "units" in (token.value or ()) or token.has(*_BETWEEN_NAMES)
        return index not in inside and bool(index in timed or is_word)

    for is_gap, group in groupby(range(len(row.tokens)), parts_names):
        kept = [index for index in group if index in inside or not row[index].has(*_AROUND_NAMES)]
        if is_gap or not kept:
            continue
        unknown = (Tag.NUMBER, Tag.SOMEWHERE, Tag.UNDATED, Tag.VETO, Tag.KIN)
        is_unknown = any(index in inside or row[index].is_name or row[index].has(*unknown) for index in kept)
        if is_unknown or (finder.population(row.typed(kept[0], kept[-1])) or 0) >= CITY:
            yield from (finder.mention(row, *span) for span in finder.listed(row, kept[0], kept[-1]))
