"""get_usual_weather: what a time of year is typically like, and whether the weather is normal for it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from statistics import fmean

from agent.asker import Asker
from agent.chat import Card, Reply
from agent.domain.errors import OutOfRange, ServiceUnreachable
from agent.domain.figures import Aspect, Figure, FigureKind
from agent.domain.place import Place
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.resolving import period_of
from agent.domain.response import Response
from agent.domain.sources import PastSource
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY, HOUR
from agent.domain.weather.hours import Summary
from agent.domain.weather.past import BeforeRecords, PeriodTooLong
from agent.domain.weather.reach import BEYOND_FORECAST
from agent.domain.weather.spans import whole_days
from agent.domain.weather.usual import MOST_MONTHS, YEARS, UsualFacts
from agent.domain.when import When
from agent.languages.locale import Locale
from agent.replies.weather.usual import usual_cards
from agent.sources.climate import Climate
from agent.tools.past import past_facts
from agent.tools.pictures import with_picture
from agent.tools.place_and_time import PlaceAndTimeTool
from agent.tools.side_forecast import SideForecast

_WHOLE_DAY = 18  # hours


@dataclass
class GetUsualWeather(PlaceAndTimeTool[UsualFacts]):
    climate: Climate
    past: PastSource
    forecast: SideForecast

    name = "get_usual_weather"
    intent = Intent.USUAL
    description = "Typical weather in a month."

    async def run(self, question: Question, target: Target, asker: Asker) -> UsualFacts:
        place = await asker.locate(target.place, self.places)
        now = place.local(self.clock())
        days = _days_meant(target.when_at(place.latitude), now)
        is_comparison = question.focus is Focus.VERSUS_USUAL
        if is_comparison and days[0] <= now.date() < days[-1] and _names_a_month(target.when):
            days = [now.date()]  # "is this normal for January" is about today
        actual = await self._actual(place, days, now) if is_comparison else None
        if actual:
            days = [day.date for day in actual.days]
        months = await self.climate.months(place, dict.fromkeys(day.month for day in days))
        facts = UsualFacts(place, question.focus, now.date(), tuple(days), months, self.climate.credit)
        if actual:
            return replace(facts, actual=_mean_day(actual), weather=actual)
        if question.arguments == BEYOND_FORECAST:
            return replace(facts, forecast_ends=now.date() + self.forecast.days[-1] * DAY)
        return facts

    def cards(self, facts: Sequence[UsualFacts], locale: Locale) -> Sequence[Card]:
        return usual_cards(facts, locale)

    def figures(self, facts: UsualFacts) -> Sequence[Figure]:
        normal, actual = facts.normal, facts.actual or Summary()
        shares = (normal.wet, normal.frosty, normal.snowy)
        values = (
            (FigureKind.TEMPERATURE, Aspect.HIGH, (*normal.high, actual.high)),
            (FigureKind.TEMPERATURE, Aspect.LOW, (*normal.low, actual.low)),
            (FigureKind.LENGTH, None, (facts.total_precipitation, actual.precipitation)),
            (FigureKind.PERCENTAGE, None, shares),
            (FigureKind.DAYS, None, [share / 100 * len(facts.days) for share in shares]),
            (FigureKind.NUMBER, None, (YEARS[0], YEARS[-1], len(YEARS))),
            (FigureKind.DATE, None, [100 * day.month + day.day for day in facts.days]),
        )
        return [
            Figure(kind, value, aspect, place=facts.place.name)
            for kind, aspect, each in values
            for value in each
            if value is not None
        ]

    async def show(self, facts: Sequence[UsualFacts], asker: Asker, is_retold: bool) -> Response:
        reply = Reply(cards=tuple(self.cards(facts, asker.locale)))
        if len(facts) == 1 and asker.incoming.chat.shows_pictures:
            reply = await with_picture(reply, lambda: _chart(facts[0], asker.locale))
        return Response(reply)

    async def _actual(self, place: Place, days: Sequence[date], now: datetime) -> WeatherFacts | None:
        """The weather of those days, as far as any is known. Today counts only as a whole day."""
        period = whole_days(days[0], len(days), now)
        with suppress(OutOfRange, ServiceUnreachable, BeforeRecords):
            if days[0] < now.date():
                over = whole_days(days[0], min(len(days), (now.date() - days[0]).days), now)
                return await past_facts(self.past, place, over, Focus.GENERAL, now)
            return await self.forecast.with_dangers(place, period)
        return None


def _days_meant(when: When | None, now: datetime) -> list[date]:
    """A month that is under way counts whole. Raises PeriodTooLong."""
    period = period_of(when, now)
    first = period.start.date().replace(day=1) if _names_a_month(when) else period.start.date()
    last = max(period.start, period.end - HOUR).date()
    if 12 * (last.year - first.year) + last.month - first.month >= MOST_MONTHS:
        raise PeriodTooLong(MOST_MONTHS - 1)
    return [first + offset * DAY for offset in range((last - first).days + 1)]


def _names_a_month(when: When | None) -> bool:
    """Whether it begins with a whole month, as "in May" does and "on 3 May" does not."""
    if when is None:
        return False
    phrase = when.phrases[0]
    without_month = replace(phrase, month=None, months=None)
    return phrase != without_month and not without_month.has_day


def _mean_day(facts: WeatherFacts) -> Summary | None:
    """None unless each day is whole: what is left of a day has other extremes than all of it."""
    lows, highs = [], []
    for day in facts.days:
        if day.summary.low is None or day.summary.high is None or 0 < len(day.hours) < _WHOLE_DAY:
            return None
        lows.append(day.summary.low)
        highs.append(day.summary.high)
    return Summary(fmean(lows), fmean(highs), precipitation=facts.summary.precipitation)


def _chart(facts: UsualFacts, locale: Locale) -> bytes:
    from agent.replies.chart.usual import draw_usual  # so that a bot which never draws never loads Pillow

    return draw_usual(facts, locale).png()
