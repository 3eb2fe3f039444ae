"""get_past_weather: days that are over, and the last time that it rained, snowed or froze."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import BaseModel

from agent.asker import Asker
from agent.chat import Card
from agent.domain.errors import OutOfRange, ServiceUnreachable
from agent.domain.figures import Aspect, Figure, FigureKind, weather_figures
from agent.domain.period import Clock, Grain, Period
from agent.domain.place import Place
from agent.domain.question import Focus, Question, Target
from agent.domain.resolving import period_of
from agent.domain.sources import PastSource
from agent.domain.weather.forecast import DAY
from agent.domain.weather.past import (
    FIRST_DAY,
    LAST_TIME,
    LONGEST_PAST,
    BeforeRecords,
    PastFacts,
    PeriodTooLong,
    rain_in,
)
from agent.domain.weather.reach import PAST
from agent.domain.weather.spans import dates_of, whole_days, within
from agent.languages.locale import Locale
from agent.replies.weather.past import past_cards
from agent.sources.places.resolver import Places
from agent.sources.weather import Weather
from agent.tools.tool import Tool

_SEARCHED_DAYS = (14, 90, 365)  # each step costs more, so it is taken only when the last found nothing


@dataclass
class GetPastWeather(Tool[BaseModel, PastFacts]):
    """get_weather hands its questions about the past to this."""

    places: Places
    source: PastSource
    clock: Clock
    weather: Weather

    name = "get_past_weather"
    intent = PAST
    description = "Past weather."
    arguments = BaseModel
    is_offered = False
    follows_up = True

    async def run(self, question: Question, target: Target, asker: Asker) -> PastFacts:
        place = await asker.locate(target.place, self.places)
        now = place.local(self.clock())
        if question.focus in LAST_TIME:
            return await self._last_time(place, question.focus, now)
        period = period_of(target.when_at(place.latitude), now)
        try:
            return await past_facts(self.source, place, period, question.focus, now)
        except ServiceUnreachable:
            held = self.weather.held_since(place, period.start.date())
            if held is None or period.end > now:
                raise
            age = abs(now - held.fetched)
            return PastFacts(place, question.focus, now, period, period, held.until(now), age=age)

    def cards(self, facts: Sequence[PastFacts], locale: Locale) -> Sequence[Card]:
        return past_cards(facts, locale)

    def figures(self, facts: PastFacts) -> Sequence[Figure]:
        counts = [len(facts.days), *(len(facts.days_when(happened)) for happened in LAST_TIME.values())]
        if facts.focus in LAST_TIME and (found := facts.days_when(LAST_TIME[facts.focus])):
            counts = [(facts.now.date() - found[-1].date).days]
            facts = facts.on(found[-1].date)
        mean = facts.mean_day
        own = [
            *(Figure(FigureKind.DAYS, count) for count in counts),
            *(Figure(FigureKind.NUMBER, year) for year in {day.date.year for day in facts.days}),
            Figure(FigureKind.LENGTH, rain_in(facts.summary)),
            *(
                Figure(FigureKind.TEMPERATURE, value, aspect)
                for value, aspect in ((mean.low, Aspect.LOW), (mean.high, Aspect.HIGH))
                if value is not None
            ),
        ]
        return [*weather_figures(facts), *(replace(figure, place=facts.place.name) for figure in own)]

    async def _last_time(self, place: Place, focus: Focus, now: datetime) -> PastFacts:
        async def search(days: int) -> PastFacts:
            period = whole_days(now.date() - days * DAY, days + 1, now)
            return replace(await past_facts(self.source, place, period, focus, now), is_cut=False)

        facts = await search(_SEARCHED_DAYS[0])
        for days in _SEARCHED_DAYS[1:]:
            if facts.days_when(LAST_TIME[focus]):
                break
            try:
                facts = await search(days)
            except ServiceUnreachable:  # the answer says how far back it looked
                break
        return facts


async def past_facts(
    source: PastSource, place: Place, asked: Period, focus: Focus, now: datetime
) -> PastFacts:
    """The facts of the period's past part. Raises BeforeRecords, PeriodTooLong or ServiceUnreachable."""
    try:
        period = within(asked, FIRST_DAY, now.date())
    except OutOfRange:
        raise BeforeRecords from None
    days = dates_of(period)
    if len(days) > LONGEST_PAST:
        raise PeriodTooLong(12)
    is_cut = period is not asked
    last = days[-1] + DAY if period.part and period.grain is Grain.DAYS else days[-1]  # for its night
    found = await source.past(place, days[0], min(last, now.date()))
    if days[-1] == now.date() and not found.hourly.length:
        period = within(period, FIRST_DAY, now.date() - DAY)
    return PastFacts(place, focus, now, asked, period, found, is_cut=is_cut)
