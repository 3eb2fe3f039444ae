"""Pairs of place and time, from the chosen mentions and what the last question leaves to them."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from agent.domain.question import Target
from agent.domain.when import TimePhrase, When
from agent.reading.counting import days_only
from agent.reading.mentions import Mention, MentionKind

_NOW = (TimePhrase(now=True),)


def merged(times: Sequence[Mention]) -> list[tuple[Mention, When]]:
    """One period for each day that is named. Hours that stand apart go to the nearest day."""
    said: list[tuple[Mention, When]] = []
    for one, when in ((one, one.when) for one in times if one.when):
        if said and said[-1][1].has_day and when.has_day and when.phrases[0].edge == "until":
            said[-1] = (
                said[-1][0],
                continuing(when, said[-1][1], is_fragment=False),
            )  # "Friday, until Sunday"
        else:
            said.append((one, when))
    days = [(one, when) for one, when in said if when.has_day or when.phrases in ((), _NOW)]
    hours = [pair for pair in said if pair not in days]
    if not days or not hours:
        return said
    periods = []
    for day, when in days:
        own = [
            (one, its)
            for one, its in hours
            if day is min(days, key=lambda pair: abs(pair[0].first - one.first))[0]
        ]
        if when.phrases == _NOW:
            periods += [(day, its) for _, its in own] or [(day, when)]
            continue
        timed = {one.first: with_hours(when, its) for one, its in own}
        if not own or any(_are_two_times(when, its) for _, its in own):
            timed[day.first] = when
        periods += [(day, timed[at]) for at in sorted(timed)]
    return periods


def _are_two_times(dated: When, hours: When) -> bool:
    """As "Friday at 8" and "at 9pm" are. "Sunday morning" and "at 10" are one."""
    first, second = dated.phrases[:1], hours.phrases[:1]
    are_parts = all(one.part and one.hour is None for one in (*first, *second))
    return bool(first) and ((dated.has_clock and hours.has_clock) or (are_parts and first != second))


def with_hours(days: When, hours: When) -> When:
    """ "Sunday morning" and "at 5pm" give Sunday at 5pm."""
    if not days.phrases or not hours.phrases:
        return days
    opening, *rest = hours.phrases
    said = {name: getattr(opening, name) for name in ("part", "hour", "minute", "clock", "edge")}
    dated = [phrase for phrase in days.phrases if phrase.has_day or phrase.has_amount]
    if not (opening.part or opening.clock):
        said["part"] = dated[0].part  # "tonight", and then "at 8"
    if opening.hour is None and dated[0].hour is not None and not (dated[0].part or dated[0].clock):
        said |= {"hour": dated[0].hour, "minute": dated[0].minute}  # "Friday at 8", and then "in the evening"
    phrases = [replace(phrase, **said) for phrase in dated]
    day_words, hour_words = days.day_words or days.words, hours.hour_words or hours.words
    return When(f"{day_words} {hour_words}", (*phrases, *map(_hours_only, rest)), day_words, hour_words)


def without_hours(when: When) -> When | None:
    phrases = tuple(days_only(one) for one in when.phrases if one.has_day or one.amount_days)
    return When(when.day_words or when.words, phrases, when.day_words) if phrases else None


def in_any_year(when: When) -> When:
    return replace(when, phrases=tuple(replace(one, tense=None) for one in when.phrases))


def continuing(when: When, earlier: When | None, is_fragment: bool) -> When:
    """A new time of day keeps the day. In a fragment, a new day keeps the hours, week and tense."""
    if earlier is None or not when.phrases or not earlier.phrases or when.phrases == _NOW:
        return when
    said, before = when.phrases[0], earlier.phrases[0]
    if (
        said == TimePhrase(years=said.years, year=said.year, tense=said.tense)
        and before.day
        and said != TimePhrase()
    ):
        days = (replace(one, years=said.years, year=said.year) for one in earlier.phrases)  # "and last year?"
        return When(f"{earlier.words} {when.words}", tuple(days))
    if said.clock and not (said.has_time or said.has_day):  # "no, pm"
        same = (replace(one, clock=said.clock, part=None) for one in earlier.phrases)
        return replace(earlier, words=f"{earlier.words} {when.words}", phrases=tuple(same))
    if not when.has_day:
        when = _in_same_half(when, before)
        if earlier.is_present and not (is_fragment or when.looks_back):
            return when  # after a question about today, "in the morning" is still the next one
        return with_hours(day, when) if (day := without_hours(earlier)) else when
    if said.edge == "until" and len(when.phrases) == 1 and before.has_day and not before.looks_back:
        return When(f"{earlier.words} {when.words}", (days_only(before), replace(said, edge=None)))
    if not is_fragment or (len(when.phrases) > 1 and not said.weekday):
        return when
    when = replace(when, phrases=(_in_same_stretch(said, before), *when.phrases[1:]))
    said = when.phrases[0]
    is_one_day = len(when.phrases) == 1 and (
        said.days is not None or bool(said.weekday or said.day or said.feast)
    )
    has_hours = (
        before.has_time and (before.hour is not None or before.part != "night") and not before.has_amount
    )
    if is_one_day and has_hours and not (said.has_time or said.has_amount or said.edge):
        return (
            with_hours(when, replace(earlier, words=earlier.hour_words))
            if sum(p.has_day for p in earlier.phrases) < 2
            else when
        )
    return when


def _in_same_stretch(said: TimePhrase, before: TimePhrase) -> TimePhrase:
    """A bare weekday or date keeps the week, the month and the tense of the last."""
    if before.edge == "until":
        return said  # those days begin today
    if (
        said.weekday
        and (before.weekday or before.weeks is not None)
        and not said.is_relative
        and not said.day
        and not said.tense
    ):
        said = replace(said, weeks=before.weeks or None, tense=before.tense)
    elif said.weekday and (before.days or 0) < 0 and not (said.is_relative or said.day or said.tense):
        said = replace(said, tense="past")
    elif said.weekday and before.day and before.span and not (said.is_relative or said.day or said.tense):
        said = replace(said, weekday=None, near_weekday=said.weekday, day=before.day, month=before.month)
    elif (
        (said.day or said.month)
        and not said.is_relative
        and (not said.tense or (said.tense == "future" and before.day))
    ):
        tense = before.tense if before.day or before.month else None
        is_gone = before.looks_back and before.is_relative and not said.day  # "last week?", "and December?"
        said = replace(said, tense="past" if is_gone else tense, year=said.year or before.year)
        said = replace(said, month=said.month or (before.month if before.feast in (None, "fixed") else None))
        said = replace(said, years=before.years if said.month else None)
    return said


def _in_same_half(when: When, before: TimePhrase) -> When:
    """After 6pm, the 8 of "what about 8?" is 8pm."""
    said, *rest = when.phrases
    if rest or said.hour is None or before.hour is None or said.clock or said.part:
        return when
    is_near = before.clock != "24h" and said.hour < 12 and abs(said.hour - before.hour % 12) <= 3
    part = None if before.part == "noon" else before.part
    return replace(when, phrases=(replace(said, clock=before.clock, part=part),)) if is_near else when


def paired(
    places: Sequence[Sequence[Target]], times: Sequence[Sequence[When]], order: Sequence[int]
) -> Iterator[Target]:
    """Each list of places with its own list of times. `order` gives the index of the times for each."""
    for own, index in zip(places, order, strict=True):
        whens = [when for listed in times for when in listed] if index < 0 else times[index]
        for place in own:
            yield from (replace(place, when=when) for when in _adjoined(whens)) if whens else (place,)


def target_of(mention: Mention) -> Target:
    return Target(mention.name, name=mention.name if mention.kind is MentionKind.PERSONAL else None)


def _adjoined(whens: Sequence[When]) -> list[When | None]:
    """Days that follow each other become one period."""
    joined: list[When] = []
    for when in dict.fromkeys(whens):
        if (
            joined
            and joined[-1].phrases
            and len(when.phrases) == 1
            and _is_next_day(joined[-1].phrases[-1], when.phrases[0])
        ):
            before = joined.pop()
            when = When(f"{before.words} – {when.words}", (before.phrases[0], when.phrases[0]))
        joined.append(when)
    return [None if when.phrases == _NOW else when for when in joined]


def _is_next_day(before: TimePhrase, after: TimePhrase) -> bool:
    differing = [
        field.name
        for field in fields(TimePhrase)
        if getattr(before, field.name) != getattr(after, field.name)
    ]
    if before.has_time or differing not in (["days"], ["day"], ["weekday"], ["near_weekday"]):
        return False
    one, other = getattr(before, differing[0]), getattr(after, differing[0])
    return one is not None and one + 1 == other


def _hours_only(phrase: TimePhrase) -> TimePhrase:
    return TimePhrase(part=phrase.part, hour=phrase.hour, minute=phrase.minute, clock=phrase.clock)
