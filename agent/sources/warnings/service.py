"""Official warnings for a place: which sources to ask, how long to wait, and what their answers add up to."""

import asyncio
from collections.abc import Awaitable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from agent.domain.health import SourceHealth
from agent.domain.period import Clock
from agent.domain.place import Place
from agent.domain.warnings import Coverage, OfficialWarning, WarningList, WarningReport, WarningSource
from agent.domain.weather.facts import WeatherFacts
from agent.sources.warnings.points import country_of
from agent.sources.warnings.polling import PolledSource

GLANCE_SECONDS = 0.2  # that a forecast may wait for them
PATIENCE_SECONDS = 6.0  # that a question about them may wait
PATIENCE_FOR_A_SIDE_NOTE = 2.0  # that a question about a typhoon, or a new subscription, may wait
_FRESH = timedelta(minutes=1)
_FRESH_BESIDE_A_FORECAST = timedelta(minutes=5)
_CURRENT = timedelta(minutes=10)  # an older answer never says that none are listed
_OLDEST_SHOWN = timedelta(hours=6)


class Warnings:
    def __init__(self, sources: Mapping[str, WarningSource[Any]], clock: Clock) -> None:
        self._sources = [PolledSource(name, source, clock) for name, source in sources.items()]
        self._clock = clock

    @property
    def health(self) -> tuple[SourceHealth, ...]:
        return tuple(polled.health for polled in self._sources)

    def close(self) -> None:
        for polled in self._sources:
            polled.close()

    async def check(self, place: Place, patience: float = PATIENCE_SECONDS) -> WarningReport:
        """The report for someone who asked. A source that is too slow counts as failed; its fetch goes on."""
        if fetches := self._refresh(place, _FRESH):
            await asyncio.wait(fetches, timeout=patience)
        return self.known(place, 2 * _FRESH)

    async def beside(self, place: Place, forecast: Awaitable[WeatherFacts]) -> WeatherFacts:
        """Looks while a forecast is fetched. One that was cached does not wait at all."""
        loop = asyncio.get_running_loop()
        fetches, give_up = self._refresh(place, _FRESH_BESIDE_A_FORECAST), loop.time() + GLANCE_SECONDS
        had_to_wait = asyncio.Event()
        loop.call_soon(had_to_wait.set)  # runs only if the forecast lets go of the loop
        facts = await forecast
        if fetches and had_to_wait.is_set():
            await asyncio.wait(fetches, timeout=max(0, give_up - loop.time()))
        return replace(facts, official=self.known(place))

    async def poll(self, followed: Collection[Place], briefed: Collection[Place]) -> None:
        """Refresh subscribed places, once a minute. Those with alerts go before those with a briefing due."""

        def share(polled: PolledSource, places: Collection[Place]) -> list[Place]:
            return [place for place in places if polled in self._route(place)]

        await asyncio.gather(*(one.poll(share(one, followed), share(one, briefed)) for one in self._sources))

    def known(self, place: Place, current: timedelta = _CURRENT) -> WarningReport:
        """The report from cached answers. An older one keeps its warnings, but counts as a failed check."""
        now = place.local(self._clock())
        if not self._sources:
            return WarningReport(place, now, Coverage.SWITCHED_OFF)
        coverages, lists, times, answered = {}, [], [], []
        for polled in self._route(place):
            state = polled.state(place)
            if not (state and state.listed and state.fetched) or abs(now - state.fetched) > _OLDEST_SHOWN:
                coverages[polled] = Coverage.FAILED
                continue
            coverages[polled] = (
                state.listed.coverage if abs(now - state.fetched) <= current else Coverage.FAILED
            )
            lists.append(state.listed)
            if state.listed.coverage is not Coverage.NOT_COVERED:
                times.append(state.fetched)
                answered.append(polled.source)
        failed = [polled for polled, coverage in coverages.items() if coverage is Coverage.FAILED]
        return WarningReport(
            place,
            now,
            next(
                (one for one in (Coverage.FAILED, Coverage.CHECKED) if one in coverages.values()),
                Coverage.NOT_COVERED,
            ),
            _in_force(lists, place, now),
            min(times, default=None),
            tuple(source.credit for source in answered),
            is_awaited=bool(failed) and all(polled.is_awaited(place) for polled in failed),
            is_relayed=any(not polled.source.countries for polled in self._route(place)),
        )

    def _refresh(self, place: Place, max_age: timedelta) -> list[asyncio.Task[None]]:
        return [task for polled in self._route(place) if (task := polled.refresh(place, max_age))]

    def _route(self, place: Place) -> Sequence[PolledSource]:
        if (country := country_of(place)) is None:
            return []
        national = [polled for polled in self._sources if country in polled.source.countries]
        return national or [polled for polled in self._sources if not polled.source.countries]


def _in_force(lists: Sequence[WarningList], place: Place, now: datetime) -> tuple[OfficialWarning, ...]:
    """The gravest first. Of those that differ only in their message, the latest."""
    superseded = {identifier for listed in lists for identifier in listed.superseded}
    here = [
        warning
        for listed in lists
        for warning in listed.warnings
        if warning.identifier not in superseded and not warning.is_over(now)
        if not (outline := listed.outlines.get(warning.identifier))
        or outline.contains(place.latitude, place.longitude)
    ]
    here.sort(key=lambda warning: warning.issued)
    distinct = {(one.event_key, one.rank, one.starts, one.ends): one for one in here}
    return tuple(sorted(distinct.values(), key=lambda warning: (-warning.rank, warning.starts)))
