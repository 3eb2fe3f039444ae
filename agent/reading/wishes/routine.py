"""The days and times of day on which something is to recur, and the period that it is to be about."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from agent.domain.resolving import clock_time
from agent.domain.subscriptions.rules import EVERY_DAY, WEEKEND, WORKING_WEEK
from agent.domain.when import TimePhrase, When
from agent.reading.clauses import REPEATS, Excerpt, cut_at
from agent.reading.counting import days_only
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention
from agent.reading.row import Row
from agent.reading.tokens import Token


class Unfit(Exception):
    """No command can do what is wished for."""


@dataclass
class Routine:
    named: set[int] = field(default_factory=set)  # weekdays, with Monday as 1
    left_out: set[int] = field(default_factory=set)
    hours: list[list[TimePhrase]] = field(default_factory=list)  # each a time of day, or a range's two ends
    about: When | None = None

    def days(self, otherwise: Iterable[int] = ()) -> list[int]:
        """None is every day. `otherwise` are those that the days which are left out are taken from."""
        days = self.named or {*(otherwise or EVERY_DAY)}
        return sorted(days - self.left_out) if self.named or self.left_out else []

    def times(self) -> list[str]:
        """Each as HH:MM. Raises Unfit for a range."""
        if any(len(ends) > 1 for ends in self.hours):
            raise Unfit
        said = [ends[0] for ends in self.hours]
        clocks = [one for one in said if one.hour is not None]
        parts = [one.part for one in said if one.hour is None]
        if len(clocks) == len(parts) == 1 and not (clocks[0].clock or clocks[0].part):
            clocks = [replace(clocks[0], part=parts[0])]  # "every evening, send it at 8"
        return list(dict.fromkeys(map(clock_of, clocks or said or [TimePhrase()])))


def clock_of(phrase: TimePhrase) -> str:
    if not (phrase.clock or phrase.part or phrase.minute) and 1 <= (phrase.hour or 0) <= 5:
        phrase = replace(phrase, clock="pm")  # few want a briefing before dawn without saying so
    return f"{clock_time(phrase):%H:%M}"


def routine_in(message: Excerpt, times: Sequence[Mention]) -> Routine:
    """Raises Unfit."""
    row, routine = message.row, Routine()
    days, left_out = routine.named, routine.left_out
    days.update(int(day) for listed in message.values("day_1") for day in listed.values())
    for mention in times:
        when = mention.when
        if not (when and when.phrases):
            raise Unfit
        if denial_of(row, mention):
            left_out.update(_days_of(row, mention, when.phrases))
        elif _is_told_about(row, mention, when.phrases[0]):
            if routine.about:
                raise Unfit
            routine.about = _period_told(when)
            routine.hours += _hours_of(row, mention, when.phrases) if when.has_clock else []
        else:
            days.update(_days_of(row, mention, when.phrases))
            routine.hours += _hours_of(row, mention, when.phrases)
    if message.has(Tag.EVERY) and not (
        days or left_out or routine.hours or message.has(Tag.DAILY, Tag.WEEKDAYS)
    ):
        raise Unfit
    if any(row[at].has(Tag.EVERY) and row[at + 1].has(Tag.THE_ONE, Tag.NUMBER) for at in message.indexes):
        raise Unfit  # "every other day"
    days.update(WORKING_WEEK if message.has(Tag.WEEKDAYS) else ())
    return routine


def days_value(days: Sequence[int]) -> Any:
    """As the commands take them."""
    return "weekdays" if tuple(days) == WORKING_WEEK else list(days) or "everyday"


def denial_of(row: Row, mention: Mention) -> Token | None:
    """The word that rules it out."""
    before, after = row.before(mention.first, Tag.BRIDGE, Tag.FOR), row[mention.last + 1]
    if before.has(Tag.NOT):
        return before
    is_denied_after = after.has(Tag.NOT) and after.is_unspaced and row[mention.last + 2].when is None
    return after if is_denied_after or row.after(mention.last, Tag.PARTICLE).has(Tag.NOT_AFTER) else None


def parts_of(message: Excerpt) -> list[Excerpt]:
    """ "Weekdays at 7 and weekends at 9" is two routines."""
    row = message.row
    marks = [
        (at, "hour" in when)
        for at in message.indexes
        for when in [row[at].when or {}]
        if row[at].has(Tag.WEEKDAYS) or {"hour", "weekday", "span"} & when.keys()
    ]
    runs = [next(run) for _, run in groupby(marks, key=lambda mark: mark[1])]
    if len(runs) < 4 or len(runs) % 2:
        return [message]
    starts = [
        next((one.first for one in message.times if one.first <= at <= one.last), at) for at, _ in runs[2::2]
    ]
    return cut_at(row, message.mentions, starts)


def _is_told_about(row: Row, mention: Mention, opening: TimePhrase) -> bool:
    """As "the weekend" is in "every Friday at 5, the weekend's weather"."""
    own = row.tokens[max(mention.first - 1, 0) : mention.last + 1]
    recurs = any(token.has(*REPEATS) for token in own)
    if opening.days is not None or opening.weeks is not None or opening.has_amount:
        if recurs and opening.has_amount and not opening.reach:
            raise Unfit  # "every two days"
        return True
    if opening.day or opening.month or opening.feast:
        raise Unfit  # a date comes only once
    is_beside_topic = row.after(mention.last, Tag.POSSESSIVE, Tag.PARTICLE).has(Tag.TOPIC) or (
        row[mention.first - 1].has(Tag.FOR) and row[mention.first - 2].has(Tag.TOPIC)
    )
    return opening.has_day and not recurs and (is_beside_topic or bool(opening.span and not opening.has_time))


def _period_told(when: When) -> When:
    if not when.has_clock:
        return when
    return When(when.day_words or when.words, (days_only(when.phrases[0]),))


def _is_range(row: Row, mention: Mention) -> bool:
    inner = row.tokens[mention.first : mention.last + 1]
    return row.before(mention.first).has(Tag.BETWEEN) or not any(one.has(Tag.AND, Tag.OR) for one in inner)


def _days_of(row: Row, mention: Mention, phrases: Sequence[TimePhrase]) -> Iterator[int]:
    days = [one.weekday for one in phrases if one.weekday]
    if len(days) == 2 and _is_range(row, mention):
        days = [(days[0] + step - 1) % 7 + 1 for step in range((days[1] - days[0]) % 7 + 1)]
    yield from days
    for phrase in phrases:
        yield from {"weekend": WEEKEND, "workweek": WORKING_WEEK}.get(phrase.span or "", ())


def _hours_of(row: Row, mention: Mention, phrases: Sequence[TimePhrase]) -> list[list[TimePhrase]]:
    timed = [
        TimePhrase(part=one.part, hour=one.hour, minute=one.minute, clock=one.clock, edge=one.edge)
        for one in phrases
        if one.has_time
    ]
    return [timed] if timed and _is_range(row, mention) else [[one] for one in timed]
