"""Wishes to change a briefing or an alert that is there already."""

from typing import Any

from agent.domain.resolving import clock_time
from agent.domain.response import CommandCall
from agent.domain.when import TimePhrase
from agent.reading.clauses import REPEATS, Excerpt
from agent.reading.lexicon import Tag
from agent.reading.time_words import as_clock
from agent.reading.wishes.alerts import kinds_in, schedules, threshold
from agent.reading.wishes.routine import Unfit, days_value, denial_of, routine_in


def change(message: Excerpt) -> CommandCall | None:
    """As in "move my briefing to 6:30", "no briefing on Sundays" and "change my wind alert to 70"."""
    is_moved, drops_a_day = message.has(Tag.MOVE), any(denial_of(message.row, one) for one in message.times)
    if not (is_moved or drops_a_day) or (message.has(Tag.WHETHER) and not message.has(Tag.YOU)):
        return None
    kinds = kinds_in(message)
    is_of_an_alert = is_moved and len(kinds) == 1 and message.has(Tag.ALERT, Tag.REMIND)
    is_sent = message.has(Tag.TELL) and (message.has(*REPEATS) if is_moved else _only_drops_days(message))
    is_of_a_briefing = message.has(Tag.BRIEFING) or (is_sent and not kinds)
    try:
        if is_of_an_alert:
            name, values = "alert", {"kind": kinds[0], **_change_of_alert(message, kinds[0])}
        elif is_of_a_briefing and (is_moved or not message.has(Tag.DAILY)):
            name, values = "daily", _change_of_briefing(message)
        else:
            return None
    except Unfit:
        return CommandCall("alert" if is_of_an_alert else "daily")
    return CommandCall(name, values | {"change": True}).at(next((one.name for one in message.places), None))


def _only_drops_days(message: Excerpt) -> bool:
    """With an hour or a day to tell of, it is another wish."""
    phrases = [phrase for one in message.times if one.when for phrase in one.when.phrases]
    is_all_denied = all(denial_of(message.row, one) for one in message.times)
    return is_all_denied and not any(one.is_relative for one in phrases)


def _change_of_briefing(message: Excerpt) -> dict[str, Any]:
    routine, values = routine_in(message, message.times), dict[str, Any]()
    if clock := last_clock(message):
        values |= {"time": f"{clock_time(clock):%H:%M}"} | (
            {"either_half": True} if is_either_half(clock) else {}
        )
    if routine.named:
        values["days"] = days_value(routine.days())
    elif routine.left_out:
        values["not_on"] = sorted(routine.left_out)
    if not values or (routine.about and routine.about.phrases[0].has_amount):
        raise Unfit
    return values | ({"about": routine.about} if routine.about else {})


def _change_of_alert(message: Excerpt, kind: str) -> dict[str, Any]:
    schedule, *others = schedules(routine_in(message, message.times))
    if others or not (values := schedule | (last_limit(message, kind) or {})):
        raise Unfit
    return values


def last_clock(message: Excerpt) -> TimePhrase | None:
    """Where a time of day is expected, a bare number is one too."""
    row = message.row
    said = {
        at: TimePhrase(**clock)
        for at in message.indexes
        if (clock := as_clock(row[at])) and not row.before(at).has(Tag.NOT)
    }
    for one in message.times:
        if one.when and one.when.has_clock and not denial_of(row, one):
            said[one.last] = one.when.phrases[-1]
    return said[max(said)] if said else None


def is_either_half(clock: TimePhrase) -> bool:
    return not (clock.clock or clock.part) and 0 < (clock.hour or 0) < 12


def last_limit(message: Excerpt, kind: str) -> dict[str, Any] | None:
    """Where a threshold is expected, a bare number is one too."""
    limits = [
        {"amount": word.number} if word.number is not None else word.value
        for word in message.words
        if word.has(Tag.NUMBER) or "amount" in (word.value or ())
    ]
    if kind == "warning" or not (limits and limits[-1]):
        return None
    return {"threshold": threshold(limits[-1])}  # it stays a total, or an hour's
