"""Weather for a question or a subscription: fresh if it can be had, else older and marked so."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import TypeVar

from agent.domain.errors import ServiceUnreachable
from agent.domain.period import Clock, Period
from agent.domain.place import Place
from agent.domain.question import Focus
from agent.domain.sources import AirSource, ForecastSource
from agent.domain.weather import codes
from agent.domain.weather.air import Air
from agent.domain.weather.facts import ABOUT_AIR, WeatherFacts
from agent.domain.weather.forecast import DAY, Forecast
from agent.domain.weather.spans import whole_days, within
from agent.sources.cache import Cache
from agent.sources.side_air import SideAir

Data = TypeVar("Data", Forecast, Air)

OLDEST_SERVED = timedelta(hours=24)
KEPT_PLACES = 800
SIDE_FORECAST_SECONDS = 2  # that an answer about something else may wait for one


class Weather:
    """Without `air`, air quality comes from the forecast source, if that has any."""

    def __init__(self, forecasts: ForecastSource, clock: Clock, air: AirSource | None = None) -> None:
        self._forecast_source = forecasts
        self._air_source = air or (forecasts if isinstance(forecasts, AirSource) else None)
        self._clock = clock
        self._last_forecasts: Cache[Forecast] = Cache(clock, KEPT_PLACES)
        self._last_airs: Cache[Air] = Cache(clock, KEPT_PLACES)
        self._last_with_yesterday: Cache[Forecast] = Cache(clock, KEPT_PLACES)  # not every source has it
        self.air = SideAir(self.background_air, self._last_airs, clock)

    @property
    def forecast_days(self) -> range:
        return self._forecast_source.forecast_days

    async def facts(
        self, place: Place, period: Period, focus: Focus = Focus.GENERAL, hours: int | None = None
    ) -> WeatherFacts:
        """`hours` is how long a best window must last. Raises OutOfRange or ServiceUnreachable."""
        now = place.local(self._clock())
        days = self._airs().air_days if focus in ABOUT_AIR else self._forecast_source.forecast_days
        within(period, now.date() + days[0] * DAY, now.date() + days[-1] * DAY)  # spares a request
        air = None
        if focus in ABOUT_AIR:
            (air, age), beside = await asyncio.gather(
                self._fresh_or_older(place, self._air, self._last_airs), self._forecast_if_any(place)
            )
            forecast = beside or Forecast(air.zone, air.fetched, credit=air.credit)
        else:
            forecast, age = await self._fresh_or_older(place, self._forecast, self._last_forecasts)
        return WeatherFacts.gather(place, focus, now, period, forecast, air, hours, age)

    async def briefing_facts(self, place: Place) -> WeatherFacts:
        """Today, from the background forecast. When that cannot be had, older data will do."""
        forecast, age = await self._fresh_or_older(place, self.background_forecast, self._last_forecasts)
        now = place.local(self._clock())
        today = whole_days(now.date(), 1, now)
        facts = WeatherFacts(place, Focus.GENERAL, now, today, today, forecast, age=age)
        if age is None and any(hour.code in codes.FOG and hour.visibility is None for hour in facts.ahead):
            # Visibility would make every background request heavier, so only a foggy day pays for it.
            return replace(facts, forecast=await self._forecast_if_any(place) or forecast)
        return facts

    def held_since(self, place: Place, day: date) -> Forecast | None:
        """A forecast at hand that reaches back to that day, for when past weather cannot be had."""
        held = self._last_with_yesterday.get(place.spot, OLDEST_SERVED)
        return held if held and held.dates[0] <= day else None

    async def background_forecast(self, place: Place) -> Forecast:
        """Never older data. Raises ServiceUnreachable, or QuotaSpent past the background share."""
        return await self._forecast(place, background=True)

    async def background_air(self, place: Place) -> Air:
        return await self._air(place, background=True)

    async def _forecast(self, place: Place, background: bool = False) -> Forecast:
        forecast = await self._forecast_source.forecast(place, background=background)
        last = self._last_forecasts.get(place.spot, OLDEST_SERVED)
        kept = replace(forecast, suns=last.suns) if last and not forecast.suns else forecast
        self._last_forecasts.put(place.spot, kept)
        if forecast.dates and forecast.dates[0] < place.local(self._clock()).date():
            self._last_with_yesterday.put(place.spot, forecast)
        return forecast

    async def _forecast_if_any(self, place: Place) -> Forecast | None:
        """The forecast if it comes quickly, for an answer that needs it only for its hazards."""
        with suppress(ServiceUnreachable, TimeoutError):
            return await asyncio.wait_for(self._forecast(place), SIDE_FORECAST_SECONDS)
        return None

    async def _air(self, place: Place, background: bool = False) -> Air:
        air = await self._airs().air(place, background=background)
        self._last_airs.put(place.spot, air)
        return air

    def _airs(self) -> AirSource:
        if self._air_source is None:
            raise ServiceUnreachable("there is no source of air quality")
        return self._air_source

    async def _fresh_or_older(
        self, place: Place, fresh: Callable[[Place], Awaitable[Data]], last: Cache[Data]
    ) -> tuple[Data, timedelta | None]:
        try:
            return await fresh(place), None
        except ServiceUnreachable:
            data = last.get(place.spot, OLDEST_SERVED)
            if data is None:
                raise
            age = timedelta(seconds=abs(self._clock().timestamp() - data.fetched.timestamp()))
            if age > OLDEST_SERVED:
                raise
            return data, age
