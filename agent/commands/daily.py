"""/daily: a briefing at a time of day, and moving one to another time."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from agent.commands.arguments import PLACE, Option, Order, Refused, Words
from agent.commands.command import Command, Invocation
from agent.commands.subscribing import (
    DAYS,
    as_stored,
    place_to_follow,
    require_admin,
    subscribe,
    subscribed_here,
    take_days,
)
from agent.domain.errors import UnreadablePeriod
from agent.domain.place import HIDDEN_HOME, Place
from agent.domain.resolving import nearer_half, period_of, time_of_day
from agent.domain.response import CommandCall, Offer, Response, aside
from agent.domain.subscriptions.rules import EVERY_DAY, WORKING_WEEK, Briefing, Subscription
from agent.domain.when import When
from agent.languages.locale import translatable
from agent.reading.keywords import meaning_of
from agent.replies.subscriptions import describe

# Numbers that are times only because the command asks for one: 7, 7.30 and 0730.
# A number beside a comma is half of a pair of coordinates.
_BARE_TIME = re.compile(r"(?<!, )(?<!\S)([01]?\d|2[0-3])(?:[.h:]?([0-5]\d))?(?!\S)")


def _take_time(words: Words) -> datetime.time | None:
    """Take the time of day. Other words about time are left for the period."""
    for start, end in words.runs():
        run = words.text[start:end]
        when = words.reader.read_arguments(run).when
        with suppress(UnreadablePeriod):
            if when and when.words == run and any(phrase.hour is not None for phrase in when.phrases):
                time = time_of_day(when)
                words.remove(start, end)
                words.keyword("at")
                return time
    if bare := words.match(_BARE_TIME):
        return datetime.time(int(bare[1]), int(bare[2] or 0))
    return time_of_day(when) if (when := words.when()) else None


class DailyArguments(BaseModel):
    time: Annotated[
        datetime.time | None,  # a change may keep it
        Option(translatable("Such as 07:30, on the place's clock"), _take_time, Order.NUMBER, required=True),
    ] = None
    place: Annotated[str | None, PLACE] = None
    days: Annotated[
        tuple[Annotated[int, Field(ge=1, le=7)], ...],
        BeforeValidator(lambda days: DAYS.get(days, days) if isinstance(days, str) else days),
        Option(translatable("Such as weekdays, Friday or Mon Wed; every day if left out"), take_days),
    ] = ()
    about: Annotated[
        When | None,
        Option(translatable("Such as tomorrow or the weekend; that day if left out"), Words.when, Order.TIME),
    ] = None
    everyone: Annotated[bool, Option("", lambda words: bool(words.keyword("everyone")))] = False
    change: Annotated[bool, Option("", lambda words: bool(words.keyword("change")))] = False
    number: int | None = None  # of the briefing to change, once that is settled
    either_half: bool = False  # the time of a change may be before or after noon
    not_on: tuple[int, ...] = ()  # days that a change takes away


async def _run(invocation: Invocation, arguments: DailyArguments) -> Response:
    asker, named = invocation.asker, arguments.place
    everyone = arguments.everyone or bool(meaning_of(named or "", ("everyone",)))
    wanted = Briefing(
        arguments.time or datetime.time(), *as_stored(arguments.days), arguments.about, everyone
    )
    if arguments.change and (meant := await _to_change(invocation, arguments, wanted)):
        return _change(invocation, meant, arguments, wanted)
    if arguments.time is None:
        raise Refused
    if everyone:  # the first place that may be named here gives the clock
        named = next((place.reference for place in asker.places if place.reference != HIDDEN_HOME), None)
    place = await place_to_follow(invocation, named)
    _check_period(invocation, wanted, place)
    response = subscribe(invocation, wanted, place)
    if invocation.call.proposed or response.reply.outcome == "refused":
        return response
    return replace(response, offers=(*response.offers, *_offers_to_drop(invocation, wanted, place)))


def _check_period(invocation: Invocation, briefing: Briefing, place: Place) -> None:
    if briefing.about:
        period_of(briefing.about, place.local(invocation.services.clock()))
        if any(phrase.day or phrase.feast or phrase.month for phrase in briefing.about.phrases):
            raise Refused  # a date comes only once


async def _to_change(
    invocation: Invocation, arguments: DailyArguments, wanted: Briefing
) -> list[tuple[Subscription, Briefing]]:
    """The briefings that may be meant. Days that one of them has pick it; other days are its new ones."""
    require_admin(invocation)
    found = subscribed_here(invocation, Briefing)
    if arguments.number is not None:
        if found := [(one, rule) for one, rule in found if one.id == arguments.number]:
            return found
        raise Refused(translatable("That subscription is not active. See /subscriptions."))
    if wanted.everyone:
        found = [(one, rule) for one, rule in found if rule.everyone]
    elif arguments.place:
        place = await place_to_follow(invocation, arguments.place)
        found = [(one, rule) for one, rule in found if one.place.reference == place.reference]
    same_days = [
        (one, rule) for one, rule in found if (rule.weekdays, rule.days) == (wanted.weekdays, wanted.days)
    ]
    return same_days if arguments.days and same_days else found


def _change(
    invocation: Invocation,
    meant: list[tuple[Subscription, Briefing]],
    arguments: DailyArguments,
    wanted: Briefing,
) -> Response:
    locale = invocation.locale
    if len(meant) > 1:
        lines = (f"#{one.id} {describe(rule, one.place, locale)}" for one, rule in meant)
        calls = {
            one.id: CommandCall("daily", {**invocation.call.values, "number": one.id}) for one, _ in meant
        }
        question = locale.say("Which one should change?")
        offers = tuple((Offer(f"#{number}", call=call, personal=True),) for number, call in calls.items())
        return aside("\n".join((question, *lines)), offers)
    ((old, rule),) = meant
    at = nearer_half(wanted.at, rule.at) if arguments.either_half else arguments.time or rule.at
    rule = replace(rule, at=at, about=wanted.about or rule.about)
    if arguments.days:
        rule = replace(rule, weekdays=wanted.weekdays, days=wanted.days)
    if arguments.not_on:
        had = rule.days or (WORKING_WEEK if rule.weekdays else EVERY_DAY)
        if not (left := tuple(day for day in had if day not in arguments.not_on)):
            raise Refused
        weekdays, days = as_stored(left)
        rule = replace(rule, weekdays=weekdays, days=days)
    _check_period(invocation, rule, old.place)
    return subscribe(invocation, rule, old.place, instead_of=old)


def _offers_to_drop(invocation: Invocation, new: Briefing, place: Place) -> Iterator[tuple[Offer]]:
    """Whoever asks for the same briefing at another time may have meant to move it."""
    for one, rule in subscribed_here(invocation, Briefing):
        if one.place.reference == place.reference and rule != new and replace(rule, at=new.at) == new:
            label = invocation.locale.say("Cancel the one at {time}", time=invocation.locale.clock(rule.at))
            yield (Offer(label, call=CommandCall("subscriptions", {"cancel": str(one.id)})),)


COMMAND = Command(
    translatable("/daily"),
    translatable("HH:MM [place]"),
    translatable("A briefing every day"),
    DailyArguments,
    _run,
    translatable("I need a time of day, as in: /daily 07:30 Toronto, or /daily 07:30 weekdays"),
    samples=translatable("/daily 07:30 weekdays\n/daily Friday 17:00 the weekend\n/daily change 06:30"),
    admin_matters=True,
)
