"""The weather at a person's home and at each of their named places, one line each."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from agent.asker import Asker
from agent.chat import Card, Kind, Reply
from agent.domain.errors import NoPlaces, ServiceUnreachable
from agent.domain.period import Clock
from agent.domain.place import Place
from agent.domain.question import Intent, Question, Target
from agent.domain.resolving import period_of
from agent.domain.response import Response
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.spans import whole_days
from agent.languages.locale import Locale
from agent.replies.weather.everyone import Whereabouts, everyone_card
from agent.sources.warnings.service import Warnings
from agent.sources.weather import Weather
from agent.tools.tool import Tool
from agent.tools.warnings import text_offers


@dataclass
class Everyone(Tool[BaseModel, Sequence[Whereabouts]]):
    weather: Weather
    clock: Clock
    warnings: Warnings

    name = "everyone"
    intent = Intent.EVERYONE
    description = "The weather at all of the person's places."
    arguments = BaseModel
    is_offered = False
    follows_up = True

    async def run(self, question: Question, target: Target, asker: Asker) -> Sequence[Whereabouts]:
        places = [(one.name, one.place) for one in asker.named]
        if asker.home:
            places.insert(0, (asker.locale.say("Home"), asker.home))
        if not places:
            raise NoPlaces
        found = await asyncio.gather(*(self._facts(place, target, asker) for _, place in places))
        if not any(found):
            raise ServiceUnreachable
        return [Whereabouts(name, place, facts) for (name, place), facts in zip(places, found, strict=True)]

    def cards(self, facts: Sequence[Sequence[Whereabouts]], locale: Locale) -> Sequence[Card]:
        return [everyone_card(lines, locale) for lines in facts]

    async def show(self, facts: Sequence[Sequence[Whereabouts]], asker: Asker, is_retold: bool) -> Response:
        found = [one.facts for lines in facts for one in lines if one.facts]
        return Response(Reply(cards=tuple(self.cards(facts, asker.locale))), text_offers(found, asker.locale))

    async def _facts(self, place: Place, target: Target, asker: Asker) -> WeatherFacts | None:
        """One place's outage leaves the other lines standing."""
        now = place.local(self.clock())
        period = period_of(target.when, now) if target.when else whole_days(now.date(), 1, now)
        is_briefing = asker.incoming.kind is Kind.SCHEDULED
        forecast = self.weather.air.beside(place, self.weather.facts(place, period), is_briefing)
        try:
            return await self.warnings.beside(place, forecast)
        except ServiceUnreachable:
            return None
