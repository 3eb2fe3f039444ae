"""A wish to be warned of some weather, as one alert for each kind."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any

from agent.domain.errors import UnreadablePeriod
from agent.domain.question import Focus, Intent
from agent.domain.resolving import hours_of_day
from agent.domain.response import CommandCall, together
from agent.domain.subscriptions.rules import WORKING_WEEK
from agent.domain.weather.spans import DEFAULT_WINDOW_HOURS
from agent.domain.weather.wind import WindUnit
from agent.domain.when import TimePhrase, When
from agent.reading.clauses import Excerpt
from agent.reading.focuses import figure_of
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention
from agent.reading.patterns import Slots
from agent.reading.wishes.routine import Routine, Unfit, clock_of, parts_of, routine_in

_KINDS = {
    **dict.fromkeys((Focus.CYCLONE, Focus.TORNADO, Focus.FLOOD, Focus.DANGER), "warning"),
    Focus.FREEZING_RAIN: "ice",
    **dict.fromkeys((Focus.STORM, Focus.HAIL), "storm"),
    **dict.fromkeys((Focus.SNOW, Focus.BLIZZARD), "snow"),
    **dict.fromkeys((Focus.RAIN, Focus.UMBRELLA), "rain"),
    **dict.fromkeys((Focus.FROST, Focus.COLD), "frost"),
    Focus.HOT: "heat",
    Focus.WIND: "wind",
    Focus.AIR: "air",
}
_UNSPECIFIC = (Focus.GENERAL, Focus.TEMPERATURE, Focus.COAT)
_DEGREES, _DEPTHS = ("c", "f"), ("mm", "cm", "in")
_UNITS_OF: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("frost", "heat"), _DEGREES),
    **dict.fromkeys(("rain", "snow", "ice"), _DEPTHS),
    **dict.fromkeys(("wind", "storm"), tuple(WindUnit)),
    "air": (),
}
_MOST_ALERTS = 4
_HOUR = 3600  # seconds


def kinds_in(message: Excerpt) -> list[str]:
    """Those that its cues name, or else those that its limits imply."""
    if message.focuses(Intent.WARNINGS):
        return ["warning"]
    named = [_KINDS[focus] for focus in message.focuses(Intent.WEATHER) if focus in _KINDS]
    return list(dict.fromkeys(named or filter(None, map(_implied_kind, message.values("amount")))))


def alerts(message: Excerpt) -> CommandCall:
    """Raises Unfit."""
    focuses = {*message.focuses(Intent.WEATHER)}
    is_unwatched = message.has(Tag.UNWATCHED) or focuses - {*_KINDS, *_UNSPECIFIC} or _is_for_calm(message)
    if is_unwatched or message.has_spare_number:
        raise Unfit
    routines = (
        routine_in(part, [one for one in part.times if not is_notice(one)]) for part in parts_of(message)
    )
    wanted = list(product(_conditions(message), chain(*map(schedules, routines))))
    if not 0 < len(wanted) <= _MOST_ALERTS:
        raise Unfit
    return together(CommandCall("alert", condition | schedule) for condition, schedule in wanted)


def threshold(limit: Slots) -> dict[str, Any]:
    return {"value": figure_of(limit), "unit": limit.get("unit", "")}


def is_notice(mention: Mention) -> bool:
    """As "two hours" is in "warn me two hours before". The proposal says how much notice there will be."""
    phrase = mention.when.phrases[0] if mention.when and mention.when.phrases else TimePhrase()
    return phrase.days == -1 or (phrase.has_amount and phrase.reach != "within" and not phrase.has_day)


def schedules(routine: Routine) -> list[dict[str, Any]]:
    """Raises Unfit."""
    if routine.about:
        raise Unfit
    spans, days = [*map(_span, routine.hours)], routine.days()
    if not (spans or days):
        return [{}]
    return [{"hours": {"hours": span, **days_of_alert(days)}} for span in [*spans] or (None,)]


def days_of_alert(days: Sequence[int]) -> dict[str, Any]:
    is_working_week = tuple(days) == WORKING_WEEK
    return {"weekdays": is_working_week} | ({"days": list(days)} if days and not is_working_week else {})


def _span(ends: Sequence[TimePhrase]) -> tuple[int, int]:
    if len(ends) == 1 and ends[0].hour is not None and not ends[0].edge:  # "we train at 6"
        start = int(clock_of(ends[0])[:2])
        return start, (start + DEFAULT_WINDOW_HOURS) % 24 or 24
    try:
        return hours_of_day(When("", tuple(ends)))
    except UnreadablePeriod:
        raise Unfit from None


def _conditions(message: Excerpt) -> Iterator[dict[str, Any]]:
    kinds, limits = kinds_in(message), message.values("amount")
    if kinds == ["warning"] and not limits:
        yield {"kind": "warning", **next(iter(message.values("level")), {})}
        return
    limited = {}
    for limit in sorted(limits, key=lambda one: "side" in one):  # a figure overrules "heavy"
        # As in "rain, or over 40 knots". Alone with a cue, a limit is that of the cue.
        implied = _implied_kind(limit) if message.has(Tag.AND, Tag.OR) else None
        if not (kind := next((one for one in (*kinds, implied) if one and _is_limit_of(one, limit)), None)):
            raise Unfit
        # An amount of rain or snow is a total, unless it is said to be that of an hour.
        is_total = _UNITS_OF[kind] == _DEPTHS and not ("per" in limit or any(map(_is_rate, message.times)))
        limited[kind] = {"threshold": threshold(limit) | ({"is_total": True} if is_total else {})}
    yield from ({"kind": kind, **limited.get(kind, {})} for kind in dict.fromkeys([*kinds, *limited]))


def _implied_kind(limit: Slots) -> str | None:
    if limit.get("unit") in _UNITS_OF["wind"]:
        return "wind"
    is_of_warmth = limit.get("unit", "") in ("", *_DEGREES)
    return {"above": "heat", "below": "frost"}.get(str(limit.get("side"))) if is_of_warmth else None


def _is_limit_of(kind: str, limit: Slots) -> bool:
    """Frost is watched from above, and all else from below."""
    side = "below" if kind == "frost" else "above"
    is_its_unit = kind in _UNITS_OF and limit.get("unit", "") in ("", *_UNITS_OF[kind])
    return is_its_unit and limit.get("side", side) == side


def _is_rate(mention: Mention) -> bool:
    return bool(mention.when and mention.when.phrases == (TimePhrase(amount_seconds=_HOUR),))


def _is_for_calm(message: Excerpt) -> bool:
    """As in "when it stops raining" and 不下雨的时候."""
    row = message.row
    before_cues = (row[at - 1] for at in message.indexes if row[at].cue)
    return message.has(Tag.CEASE) or any(
        one.has(Tag.OR_NOT) and not one.has(Tag.WHETHER) for one in before_cues
    )
