"""Wishes for a later message: which kind is meant, and whether it is to begin or end."""

import re

from agent.domain.question import Intent, Question
from agent.domain.response import CommandCall, together
from agent.reading.clauses import REPEATS, Excerpt
from agent.reading.keywords import meaning_of
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionKind
from agent.reading.periods import one_period
from agent.reading.wishes.alerts import alerts, is_notice, kinds_in
from agent.reading.wishes.routine import Unfit, days_value, denial_of, parts_of, routine_in

_ENDS_IN_NUMBER = re.compile(r"([^\d#]{1,20})#?([0-9]{1,9})")
_MOST_BRIEFINGS = 4


def is_wish_for_later(message: Excerpt) -> bool:
    """Such a message is not answered now, even if no proposal fits it."""
    row = message.row  # in "the boss told me to go", someone else does the telling
    is_asked_of_us = any(
        row[at].has(Tag.NOTIFY, Tag.REMIND) and not row[at - 1].has(Tag.KIN, Tag.OTHER)
        for at in message.indexes
    )
    if is_asked_of_us and not message.is_past:
        return not message.has(Tag.WHETHER) or message.has(Tag.YOU, Tag.WHENEVER)
    has_limit = any("side" in one for one in message.values("amount"))
    is_dated = any(
        one.when and one.when.has_day and not (has_limit and is_notice(one)) for one in message.times
    )
    if message.has(*REPEATS):
        is_wanted = message.has(Tag.TELL) or not (message.asks or message.has(Tag.REMARK, Tag.SELF))
        is_about_it = message.has(Tag.TOPIC) or bool(
            message.has(Tag.WHENEVER, Tag.TELL) and kinds_in(message)
        )
        return is_wanted and is_about_it and not (is_dated and _is_of_certain_days(message))
    if not message.has(Tag.TELL) or message.has(Tag.WHETHER):
        return False  # "tell me whether it will rain before noon" wants its answer now
    is_of_a_limit = has_limit and not message.has(Tag.IT_IS)
    is_awaited = (message.has(Tag.WHENEVER) or is_of_a_limit) and not is_dated and bool(kinds_in(message))
    return message.has(Tag.CHANGE) or is_awaited


def _is_of_certain_days(message: Excerpt) -> bool:
    """As in "the weather for each day this week", which asks for nothing that recurs."""
    phrases = [phrase for one in message.times if one.when for phrase in one.when.phrases]
    has_hour = any(one.hour is not None for one in phrases)
    is_weekly = message.has(Tag.EVERY) and any(one.weekday or one.span for one in phrases)
    is_for_the_morrow = any(one.days == 1 for one in phrases)
    is_repeated = any(message.row[one.first - 1].has(Tag.EVERY) for one in message.times)
    return not (is_weekly or (message.has(Tag.TELL) and (is_repeated or is_for_the_morrow or has_hour)))


def is_called_off(message: Excerpt) -> bool:
    """As in "don't warn me about rain"."""
    if not (message.weather_cues or message.has(Tag.BRIEFING, Tag.ALERT)):
        return False
    row, is_routine = message.row, message.has(*REPEATS)
    verbs = (Tag.NOTIFY, Tag.REMIND, *((Tag.TELL, *REPEATS) if is_routine else ()))
    return any(
        row.after(at, Tag.PARTICLE, Tag.ARTICLE).has(*verbs) or row[at - 1].has(Tag.NOTIFY)
        for at in _loose_denials(message)
    )


def _loose_denials(message: Excerpt) -> list[int]:
    """Each "not" that rules out no day."""
    row = message.row
    used = {denial_of(row, one) for one in message.times if one.when and one.when.has_day}
    return [at for at in message.indexes if row[at].has(Tag.NOT) and row[at] not in used]


def number_to_cancel(message: Excerpt) -> CommandCall | None:
    """As in "cancel #2", which is also what the button says."""
    found = _ENDS_IN_NUMBER.fullmatch(message.typed)
    if found and meaning_of(found[1].strip(), ("cancel",)):
        return CommandCall("subscriptions", {"cancel": found[2]})
    return None


def subscription(message: Excerpt, previous: Question | None) -> CommandCall | None:
    places = [one.name for one in message.places if one.is_named]
    is_same_again = _is_same_each_day(message, previous)
    if not (is_same_again or is_wish_for_later(message)) or not (name := _command(message, is_same_again)):
        return None
    if previous and (is_same_again or any(one.kind is MentionKind.THERE for one in message.places)):
        places = places or list(previous.places[-1:])
    is_everyone = message.has(Tag.EVERYONE) or (
        is_same_again and previous and previous.intent is Intent.EVERYONE
    )
    try:
        if len(places) > 1 or _loose_denials(message):
            raise Unfit
        if name == "daily":
            call = _briefings(message, bool(is_everyone))
        else:
            call = _watch(message) if name == "watch" else alerts(message)
    except Unfit:
        return CommandCall(name)
    return call.at(next(iter(places), None))


def _is_same_each_day(message: Excerpt, previous: Question | None) -> bool:
    """As in "send me that every morning", which says neither what nor where."""
    if not (previous and previous.intent in (Intent.WEATHER, Intent.EVERYONE) and len(previous.places) < 2):
        return False
    says_more = message.strays or message.places or message.weather_cues or message.time_cues
    return message.has(Tag.TELL, Tag.NOTIFY) and message.has(*REPEATS) and not says_more


def _command(message: Excerpt, is_same_again: bool) -> str | None:
    """None for an ordinary reminder."""
    kinds, is_conditional = kinds_in(message), message.has(Tag.WHENEVER, Tag.CHANGE)
    is_alert = bool(kinds) and (is_conditional or message.has(Tag.NOTIFY) or not message.has(Tag.TOPIC))
    if message.has(*REPEATS) and not is_alert:
        return "daily" if is_same_again or message.has(Tag.TOPIC) else None
    if message.has(Tag.REMIND) and message.has(Tag.NEED, Tag.FOR) and not is_conditional:
        return None
    is_dated = any(one.when and one.when.has_day and not is_notice(one) for one in message.times)
    if (
        is_dated
        and not message.has(*REPEATS)
        and not any(denial_of(message.row, one) for one in message.times)
    ):
        return "watch" if kinds or message.has(Tag.CHANGE) else None
    is_of_weather = kinds or (message.weather_cues and (is_conditional or message.values("amount")))
    return "alert" if is_of_weather or any(cue.has(Tag.STRONG) for cue in message.weather_cues) else None


def _watch(message: Excerpt) -> CommandCall:
    when = one_period(message.times)
    if not when or message.values("amount") or any(one.has_time or one.has_amount for one in when.phrases):
        raise Unfit
    return CommandCall("watch", {"when": when})


def _briefings(message: Excerpt, is_everyone: bool) -> CommandCall:
    calls = []
    for routine in (routine_in(part, part.times) for part in parts_of(message)):
        values = {"days": days_value(routine.days())}
        values |= {"about": routine.about} if routine.about else {}
        values |= {"everyone": True} if is_everyone else {}
        calls += [CommandCall("daily", {"time": time, **values}) for time in routine.times()]
    if len(calls) > _MOST_BRIEFINGS or message.has_spare_number:
        raise Unfit
    return together(calls)
