"""Open-Meteo as a source of forecasts, air quality and places: what is asked for, and how long it is kept."""

import logging
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any, Generic, TypeVar
from zoneinfo import ZoneInfo

from agent.domain.errors import QuotaSpent
from agent.domain.health import SourceHealth
from agent.domain.period import Clock
from agent.domain.place import Place
from agent.domain.sources import BACKGROUND_AIR_LASTS, BACKGROUND_DAYS, GeocodedPlace
from agent.domain.weather.air import Air
from agent.domain.weather.forecast import Forecast
from agent.languages.locale import translatable
from agent.sources.cache import Cache
from agent.sources.http import HttpClient, HttpResponse, RequestRejected, RequestSlots
from agent.sources.open_meteo import parsing
from agent.sources.open_meteo.quota import FREE_DAILY_QUOTA, Ledger, Quota, request_weight

log = logging.getLogger(__name__)

Value = TypeVar("Value")

PAST_DAYS = 1
FORECAST_DAYS = 16
AIR_DAYS = 5

FORECAST_LASTS = timedelta(minutes=10)
BACKGROUND_LASTS = timedelta(minutes=25)
AIR_LASTS = timedelta(hours=1)
PLACES_LAST = timedelta(days=7)

CACHED_PLACES = 400
CACHED_RESULTS = 2000
CACHED_REPLIES = 100

_NAMES = {
    "forecast": translatable("Open-Meteo's forecast service"),
    "air-quality": translatable("Open-Meteo's air-quality service"),
    "archive": translatable("Open-Meteo's archive service"),
    "marine": translatable("Open-Meteo's marine service"),
    "search": translatable("Open-Meteo's search service"),
    "get": translatable("Open-Meteo's get service"),
}
_CURE = translatable("Check QINGYU_WEATHER_API_KEY and the service's address, if they are set.")
_ARCHIVE_CURE = translatable("With a key, older and usual weather need Open-Meteo's Professional plan.")


@dataclass(frozen=True)
class _SeriesRequest(Generic[Value]):
    """The path, variables and days of one kind of request, and how its reply is read."""

    path: str
    blocks: Mapping[str, tuple[str, ...]]
    days: int
    parse: Callable[[Any, tzinfo, datetime], Value]


def _hourly_without(*fields: str) -> tuple[str, ...]:
    return tuple(name for name, ours in parsing.HOURLY.items() if ours not in fields)


def _about(place: Place) -> dict[str, Any]:
    position = {"latitude": round(place.latitude, 4), "longitude": round(place.longitude, 4)}
    return position | {"timezone": place.zone, "timeformat": "unixtime"}


_RARELY_ASKED = ("snow_depth", "visibility", "pressure")
# Days are summed up from their hours, which is truer than the daily variables and weighs less.
_FULL_BLOCKS = {
    "current": _hourly_without("precipitation", "chance", "snowfall", "gusts", "uv", *_RARELY_ASKED),
    "hourly": _hourly_without(),
    "daily": ("sunrise", "sunset"),
}
_LEAN_BLOCKS = {"hourly": _hourly_without("humidity", "direction", *_RARELY_ASKED)}  # weighs 1
_FULL = _SeriesRequest("forecast", _FULL_BLOCKS, FORECAST_DAYS, parsing.parse_forecast)
_LEAN = _SeriesRequest("forecast", _LEAN_BLOCKS, BACKGROUND_DAYS, parsing.parse_forecast)
_AIR = _SeriesRequest("air-quality", {"hourly": tuple(parsing.AIR)}, AIR_DAYS, parsing.parse_air)


class OpenMeteo:
    """It has several hosts, so `proxy` may also be the function that picks one for an address."""

    forecast_days = range(-PAST_DAYS, FORECAST_DAYS)
    air_days = range(-PAST_DAYS, AIR_DAYS)

    def __init__(
        self,
        clock: Clock,
        *,
        weather_url: str | None = None,
        geocoding_url: str | None = None,
        api_key: str | None = None,
        proxy: str | Callable[[str], str | None] | None = None,
        ca_file: str | None = None,
        timeout: float = 10.0,
        daily_quota: float = FREE_DAILY_QUOTA,
        ledger: Ledger | None = None,
    ) -> None:
        # The free service runs one request of an address at a time, lets four wait, and refuses the sixth.
        slots = RequestSlots()
        air_slots = RequestSlots(live=slots.live)  # air that hangs must not hold up a briefing's forecast

        def service(path: str, host: str, root: str | None) -> tuple[str, HttpClient]:
            root = root or f"https://{'customer-' if api_key else ''}{host}.open-meteo.com"
            return f"{root.rstrip('/')}/v1/{path}", HttpClient(
                _NAMES[path],
                clock,
                proxy=proxy(root) if callable(proxy) else proxy,
                ca_file=ca_file,
                timeout=timeout,
                headers={"X-Api-Key": api_key} if api_key else None,
                secret=api_key,
                slots=air_slots if path == "air-quality" else slots,
                explain=self._reason,
                cure=_ARCHIVE_CURE if api_key and path == "archive" else _CURE,
            )

        self.quota = Quota(clock, daily_quota, ledger)
        self._clock = clock
        self._key = {"apikey": api_key} if api_key else {}  # the geocoder does not read the header
        self._services = {
            path: service(path, host, root)
            for path, host, root in (
                ("forecast", "api", weather_url),
                ("air-quality", "air-quality-api", weather_url),
                ("archive", "archive-api", weather_url),
                ("marine", "marine-api", weather_url),
                ("search", "geocoding-api", geocoding_url),
                ("get", "geocoding-api", geocoding_url),
            )
        }
        self._full: Cache[Forecast] = Cache(clock, CACHED_PLACES)
        self._lean: Cache[Forecast] = Cache(clock, CACHED_PLACES)
        self._airs: Cache[Air] = Cache(clock, CACHED_PLACES)
        self._results: Cache[list[GeocodedPlace]] = Cache(clock, CACHED_RESULTS, lambda found: len(found) + 1)
        self._replies: Cache[Any] = Cache(clock, CACHED_REPLIES)

    @property
    def health(self) -> list[SourceHealth]:
        """The health of the forecast service, and of each other service that has been asked."""
        forecasts, *others = (http.health for _, http in self._services.values())
        return [forecasts, *(health for health in others if health.last_success or health.last_fault)]

    @property
    def is_down(self) -> bool:
        return self._services["forecast"][1].is_down

    def close(self) -> None:
        for cache in (self._full, self._lean, self._airs, self._results, self._replies):
            cache.close()
        for _, http in self._services.values():
            http.close()

    async def forecast(self, place: Place, *, background: bool = False) -> Forecast:
        """A background forecast may lack current readings, humidity, wind direction and the sun."""
        if not background:
            return self._full.get(place.spot, FORECAST_LASTS) or await self._series(self._full, _FULL, place)
        held = filter(None, (cache.get(place.spot, BACKGROUND_LASTS) for cache in (self._full, self._lean)))
        newest = max(held, key=lambda forecast: forecast.fetched, default=None)
        return newest or await self._series(self._lean, _LEAN, place, background)

    async def air(self, place: Place, *, background: bool = False) -> Air:
        fresh = self._airs.get(place.spot, BACKGROUND_AIR_LASTS if background else AIR_LASTS)
        return fresh or await self._series(self._airs, _AIR, place, background)

    async def search(self, name: str, language: str) -> list[GeocodedPlace]:
        query = {"name": name, "language": language, "count": 100}
        return await self._geocode("search", query, lambda reply: reply.get("results", ())[:100])

    async def lookup(self, geonames_id: int, language: str) -> GeocodedPlace | None:
        try:
            found = await self._geocode("get", {"id": geonames_id, "language": language}, lambda row: [row])
        except RequestRejected as rejection:
            # A refusal without a reason is some proxy's page, and says nothing about the place.
            if rejection.status in (400, 404) and rejection.reason and "API key" not in rejection.reason:
                return None
            raise
        return next(iter(found), None)

    async def request(
        self,
        path: str,
        place: Place,
        query: Mapping[str, Any],
        parse: Callable[[Any], Value],
        *,
        weight: float,
        lasts: timedelta,
    ) -> Value:
        """Make any other request about a place, within the quota. Its reply is reused while it `lasts`."""
        key = (path, place.spot, *query.items())
        held: Value | None = self._replies.get(key, lasts)
        return held or await self._load(self._replies, key, path, {**_about(place), **query}, parse, weight)

    async def _series(
        self, cache: Cache[Value], request: _SeriesRequest[Value], place: Place, background: bool = False
    ) -> Value:
        query = {
            **_about(place),
            "past_days": PAST_DAYS,
            "forecast_days": request.days,
        } | {block: ",".join(names) for block, names in request.blocks.items()}
        weight = request_weight(sum(map(len, request.blocks.values())), PAST_DAYS + request.days)

        def parse(reply: Any) -> Value:
            return request.parse(reply, ZoneInfo(place.zone), self._clock())

        return await self._load(cache, place.spot, request.path, query, parse, weight, background)

    async def _geocode(
        self, path: str, query: dict[str, Any], rows_of: Callable[[Any], Any]
    ) -> list[GeocodedPlace]:
        key = tuple(query.items())
        if (held := self._results.get(key, PLACES_LAST)) is not None:
            return held
        return await self._load(
            self._results, key, path, query | self._key, lambda reply: parsing.parse_places(rows_of(reply))
        )

    async def _load(
        self,
        cache: Cache[Value],
        key: Hashable,
        path: str,
        query: Mapping[str, Any],
        parse: Callable[[Any], Value],
        weight: float = 1,
        background: bool = False,
    ) -> Value:
        url, http = self._services[path]

        async def fetch() -> Value:
            return await http.get(
                url,
                query,
                lambda response: parse(response.json()),
                background=background,
                before_attempt=lambda: self.quota.spend(weight, background=background),
            )

        if not background:
            self.quota.check_share()  # here, because others may join the fetch and must not share the refusal
        async with http.patience(background=background):
            return await cache.load(key, fetch, lane=background)

    def _reason(self, response: HttpResponse) -> str:
        try:
            reason = str(response.json()["reason"])[:200]
        except (ValueError, TypeError, LookupError):
            return ""
        if response.status == 429 and self.quota.note_refusal(reason):
            log.warning("Open-Meteo's allowance is spent: %s", reason)
            raise QuotaSpent(f"HTTP 429 {reason}")
        return reason
