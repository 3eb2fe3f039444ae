"""A correction of a proposal that is still to be confirmed: "no, at 8", "yes but for York"."""

from dataclasses import replace
from datetime import time
from typing import Any

from agent.domain.resolving import clock_time, nearer_half
from agent.domain.response import CommandCall
from agent.reading.clauses import Excerpt
from agent.reading.lexicon import Tag
from agent.reading.wishes.alerts import schedules
from agent.reading.wishes.routine import Unfit, days_value, is_ruled_out, routine_in
from agent.reading.wishes.subscriptions import is_either_half, last_clock, last_limit

_MARKS_A_CHANGE = (Tag.REPAIR, Tag.NOT, Tag.OPENER, Tag.MOVE)


def amended(message: Excerpt, proposed: CommandCall) -> CommandCall | None:
    """None if the message is anything else."""
    if message.weather_cues or message.time_cues or proposed.also or message.has(Tag.VETO):
        return None
    is_bare = len(message.words) <= 1 and not (message.places or message.has(Tag.FOLLOW))
    if sum(word.is_name for word in message.words) > 1 or not (message.has(*_MARKS_A_CHANGE) or is_bare):
        return None
    try:
        changes = _CHANGES[proposed.name](message, proposed) if proposed.name in _CHANGES else {}
    except Unfit:
        return None
    places = [one for one in message.places if one.name and not is_ruled_out(message.row, one)]
    if len(places) == 1 and "place" in proposed.values:
        changes["place"] = places[0].name
    return replace(proposed, values={**proposed.values, **changes}, proposed=True) if changes else None


def _to_briefing(message: Excerpt, proposed: CommandCall) -> dict[str, Any]:
    routine = routine_in(message, message.times)
    if routine.about:
        raise Unfit  # "and tomorrow?" is a question
    changes = {"days": days_value(routine.days)} if routine.days or message.has(Tag.DAILY) else {}
    before = time.fromisoformat(proposed.values["time"])
    if clock := last_clock(message):
        said = nearer_half(clock_time(clock), before) if is_either_half(clock) else clock_time(clock)
        changes |= {"time": f"{said:%H:%M}", "either_half": False}
    elif routine.hours:  # "no, in the evening"
        same_hour = replace(routine.hours[0][0], hour=before.hour % 12 or 12, minute=before.minute)
        changes |= {"time": f"{clock_time(same_hour):%H:%M}", "either_half": False}
    return changes


def _to_alert(message: Excerpt, proposed: CommandCall) -> dict[str, Any]:
    schedule, *others = schedules(message, message.times)
    if others:
        raise Unfit
    said, kept = schedule.get("hours", {}), proposed.values.get("hours", {})
    if said.get("weekdays") or said.get("days"):
        kept = {"hours": kept.get("hours")}
    hours = {"hours": kept | {name: value for name, value in said.items() if value}} if said else {}
    return hours | (last_limit(message, proposed.values["kind"]) or {})


_CHANGES = {"daily": _to_briefing, "alert": _to_alert}
