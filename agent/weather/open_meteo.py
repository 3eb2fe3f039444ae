"""The Open-Meteo client: what is asked for, how long it is kept, and how an outage is ridden out."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import timedelta
from threading import Thread
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import requests
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from agent.errors import QuotaSpent, ServiceUnreachable
from agent.period import Clock
from agent.places.place import Place
from agent.weather import parsing
from agent.weather.air import Air
from agent.weather.cache import Cache
from agent.weather.forecast import Forecast
from agent.weather.quota import FREE_DAILY_QUOTA, Ledger, Quota, request_weight

log = logging.getLogger(__name__)

Value = TypeVar("Value")
Row = dict[str, Any]

PAST_DAYS = 1
FORECAST_DAYS = 16
AIR_DAYS = 5

FORECAST_LASTS = timedelta(minutes=10)
BACKGROUND_LASTS = timedelta(minutes=25)
AIR_LASTS = timedelta(hours=1)
BACKGROUND_AIR_LASTS = timedelta(hours=3)  # the model behind it runs twice a day
PLACES_LAST = timedelta(days=7)
OLDEST_SERVED = timedelta(hours=24)

CACHED_PLACES = 400
CACHED_ROWS = 2000
ATTEMPTS = 3
# The free service runs one request of an address at a time, lets four wait, and refuses the sixth.
LIVE_SLOTS, BACKGROUND_SLOTS = 3, 1
OUTAGE_PATIENCE = (
    0.15  # the share of the time-out that a question waits while the service is known to be down
)
BACKGROUND_PAUSE = 60  # seconds without background requests after a failure


@dataclass(frozen=True)
class _Order:
    """The variables and days of one kind of request."""

    blocks: Mapping[str, tuple[str, ...]]
    days: int

    @property
    def weight(self) -> float:
        return request_weight(sum(map(len, self.blocks.values())), PAST_DAYS + self.days)

    def query(self, place: Place) -> dict[str, Any]:
        return {
            "latitude": round(place.latitude, 4),
            "longitude": round(place.longitude, 4),
            "timezone": place.zone,
            "timeformat": "unixtime",
            "past_days": PAST_DAYS,
            "forecast_days": self.days,
        } | {block: ",".join(names) for block, names in self.blocks.items()}


def _hourly_without(*fields: str) -> tuple[str, ...]:
    return tuple(name for name, ours in parsing.HOURLY.items() if ours not in fields)


# Days are summed up from their hours, which is truer than the daily variables and weighs less.
_FULL = _Order(
    {
        "current": _hourly_without("precipitation", "chance", "snowfall", "gusts", "uv"),
        "hourly": _hourly_without(),
        "daily": ("sunrise", "sunset"),
    },
    FORECAST_DAYS,
)
_LEAN = _Order({"hourly": _hourly_without("humidity", "direction")}, 14)
_AIR = _Order({"hourly": tuple(parsing.AIR)}, AIR_DAYS)


class _Hiccup(ServiceUnreachable):
    """A quick failure that another attempt may not meet."""


class _Rejected(ServiceUnreachable):
    """The service is up, and refuses this request."""


class _NotFound(_Rejected):
    pass


@dataclass
class _Endpoint:
    url: str
    secret_query: Mapping[str, str] = field(default_factory=dict, repr=False)
    failed_at: float | None = None  # None while it is up
    failures: int = 0


@dataclass(frozen=True)
class _Call:
    endpoint: _Endpoint
    query: Mapping[str, Any]
    weight: float = 1
    background: bool = False


class OpenMeteo:
    """Every request raises ServiceUnreachable, or its kind QuotaSpent, when it has no answer."""

    def __init__(
        self,
        clock: Clock,
        *,
        weather_url: str | None = None,
        geocoding_url: str | None = None,
        api_key: str | None = None,
        proxy: str | None = None,
        timeout: float = 10.0,
        daily_quota: float = FREE_DAILY_QUOTA,
        ledger: Ledger | None = None,
    ) -> None:
        def url(root: str | None, host: str, path: str) -> str:
            root = root or f"https://{'customer-' if api_key else ''}{host}.open-meteo.com"
            return f"{root.rstrip('/')}/v1/{path}"

        self.quota = Quota(clock, daily_quota, ledger)
        self._clock = clock
        self._wire = _Wire(clock, self.quota, api_key, proxy, timeout)
        self._patience = OUTAGE_PATIENCE * timeout
        key = {"apikey": api_key} if api_key else {}  # the geocoder does not read the header
        self._forecast = _Endpoint(url(weather_url, "api", "forecast"))
        self._air = _Endpoint(url(weather_url, "air-quality-api", "air-quality"))
        self._search = _Endpoint(url(geocoding_url, "geocoding-api", "search"), key)
        self._get = _Endpoint(url(geocoding_url, "geocoding-api", "get"), key)
        self._full: Cache[Forecast] = Cache(clock, CACHED_PLACES)
        self._lean: Cache[Forecast] = Cache(clock, CACHED_PLACES)
        self._airs: Cache[Air] = Cache(clock, CACHED_PLACES)
        self._rows: Cache[list[Row]] = Cache(clock, CACHED_ROWS, lambda rows: len(rows) + 1)

    async def search(self, name: str, language: str) -> list[Row]:
        call = _Call(self._search, {"name": name, "language": language, "count": 100})
        return await self._geocode(call, lambda reply: [dict(row) for row in reply.get("results", ())][:100])

    async def lookup(self, geonames_id: int, language: str) -> Row | None:
        call = _Call(self._get, {"id": geonames_id, "language": language})
        try:
            rows = await self._geocode(call, lambda reply: [{**reply, "id": reply["id"]}])
        except _NotFound:
            return None
        return rows[0]

    async def forecast(self, place: Place) -> Forecast:
        """Yesterday and 16 days: enough for every question about the place."""
        fresh = self._full.get(_spot(place), FORECAST_LASTS)
        return fresh or await self._load_forecast(self._full, _FULL, place, background=False)

    async def lean_forecast(self, place: Place) -> Forecast:
        """Yesterday and 14 days at weight 1, without current readings, humidity, wind direction or sun."""
        fresh = self._held_forecast(place, BACKGROUND_LASTS)
        return fresh or await self._load_forecast(self._lean, _LEAN, place, background=True)

    async def air(self, place: Place, *, background: bool = False) -> Air:
        if fresh := self._airs.get(_spot(place), BACKGROUND_AIR_LASTS if background else AIR_LASTS):
            return fresh
        call = _Call(self._air, _AIR.query(place), _AIR.weight, background)
        zone = ZoneInfo(place.zone)
        return await self._load(
            self._airs, _spot(place), call, lambda reply: parsing.parse_air(reply, zone, self._clock())
        )

    def older_forecast(self, place: Place) -> Forecast | None:
        """What is at hand in an outage."""
        return self._held_forecast(place, OLDEST_SERVED)

    def older_air(self, place: Place) -> Air | None:
        return self._airs.get(_spot(place), OLDEST_SERVED)

    def close(self) -> None:
        for cache in (self._full, self._lean, self._airs, self._rows):
            cache.close()
        self._wire.close()

    def _held_forecast(self, place: Place, max_age: timedelta) -> Forecast | None:
        held = filter(None, (cache.get(_spot(place), max_age) for cache in (self._full, self._lean)))
        return max(held, key=lambda forecast: forecast.fetched, default=None)

    async def _load_forecast(
        self, cache: Cache[Forecast], order: _Order, place: Place, *, background: bool
    ) -> Forecast:
        call = _Call(self._forecast, order.query(place), order.weight, background)
        zone = ZoneInfo(place.zone)
        return await self._load(
            cache, _spot(place), call, lambda reply: parsing.parse_forecast(reply, zone, self._clock())
        )

    async def _geocode(self, call: _Call, parse: Callable[[Any], list[Row]]) -> list[Row]:
        key = tuple(call.query.items())
        rows = self._rows.get(key, PLACES_LAST)
        return list(await self._load(self._rows, key, call, parse) if rows is None else rows)

    async def _load(
        self, cache: Cache[Value], key: Hashable, call: _Call, parse: Callable[[Any], Value]
    ) -> Value:
        """In an outage every question still tries, so recovery is seen at once, but none waits long."""
        is_hurried = call.endpoint.failed_at is not None and not call.background
        try:
            async with asyncio.timeout(self._patience if is_hurried else None):
                return await cache.load(key, lambda: self._wire.get(call, parse), lane=call.background)
        except TimeoutError:
            raise ServiceUnreachable("still no answer") from None


def _spot(place: Place) -> Hashable:
    return place.latitude, place.longitude, place.zone


class _Wire:
    """One GET, within the quota, the time-out and the server's limit on requests at once."""

    def __init__(
        self, clock: Clock, quota: Quota, api_key: str | None, proxy: str | None, timeout: float
    ) -> None:
        self._clock = clock
        self._quota = quota
        self._api_key = api_key
        self._timeout = timeout
        # Background requests queue apart, so a question never stands behind a burst of them.
        self._slots = {False: asyncio.Semaphore(LIVE_SLOTS), True: asyncio.Semaphore(BACKGROUND_SLOTS)}
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.headers["User-Agent"] = "qingyu"
        if proxy:
            self._session.proxies = {"http": proxy, "https": proxy}
        if api_key:
            self._session.headers["X-Api-Key"] = api_key
            logging.getLogger("urllib3.connectionpool").addFilter(self._is_free_of_key)

    def close(self) -> None:
        self._session.close()
        logging.getLogger("urllib3.connectionpool").removeFilter(self._is_free_of_key)

    async def get(self, call: _Call, parse: Callable[[Any], Value]) -> Value:
        endpoint = call.endpoint
        failures = endpoint.failures
        async with self._slots[call.background]:
            if endpoint.failed_at is not None:
                is_pausing = call.background and 0 <= self._now() - endpoint.failed_at < BACKGROUND_PAUSE
                if is_pausing or endpoint.failures > failures:  # or it failed while this call queued
                    raise ServiceUnreachable("it has just failed")
            try:
                value = await self._retry(call, parse)
            except (QuotaSpent, _Rejected):
                raise
            except ServiceUnreachable as failure:
                if endpoint.failed_at is None:
                    log.warning("Open-Meteo's %s service is unreachable: %s", _name(endpoint), failure)
                endpoint.failed_at = self._now()
                endpoint.failures += 1
                raise
            if endpoint.failed_at is not None:
                log.info("Open-Meteo's %s service answers again", _name(endpoint))
            endpoint.failed_at = None
            return value

    async def _retry(self, call: _Call, parse: Callable[[Any], Value]) -> Value:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_Hiccup),
            stop=stop_after_attempt(ATTEMPTS if call.endpoint.failed_at is None else 1),
            wait=wait_exponential(multiplier=self._timeout / 100, exp_base=3),
            reraise=True,
        )
        try:
            async with asyncio.timeout(self._timeout):
                return await retrying(self._attempt, call, parse)
        except TimeoutError:
            raise ServiceUnreachable(f"no answer in {self._timeout:g} s") from None

    async def _attempt(self, call: _Call, parse: Callable[[Any], Value]) -> Value:
        self._quota.spend(call.weight, background=call.background)
        outcome: Future[requests.Response | str] = Future()
        outcome.set_running_or_notify_cancel()
        # A daemon thread, unlike an executor's, does not hold up the process's exit while it hangs.
        Thread(target=lambda: outcome.set_result(self._send(call)), name="open-meteo", daemon=True).start()
        response = await asyncio.wrap_future(outcome)
        if isinstance(response, str):
            raise _Hiccup(response)
        if response.status_code != 200:
            raise self._refusal(call, response)
        try:
            return parse(response.json())
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, OSError):
            raise _Hiccup("an unreadable reply") from None

    def _send(self, call: _Call) -> requests.Response | str:
        """A failure comes back as its name alone, since its text can hold the key or the proxy's password."""
        query = {**call.query, **call.endpoint.secret_query}
        try:
            return self._session.get(
                call.endpoint.url, params=query, timeout=self._timeout, allow_redirects=False
            )
        except (OSError, ValueError) as failure:
            return type(failure).__name__

    def _refusal(self, call: _Call, response: requests.Response) -> ServiceUnreachable:
        status = response.status_code
        try:
            reason = str(response.json()["reason"])
        except (ValueError, TypeError, LookupError):
            reason = ""
        message = f"HTTP {status} {reason.replace(self._api_key, '…') if self._api_key else reason}"[
            :200
        ].strip()
        if status == 429 and self._quota.note_refusal(reason):
            log.warning("Open-Meteo's allowance is spent: %s", message)
            return QuotaSpent(message)
        if status == 429 or status >= 500:
            return _Hiccup(message)
        if "id" in call.query and status in (400, 404) and "API key" not in reason:
            return _NotFound(message)
        log.warning("Open-Meteo's %s service refused a request: %s", _name(call.endpoint), message)
        return _Rejected(message)

    def _is_free_of_key(self, record: logging.LogRecord) -> bool:
        return "apikey=" not in record.getMessage()

    def _now(self) -> float:
        return self._clock().timestamp()


def _name(endpoint: _Endpoint) -> str:
    return endpoint.url.rpartition("/")[2]
