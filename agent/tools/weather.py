"""get_weather: the forecast, with its chart and buttons."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from agent.asker import Asker
from agent.chat import Card, Kind, Reply
from agent.domain.errors import ServiceUnreachable
from agent.domain.figures import Figure, weather_figures
from agent.domain.period import Clock, Grain
from agent.domain.place import HIDDEN_HOME
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.resolving import period_of
from agent.domain.response import CommandCall, Offer, Offers, Response
from agent.domain.weather.facts import ABOUT_AIR, WeatherFacts
from agent.domain.weather.reach import answering_intent, handed_on
from agent.domain.when import When
from agent.languages.locale import Locale
from agent.reading.reader import Reader
from agent.replies.chart import draw_chart, sparkline
from agent.replies.weather import weather_cards
from agent.replies.weather.dangers import ABOUT_DANGER
from agent.sources.places.resolver import Places
from agent.sources.warnings.service import PATIENCE_FOR_A_SIDE_NOTE, Warnings
from agent.sources.weather import Weather
from agent.tools.pictures import with_picture
from agent.tools.tool import PLACE_HINT, Tool
from agent.tools.warnings import FOR_WANT_OF_A_FORECAST, text_offers

_CHARTED = (Focus.HOURLY, Focus.OUTLOOK)


class WeatherArguments(BaseModel):
    place: str = Field("", description=PLACE_HINT)
    when: str = Field("", description="Such as: tonight, Friday 3pm")
    about: str = Field("", description="Such as: rain, wind, coat, air, sunset")


@dataclass
class GetWeather(Tool[WeatherArguments, WeatherFacts]):
    reader: Reader
    places: Places
    weather: Weather
    clock: Clock
    warnings: Warnings

    name = "get_weather"
    intent = Intent.WEATHER
    description = "Weather, past or forecast."
    arguments = WeatherArguments
    follows_up = True

    def question(self, arguments: WeatherArguments) -> Question:
        focus = self.reader.focus(arguments.about)
        return self.reader.question(Intent.WEATHER, arguments.place, arguments.when, focus)

    async def run(self, question: Question, target: Target, asker: Asker) -> WeatherFacts | Question:
        place = await asker.locate(target.place, self.places)
        now = place.local(self.clock())
        period = period_of(target.when_at(place.latitude), now)
        intent = answering_intent(period, question.focus, now, self.weather.forecast_days)
        if intent is not Intent.WEATHER:
            return handed_on(question, target, intent)
        forecast: Awaitable[WeatherFacts] = self.weather.facts(place, period, question.focus, question.hours)
        if question.focus not in ABOUT_AIR:
            forecast = self.weather.air.beside(place, forecast, asker.incoming.kind is Kind.SCHEDULED)
        if question.focus not in ABOUT_DANGER:
            facts = await self.warnings.beside(place, forecast)
            return replace(facts, limit=question.limit) if question.limit else facts
        try:
            facts, official = await asyncio.gather(
                forecast, self.warnings.check(place, PATIENCE_FOR_A_SIDE_NOTE)
            )
        except ServiceUnreachable:
            return Question(Intent.WARNINGS, (target,), arguments=FOR_WANT_OF_A_FORECAST)
        return replace(facts, official=official)

    def cards(self, facts: Sequence[WeatherFacts], locale: Locale) -> Sequence[Card]:
        return weather_cards(facts, locale)

    def figures(self, facts: WeatherFacts) -> Sequence[Figure]:
        return weather_figures(facts)

    async def show(self, facts: Sequence[WeatherFacts], asker: Asker, is_retold: bool) -> Response:
        reply = Reply(cards=tuple(self.cards(facts, asker.locale)))
        if len(facts) == 1 and facts[0].focus in _CHARTED:
            reply = await _with_chart(reply, facts[0], asker)
        is_one_place = len({one.place for one in facts}) == 1
        return Response(
            reply, weather_offers(facts[0], asker) if is_one_place else text_offers(facts, asker.locale)
        )


def weather_offers(facts: WeatherFacts, asker: Asker) -> Offers:
    locale, hidden = asker.locale, facts.place.reference == HIDDEN_HOME
    private_name = None if facts.place == asker.home else facts.place.name.en
    place = private_name if hidden else facts.place.reference
    day = facts.period.start.date()
    later = When.on(day) if facts.period.grain is not Grain.NOW and day > facts.now.date() else None
    views = ((locale.say("Hourly"), Focus.HOURLY, later), (locale.say("7 days"), Focus.OUTLOOK, None))
    offers = [
        Offer(label, (Question(Intent.WEATHER, (Target(place, when),), focus),), personal=hidden)
        for label, focus, when in views
        if focus is not facts.focus
    ]
    if not hidden and facts.place.reference not in (one.reference for one in asker.places):
        offers.append(Offer(locale.say("Set as home"), call=CommandCall("home").at(place)))
    return (*text_offers([facts], locale), tuple(offers))


async def _with_chart(reply: Reply, facts: WeatherFacts, asker: Asker) -> Reply:
    if not asker.incoming.chat.shows_pictures:
        line = sparkline(facts, asker.locale)
        cards = (replace(card, lines=(line, *card.lines)) if line else card for card in reply.cards)
        return replace(reply, cards=tuple(cards))
    return await with_picture(reply, lambda: draw_chart(facts, asker.locale))
