"""An inquiry for the time or the date as a `Question`: which clocks, and from which to which."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from agent.domain.question import OWN_CLOCK, Focus, Intent, Question, Target
from agent.domain.when import TimePhrase, When
from agent.reading.clauses import Inquiry
from agent.reading.conversions import Conversion, named_clocks
from agent.reading.evidence import Choice, Way
from agent.reading.features import Features
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionKind
from agent.reading.periods import one_period
from agent.reading.roles import Selection
from agent.reading.situation import Situation
from agent.reading.targets import continuing, target_of

_DECISIVE = (
    *(Focus.WORKING_HOURS, Focus.MEETING, Focus.DAYS_UNTIL, Focus.DIFFERENCE, Focus.LUNAR_DATE),
    *(Focus.GENERAL, Focus.WEEKDAY, Focus.DATE),
)
_TWO_SIDED = (Focus.DIFFERENCE, Focus.MEETING, Focus.WORKING_HOURS)
_UNLIKELY = -3  # log-odds


def time_questions(
    inquiry: Inquiry,
    selection: Selection,
    situation: Situation,
    is_fragment: bool,
    features: Features,
) -> Iterator[Way]:
    core, whole, previous = inquiry.core, inquiry.whole, situation.previous
    focus = _focus(inquiry)
    clock = next((one for one in (*core.times, *whole.times) if one.when and one.when.has_clock), None)
    is_placed = whole.places or (previous and previous.places and not is_fragment)
    converts = clock and is_placed and focus not in (Focus.MEETING, Focus.WORKING_HOURS, Focus.DAYS_UNTIL)
    if clock and converts:
        yield from Conversion(inquiry, clock, situation, features).questions()
        if clock in core.times:  # one in a story may be no part of it: "what time is it? I sleep at 9"
            return
    if is_fragment and previous and not converts:
        yield from _continuations(selection, previous, features, 0)
        return
    chosen = [one for one in selection.mentions if not one.is_time]
    places = named_clocks(
        whole.places
        if focus in _TWO_SIDED and len(chosen) < 2
        else core.places
        if len(core.places) > 1
        else chosen,
        previous,
        are_listed=any(
            right.first == left.last + 2 and core.row[left.last + 1].has(Tag.AND)
            for left, right in pairwise(core.places)
        ),
    )
    is_linked = (
        situation.is_same_message
        or core.has(Tag.FOLLOW, Tag.OTHER, Tag.THERE)
        or (focus in _TWO_SIDED and not places)
    )
    if previous and not places and is_linked and (focus in _TWO_SIDED or not chosen):
        places = [replace(one, when=None) for one in previous.targets]
    keeps_clock = core.has(Tag.THEN) or (core.has(Tag.FOLLOW) and bool(chosen) and focus is Focus.GENERAL)
    may_keep_clock = previous and previous.origin and not core.times
    if previous and may_keep_clock:
        yield from _continuations(selection, previous, features, 0 if keeps_clock else _UNLIKELY)
    when = _day_asked(core.times, focus)
    targets = tuple(dict.fromkeys(replace(one, when=when) for one in places or [Target()]))
    yield (
        Question(Intent.TIME, targets, focus),
        (Choice("clock", _UNLIKELY if converts or (may_keep_clock and keeps_clock) else 0, ()),),
    )


def _continuations(
    selection: Selection, previous: Question, features: Features, prior: float
) -> Iterator[Way]:
    """A new place is most often one more to tell the time for, but may be where the clock is."""
    places = [one for one in selection.mentions if not one.is_time and one.kind is not MentionKind.THERE]
    when = one_period([one for one in selection.mentions if one.is_time])
    when = continuing(when, previous.when, is_fragment=True) if when else previous.when
    when = None if when and when.phrases == (TimePhrase(now=True),) else when
    targets = tuple(replace(one, when=when) for one in [*map(target_of, places)] or previous.targets)
    question = replace(previous, targets=targets, origin=previous.origin if when else None)
    yield question, (Choice("same clock", prior, features.message),)
    if question.origin and len(places) == 1:
        kept = tuple(replace(one, when=when) for one in previous.targets)
        moved = replace(previous, targets=kept, origin=places[0].name or OWN_CLOCK)
        yield moved, (Choice("other origin", prior + _UNLIKELY, features.message),)


def _focus(inquiry: Inquiry) -> Focus:
    core = inquiry.core
    focuses = core.focuses(Intent.TIME)
    phrases = [phrase for one in core.times if one.when for phrase in one.when.phrases]
    if Focus.GENERAL in focuses and core.has(Tag.THAN) and core.places:
        return Focus.DIFFERENCE
    if len(focuses) > 1 and any(one.has_day and one.days != 0 and one.hour is None for one in phrases):
        focuses = [focus for focus in focuses if focus is not Focus.GENERAL]
    if focuses:
        return next(focus for focus in _DECISIVE if focus in focuses)
    if not any(one.has_day for one in phrases):
        return (
            Focus.DIFFERENCE if len(core.places) > 1 and core.has(Tag.TO) and not phrases else Focus.GENERAL
        )
    is_guess = len(phrases) > 1 and any(one == TimePhrase(weekday=one.weekday) for one in phrases)
    return Focus.WEEKDAY if is_guess else Focus.DATE


def _day_asked(times: Sequence[Mention], focus: Focus) -> When | None:
    """In "Is the 5th a Friday?" the weekday is the person's guess, and in "Is today the 5th?" the date is."""
    whens = [one.when for one in times if one.when and one.when.phrases != (TimePhrase(now=True),)]
    if focus is Focus.GENERAL:
        return next((when for when in whens if any(one.has_amount for one in when.phrases)), None)
    if focus is Focus.DAYS_UNTIL:
        ends = [
            replace(when, phrases=(replace(when.phrases[-1], edge=None, tense="future"),))
            for when in whens
            if when.phrases
        ]
        return next((when for when in reversed(ends) if not when.is_present), None)
    if focus in _TWO_SIDED:
        return one_period(times)
    by_certainty = sorted(
        whens, key=lambda when: [(one.days is None, not (one.day or one.feast)) for one in when.phrases]
    )
    return next(iter(by_certainty), None)
