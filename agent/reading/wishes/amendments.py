"""A correction of a proposal that is still to be confirmed: "no, at 8", "yes but for York"."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import time
from typing import Any

from agent.domain.resolving import clock_time, nearer_half
from agent.domain.response import CommandCall, together
from agent.domain.subscriptions.rules import WORKING_WEEK
from agent.reading.clauses import REPEATS, Excerpt
from agent.reading.lexicon import Tag
from agent.reading.wishes import proposal_in
from agent.reading.wishes.alerts import days_of_alert, schedules
from agent.reading.wishes.changes import is_either_half, last_clock, last_limit
from agent.reading.wishes.routine import Routine, Unfit, days_value, denial_of, routine_in

_MARKS_A_CHANGE = (Tag.REPAIR, Tag.NOT, Tag.NOT_AFTER, Tag.OPENER, Tag.MOVE, *REPEATS)


def amended(message: Excerpt, proposed: CommandCall) -> CommandCall | None:
    """None if the message is anything else."""
    if message.row[0].has(Tag.AND, Tag.COURTESY) and (more := proposal_in(message, None)) and more.values:
        return replace(together((proposed, more)), proposed=True)  # "yes, and warn me if it rains"
    has_cue = any(not word.value for word in (*message.weather_cues, *message.time_cues))
    if has_cue or proposed.also or message.has(Tag.VETO) or sum(word.is_name for word in message.words) > 1:
        return None
    is_bare = len(message.words) <= 1 and not (message.places or message.has(Tag.ASK))
    if not (message.has(*_MARKS_A_CHANGE) or is_bare):
        return None
    try:
        changes = _CHANGES[proposed.name](message, proposed) if proposed.name in _CHANGES else {}
    except Unfit:
        return None
    places = [one for one in message.places if one.name and not denial_of(message.row, one)]
    if len(places) == 1 and "place" in proposed.values:
        changes["place"] = places[0].name
    return replace(proposed, values={**proposed.values, **changes}, proposed=True) if changes else None


def _days(message: Excerpt, routine: Routine, before: Sequence[int]) -> list[int] | None:
    """None if they stay as they were."""
    if routine.about:
        raise Unfit  # "and tomorrow?" is a question
    if routine.named and message.row[0].has(Tag.AND):
        if not before:
            raise Unfit  # it is for every day already, so this asks about that one
        return sorted({*before, *routine.days()})
    return routine.days(before) or ([] if message.has(Tag.DAILY) else None)


def _to_briefing(message: Excerpt, proposed: CommandCall) -> dict[str, Any]:
    routine = routine_in(message, message.times)
    days = _days(message, routine, proposed.values.get("days", ()))
    changes = {} if days is None else {"days": days_value(days)}
    before = time.fromisoformat(proposed.values["time"]) if "time" in proposed.values else None
    if clock := last_clock(message):
        said = clock_time(clock)
        said = nearer_half(said, before) if before and is_either_half(clock) else said
        changes |= {"time": f"{said:%H:%M}", "either_half": False}
    elif routine.hours and before:  # "no, in the evening"
        same_hour = replace(routine.hours[0][0], hour=before.hour % 12 or 12, minute=before.minute)
        changes |= {"time": f"{clock_time(same_hour):%H:%M}", "either_half": False}
    return changes


def _to_alert(message: Excerpt, proposed: CommandCall) -> dict[str, Any]:
    routine, kept = routine_in(message, message.times), proposed.values.get("hours", {})
    (schedule, *others), changes = schedules(routine), dict[str, Any]()
    if others:
        raise Unfit
    before = WORKING_WEEK if kept.get("weekdays") else kept.get("days", ())
    if (days := _days(message, routine, before)) is not None or routine.hours:
        hours = (schedule["hours"] if routine.hours else kept).get("hours")
        changes["hours"] = {"hours": hours, **days_of_alert(before if days is None else days)}
    if limit := last_limit(message, proposed.values["kind"]):
        said, was = limit["threshold"], proposed.values.get("threshold", {})
        changes["threshold"] = was | said | {"unit": said["unit"] or was.get("unit", "")}
    return changes


_CHANGES = {"daily": _to_briefing, "alert": _to_alert}
