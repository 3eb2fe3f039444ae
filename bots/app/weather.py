"""Builds the sources of weather behind Open-Meteo's client, and the tools that ask them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from agent.domain.period import Clock
from agent.domain.sources import BackgroundBudget
from agent.reading.reader import Reader
from agent.sources.climate import Climate
from agent.sources.failover import Failover, FailoverBudget
from agent.sources.met_norway.client import ROOT, MetNorway
from agent.sources.open_meteo.archive import OpenMeteoArchive
from agent.sources.open_meteo.client import OpenMeteo
from agent.sources.open_meteo.marine import OpenMeteoMarine
from agent.sources.open_meteo.models import OpenMeteoModels
from agent.sources.places.resolver import Places
from agent.sources.warnings.service import Warnings
from agent.sources.weather import Weather
from agent.store.normals import Normals
from agent.tools.certainty import GetCertainty
from agent.tools.past import GetPastWeather
from agent.tools.sea import GetSea
from agent.tools.side_forecast import SideForecast
from agent.tools.toolbox import AnyTool
from agent.tools.usual import GetUsualWeather
from bots.settings import Settings


@dataclass(frozen=True)
class WeatherSources:
    weather: Weather
    open_meteo: OpenMeteo
    budget: BackgroundBudget
    met_norway: MetNorway | None = None  # None while failover is off

    def tools(
        self, reader: Reader, places: Places, clock: Clock, store: sqlite3.Connection, warnings: Warnings
    ) -> list[AnyTool]:
        """Those for all but the forecast itself."""
        client = self.open_meteo
        archive, forecast = OpenMeteoArchive(client, clock), SideForecast(self.weather, warnings)
        return [
            GetPastWeather(places, archive, clock, self.weather),
            GetUsualWeather(reader, places, clock, Climate(archive, Normals(store)), archive, forecast),
            GetCertainty(reader, places, clock, OpenMeteoModels(client), forecast),
            GetSea(reader, places, clock, OpenMeteoMarine(client, clock), forecast),
        ]


@contextmanager
def open_weather(settings: Settings, clock: Clock, open_meteo: OpenMeteo) -> Iterator[WeatherSources]:
    """MET Norway may not be asked without the operator's contact."""
    if not settings.contact:
        yield WeatherSources(Weather(open_meteo, clock), open_meteo, open_meteo.quota)
        return
    url = settings.met_norway_url or ROOT
    met_norway = MetNorway(
        clock,
        settings.contact,
        url=url,
        proxy=settings.proxy_for(url),
        ca_file=settings.ca_file,
        timeout=settings.weather_timeout,
    )
    with closing(met_norway), closing(Failover(open_meteo, met_norway)) as forecasts:
        weather = Weather(forecasts, clock, air=open_meteo)
        yield WeatherSources(weather, open_meteo, FailoverBudget(open_meteo.quota, clock), met_norway)
