"""/watch: a message when one day's forecast changes."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel

from agent.commands.arguments import PLACE, Option, Order, Refused, Words
from agent.commands.command import Command, Invocation
from agent.commands.subscribing import place_to_follow, subscribe
from agent.domain.errors import OutOfRange
from agent.domain.period import Grain
from agent.domain.resolving import period_of
from agent.domain.response import Response
from agent.domain.sources import BACKGROUND_DAYS
from agent.domain.subscriptions.rules import Watch
from agent.domain.weather.forecast import DAY
from agent.domain.when import When
from agent.languages.locale import translatable


class WatchArguments(BaseModel):
    when: Annotated[
        When, Option(translatable("A day, such as Sunday"), Words.when, Order.TIME, required=True)
    ]
    place: Annotated[str | None, PLACE] = None


async def _run(invocation: Invocation, arguments: WatchArguments) -> Response:
    place = await place_to_follow(invocation, arguments.place)
    now = place.local(invocation.services.clock())
    period = period_of(arguments.when, now)
    if period.grain is Grain.DAYS:
        raise Refused
    day, last_day = period.start.date(), now.date() + (BACKGROUND_DAYS - 1) * DAY
    if not now.date() <= day <= last_day:
        raise OutOfRange(now.date(), last_day)
    # Confirmed after midnight, "tomorrow" would be another day.
    settled = WatchArguments(when=When.on(day)).model_dump(mode="json", exclude_defaults=True)
    return subscribe(replace(invocation, call=replace(invocation.call, values=settled)), Watch(day), place)


COMMAND = Command(
    translatable("/watch"),
    translatable("day [place]"),
    translatable("Hear when a day's forecast changes"),
    WatchArguments,
    _run,
    translatable("I need one day to watch, as in: /watch Sunday Toronto"),
    samples=translatable("/watch Sunday Toronto"),
    admin_matters=True,
)
