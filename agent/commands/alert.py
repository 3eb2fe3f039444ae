"""/alert: a message before a kind of weather comes, or when an official warning is issued."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agent.commands.arguments import PLACE, Option, Order, Refused, Words
from agent.commands.command import Command, Invocation
from agent.commands.subscribing import (
    as_stored,
    place_to_follow,
    require_admin,
    subscribe,
    subscribed_here,
    take_days,
)
from agent.commands.subscriptions import cancel_offers
from agent.commands.thresholds import Threshold, take_threshold
from agent.domain.place import Place
from agent.domain.question import Focus
from agent.domain.resolving import hours_of_day
from agent.domain.response import Response, refusal
from agent.domain.subscriptions.rules import Alert, Hazard, Subscription, WarningAlert
from agent.domain.warnings import Coverage, Severity
from agent.languages.locale import translatable
from agent.reading.keywords import meaning_of
from agent.replies.subscriptions import describe
from agent.replies.warnings import state_of
from agent.sources.warnings.service import PATIENCE_FOR_A_SIDE_NOTE

_OFFICIAL = "warning"
_KINDS = (*Hazard, _OFFICIAL)
_KIND_OF = {
    Focus.SNOW: Hazard.SNOW,
    Focus.FROST: Hazard.FROST,
    Focus.HOT: Hazard.HEAT,
    Focus.WIND: Hazard.WIND,
    Focus.AIR: Hazard.AIR,
    Focus.RAIN: Hazard.RAIN,
    Focus.STORM: Hazard.STORM,
    Focus.HAIL: Hazard.STORM,
    Focus.FREEZING_RAIN: Hazard.ICE,
    # No forecast of ours can see these coming.
    **dict.fromkeys((Focus.CYCLONE, Focus.TORNADO, Focus.FLOOD, Focus.BLIZZARD, Focus.DANGER), _OFFICIAL),
}
# Numbers that are hours only because the command asks for some, as in 7-9 and 7.30 to 9.
_BARE_HOURS = re.compile(
    r"(?<![\d.,#:])(\d\d?)([:.]\d\d)? ?([^\d\s:.,]{1,5}) ?(\d\d?)([:.]\d\d)?(?!\S) ?(\S*)"
)


@dataclass(frozen=True)
class Schedule:
    hours: tuple[int, int] | None = None
    weekdays: bool = False
    days: tuple[Annotated[int, Field(ge=1, le=7)], ...] = ()


def _take_kind(words: Words) -> str | None:
    """Take the kind of alert. In "rain warning", the second word only says that it is an alert."""
    official = words.keyword(_OFFICIAL)
    if hazard := words.keyword(*Hazard):
        return hazard
    return _OFFICIAL if words.keyword("disaster") or official else _KIND_OF.get(words.question.focus)


def _take_level(words: Words) -> str | None:
    level = words.keyword(*Severity) if words.taken.get("kind") == _OFFICIAL else None
    if level:
        words.keyword("or_higher")
    return level


def _take_schedule(words: Words) -> Schedule:
    days = as_stored(take_days(words))
    bare = _BARE_HOURS.search(words.text)
    if bare and meaning_of(bare[3], ("range",)) and not meaning_of(bare[6], ("half_day",)):
        words.remove(bare.start(), bare.start(6))
        words.keyword("range_start")
        start, end = int(bare[1]), int(bare[4]) + bool(bare[5] and int(bare[5][1:]))
        if max(start, end) > 24 or start % 24 == end % 24 != 0 or start == end:
            raise Refused
        return Schedule((start % 24, end % 24 or 24), *days)
    when = words.when()
    return Schedule(hours_of_day(when) if when else None, *days)


def _take_place(words: Words) -> str | None:
    """Take the place. A second kind of weather is refused, not dropped."""
    if _KIND_OF.get(words.question.focus) not in (None, words.taken.get("kind")):
        raise Refused
    return words.place()


class AlertArguments(BaseModel):
    kind: Annotated[
        Hazard | Literal["warning"],
        Option(translatable("What to warn of"), _take_kind, required=True, choices=_KINDS),
    ]
    place: Annotated[str | None, replace(PLACE, take=_take_place)] = None
    threshold: Annotated[
        Threshold | None,
        Option(translatable("A number in your units, such as 50 for wind"), take_threshold, Order.NUMBER),
    ] = None
    hours: Annotated[
        Schedule,
        Option(translatable("The hours that matter, such as weekdays 7-9"), _take_schedule, Order.TIME),
    ] = Schedule()
    level: Annotated[
        Severity | None,
        Option(translatable("For official warnings, the lowest level"), _take_level, choices=tuple(Severity)),
    ] = None
    change: Annotated[bool, Option("", lambda words: bool(words.keyword("change")))] = False


async def _run(invocation: Invocation, arguments: AlertArguments) -> Response:
    if not isinstance(arguments.kind, Hazard):
        return await _follow_warnings(invocation, arguments)
    hazard, when = arguments.kind, arguments.hours
    old, kept = (arguments.change and await _to_change(invocation, arguments)) or (None, Alert(hazard))
    rule = replace(kept, hours=when.hours or kept.hours)
    if when.weekdays or when.days:
        rule = replace(rule, weekdays=when.weekdays, days=when.days)
    if arguments.threshold:
        is_total = arguments.threshold.is_total or kept.total is not None
        amount = replace(arguments.threshold, is_total=is_total).metric(hazard, invocation.locale)
        rule = replace(rule, threshold=None, total=amount) if is_total else replace(rule, threshold=amount)
    place = old.place if old else await place_to_follow(invocation, arguments.place)
    return _with_its_like(subscribe(invocation, rule, place, old), invocation, rule, place)


def _with_its_like(response: Response, invocation: Invocation, rule: Alert, place: Place) -> Response:
    """Whoever asks for the same alert with other details may have meant to replace the old one."""
    if invocation.call.proposed or response.reply.outcome != "ok":
        return response
    locale = invocation.locale
    if not (others := [one for one, its in _alerts_here(invocation, rule.hazard, place) if its != rule]):
        return response
    lines = (
        locale.say("Still active: {what}", what=f"#{one.id} {describe(one.rule, one.place, locale)}")
        for one in others
    )
    reply = replace(response.reply, note="\n".join((response.reply.note, *lines)))
    return replace(response, reply=reply, offers=cancel_offers(others, locale))


def _alerts_here(
    invocation: Invocation, hazard: str, place: Place | None
) -> list[tuple[Subscription, Alert]]:
    return [
        (one, rule)
        for one, rule in subscribed_here(invocation, Alert)
        if rule.hazard == hazard and (place is None or one.place.reference == place.reference)
    ]


async def _to_change(invocation: Invocation, arguments: AlertArguments) -> tuple[Subscription, Alert] | None:
    """The one alert of that kind, at the place if one is named. None if there is none."""
    require_admin(invocation)
    place = await place_to_follow(invocation, arguments.place) if arguments.place else None
    found = _alerts_here(invocation, arguments.kind, place)
    if len(found) > 1:
        raise Refused(translatable("Several alerts fit. Cancel the old one in /subscriptions, and ask anew."))
    return next(iter(found), None)


async def _follow_warnings(invocation: Invocation, arguments: AlertArguments) -> Response:
    """Subscribe to official warnings.

    Where none could come it refuses or adds a caveat, since silence would pass for calm.
    """
    if arguments.threshold or arguments.hours != Schedule():
        raise Refused(
            translatable(
                "Official warnings take no number or hours, only a lowest level: minor, moderate, severe "
                "or extreme. For example: /alert warning Miami severe"
            )
        )
    locale, place = invocation.locale, await place_to_follow(invocation, arguments.place)
    report = await invocation.services.warnings.check(place, PATIENCE_FOR_A_SIDE_NOTE)
    if report.coverage is Coverage.SWITCHED_OFF or (
        report.coverage is Coverage.NOT_COVERED and not report.is_relayed
    ):
        instead = locale.say("/alert storm and /alert wind follow the forecast instead.")
        return refusal(f"{state_of(report, locale)}\n{instead}")
    response = subscribe(invocation, WarningAlert(arguments.level or Severity.MINOR), place)
    if report.coverage is Coverage.CHECKED or response.reply.outcome != "ok":
        return response
    caveat = (
        state_of(report, locale)
        if report.coverage is Coverage.FAILED
        else locale.say(
            "My sources have had nothing from this country lately, so I may never hear of its warnings."
        )
    )
    return replace(response, reply=replace(response.reply, note=f"{response.reply.note}\n{caveat}"))


COMMAND = Command(
    translatable("/alert"),
    translatable("kind [place]"),
    translatable("Alerts for rain, storms, ice and more, or official warnings"),
    AlertArguments,
    _run,
    translatable(
        "I can warn of rain, snow, frost, heat, wind or air, with a threshold and hours if you like. "
        "For example: /alert rain Toronto, or /alert wind Toronto 50 weekdays 7-9\n"
        "There are also /alert storm, /alert ice (freezing rain) and /alert warning (official warnings)."
    ),
    samples=translatable(
        "/alert rain weekdays 7-9\n/alert wind 50\n/alert frost -2\n"
        "/alert rain 25 total\n/alert change wind 70"
    ),
    admin_matters=True,
)
