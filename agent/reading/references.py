"""What a message leans on: the last question, or something further back that it points at."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from agent.domain.folding import fold
from agent.domain.question import Intent, Question
from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.situation import Recalled
from agent.reading.tense import in_tense

_MOST_RECALLED = 6


def resumed(message: Excerpt, previous: Question | None, asked: Sequence[Question]) -> Question | None:
    """`asked` are the questions before the last."""
    if previous and len(previous.places) < 2 and any(one.pick is not None for one in message.mentions):
        return _with_earlier_places(previous, asked)
    before = asked[-1] if asked else None
    if previous is None or before is None or before.intent is Intent.TIME:
        return previous
    if previous.intent is Intent.TIME:
        # "What time is it there?" only interrupts the talk about a place's weather.
        is_weather = not message.time_cues and (message.weather_cues or message.times)
        return before if is_weather and not previous.when and previous.places == before.places else previous
    named = {one.name for one in message.places}
    if message.has(Tag.THE_ONE) and named and named <= {*before.places} - {*previous.places}:
        return before  # "the Oslo one again, in the evening"
    is_of_places = previous.places != before.places
    is_open = not (message.places if is_of_places else message.times)
    asks_which = (
        message.has(Tag.COMPARE)
        and message.has(Tag.ASK)
        and not (message.mentions or message.has(Tag.THAN, Tag.WHICH_DAY))
    )
    compares = message.has(Tag.BOTH) or asks_which
    if len(previous.targets) == len(before.targets) == 1 and is_open and compares:
        return replace(
            previous, targets=tuple(dict.fromkeys((*before.targets, *previous.targets)))
        )  # "which of the two"
    return previous


def _with_earlier_places(previous: Question, asked: Sequence[Question]) -> Question:
    """ "The first one" counts among the places that were asked about in turn."""
    latest = {target.place: target for one in (*asked, previous) for target in one.targets if target.place}
    return replace(previous, targets=tuple(latest.values())) if len(latest) > 1 else previous


def recalled(
    earlier: Sequence[Sequence[Inquiry]], asked: Sequence[Question], settled: Callable[[str], str]
) -> list[Recalled]:
    """From the inquiries of the last messages, and the last questions. Both come oldest first."""
    previous = asked[-1] if asked else None
    found: dict[object, Recalled] = {}
    for age, inquiries in enumerate(reversed(earlier), 1):
        for clause in (one for inquiry in inquiries for one in in_tense(inquiry).clauses):
            named = (one for one in clause.places if one.kind is MentionKind.PLACE and not one.is_zone)
            towns = [replace(one, name=settled(one.name or "")) for one in named]
            days = [one for one in clause.times if one.when and one.when.has_day]
            pairs = [(town, _nearest(town, days)) for town in towns]
            for town, day in (
                *pairs,
                *((None, one) for one in days if all(one is not day for _, day in pairs)),
            ):
                own = _recalled(town, day, clause, age, previous)
                found.setdefault((own.place, own.when), own)
    for age, question in list(enumerate(reversed(asked), 1))[1:]:
        for target in question.targets:
            if target.place and all(one.place != target.place for one in found.values()):
                features = [f"asked first:{question is asked[0]}"]
                found[target] = Recalled(target.place, target.when, age, frozenset(), False, False, features)
    return list(found.values())[:_MOST_RECALLED]


def _nearest(mention: Mention, others: Sequence[Mention]) -> Mention | None:
    return min(others, key=lambda other: abs(other.first - mention.first), default=None)


def _recalled(
    town: Mention | None, day: Mention | None, clause: Excerpt, age: int, previous: Question | None
) -> Recalled:
    place, when = town.name if town else None, day.when if day else None
    targets = previous.targets if previous else ()
    was_asked = any(one.place == place if place else one.when == when for one in targets)
    opener = clause.row.before(next(one.first for one in (town, day) if one))
    features = [
        f"asked:{was_asked}",
        *(f"after:{tag}" for tag in opener.tags),
        *(f"in:{tag}" for tag in clause.tags),
    ]
    return Recalled(place, when, age, clause.content, clause.has(Tag.KIN, Tag.OTHER), was_asked, features)


def swapped(message: Excerpt, previous: Question | None) -> Question | None:
    """For "the other way round", after two places with a day each."""
    if previous is None or len(previous.targets) != 2 or not message.has(Tag.SWAP):
        return None
    names_another = any(one.name and one.name not in previous.places for one in message.places)
    if names_another or any(
        phrase.has_day for one in message.times if one.when for phrase in one.when.phrases
    ):
        return None
    first, second = previous.targets
    return replace(previous, targets=(replace(first, when=second.when), replace(second, when=first.when)))


def speaks_of_someone(message: Excerpt) -> bool:
    """And names no place for them."""
    places = message.places
    is_theirs = message.has(Tag.KIN, Tag.OTHER) or any(one.kind is MentionKind.PERSONAL for one in places)
    is_placed = any(one.kind in (MentionKind.PLACE, MentionKind.HERE) or one.population for one in places)
    return is_theirs and not (is_placed or message.has(Tag.REPAIR))


def about_someone(
    message: Excerpt, previous: Question | None, earlier: Sequence[Sequence[Inquiry]]
) -> Question | None:
    """For "what has she got?", the last question moved to where an earlier message put her."""
    kin = {fold(message.row[at].typed) for at in message.indexes if message.row[at].has(Tag.KIN)}
    for inquiries in reversed(earlier):
        if town := _their_town([clause for inquiry in inquiries for clause in inquiry.clauses], kin):
            if previous and previous.places == (town.name,):
                return previous
            own = [one for one in previous.targets if one.place == town.name] if previous else []
            moved = previous or Question(Intent.WEATHER)
            if moved.intent is Intent.TIME and not message.time_cues:
                moved = Question(Intent.WEATHER, moved.targets)
            moved = moved.at(town.name or "")
            return replace(moved, targets=tuple(own) or moved.targets)
        if any(clause.places for inquiry in inquiries for clause in inquiry.clauses):
            break
    return None


def _their_town(clauses: Sequence[Excerpt], kin: set[str]) -> Mention | None:
    for clause in clauses:
        people = [
            at
            for at in clause.indexes
            if clause.row[at].has(Tag.KIN) and (not kin or fold(clause.row[at].typed) in kin)
        ]
        towns = [one for one in clause.places if one.kind is MentionKind.PLACE and one.population]
        if people and towns:
            return min(towns, key=lambda town: abs(town.first - people[0]))
    return None
