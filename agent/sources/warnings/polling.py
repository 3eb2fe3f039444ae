"""One source's latest answers by area: fetched for a question at once, and for subscribers at its pace."""

import asyncio
import logging
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from cachetools import LRUCache

from agent.domain.errors import ServiceUnreachable
from agent.domain.health import SourceHealth
from agent.domain.period import Clock
from agent.domain.place import Place
from agent.domain.warnings import Coverage, WarningList, WarningSource
from agent.languages.locale import translatable
from agent.sources.http import RequestRejected

log = logging.getLogger(__name__)

POLL_AFTER = timedelta(minutes=4, seconds=10)  # with a round each minute, that is every fifth
ROUND_SECONDS = 45
POLLS_AT_ONCE = 3
_KEPT_AREAS = 5000
_FAILURES_THAT_END_A_ROUND = 5


@dataclass(frozen=True)
class AreaState:
    tried: datetime
    has_failed: bool
    listed: WarningList | None = None  # the last good answer
    fetched: datetime | None = None


class PolledSource:
    def __init__(self, name: str, source: WarningSource[Any], clock: Clock) -> None:
        self.source = source
        self.health = SourceHealth(name)
        self._clock = clock
        self._areas: LRUCache[Hashable, AreaState] = LRUCache(_KEPT_AREAS)
        self._fetching: dict[tuple[Hashable, bool], asyncio.Task[None]] = {}
        self._is_behind = False

    def state(self, place: Place) -> AreaState | None:
        return self._areas.get(self.source.area(place))

    def is_awaited(self, place: Place) -> bool:
        """Whether a fetch is under way, with no reason to think that it will fail."""
        area = self.source.area(place)
        is_fetching = (area, False) in self._fetching or (area, True) in self._fetching
        return is_fetching and not self.health.is_failing

    def refresh(self, place: Place, max_age: timedelta) -> asyncio.Task[None] | None:
        """Starts a fetch, or joins one, unless the last answer will do. The task never fails."""
        area = self.source.area(place)
        return None if self._is_fresh(area, max_age) else self._start(area, background=False)

    async def poll(self, places: Iterable[Place], if_there_is_room: Iterable[Place] = ()) -> None:
        """One minute's share of the areas that are due, the longest untried first."""
        areas = dict.fromkeys(map(self.source.area, places))
        wanted = dict.fromkeys(
            (*sorted(areas, key=self._last_tried), *map(self.source.area, if_there_is_room))
        )
        due = [area for area in wanted if not self._is_fresh(area, POLL_AFTER)]
        self._note_load(len(areas))
        queue, failures = iter(due[: self.source.polls_a_minute]), 0

        async def work() -> None:
            nonlocal failures
            for area in queue:
                await asyncio.wait([self._start(area, background=True)])
                failures = failures + 1 if self._areas[area].has_failed else 0
                if failures >= _FAILURES_THAT_END_A_ROUND:
                    return

        with suppress(TimeoutError):
            async with asyncio.timeout(ROUND_SECONDS):
                await asyncio.gather(*(work() for _ in range(POLLS_AT_ONCE)))

    def close(self) -> None:
        for task in self._fetching.values():
            task.cancel()

    def _is_fresh(self, area: Hashable, max_age: timedelta) -> bool:
        state = self._areas.get(area)
        return state is not None and not state.has_failed and abs(self._clock() - state.tried) <= max_age

    def _last_tried(self, area: Hashable) -> float:
        return state.tried.timestamp() if (state := self._areas.get(area)) else 0

    def _note_load(self, areas: int) -> None:
        was_behind, self._is_behind = self._is_behind, areas > 9 * self.source.polls_a_minute
        if self._is_behind and not was_behind:
            log.warning(
                "Subscribers follow %d areas at %s, which is asked about %d a minute. "
                "A new warning can take more than ten minutes to reach them.",
                *(areas, self.source.credit.name, self.source.polls_a_minute),
            )

    def _start(self, area: Hashable, background: bool) -> asyncio.Task[None]:
        key = (area, background)
        if key not in self._fetching:
            self._fetching[key] = asyncio.create_task(self._fetch(area, background))
            self._fetching[key].add_done_callback(lambda _: self._fetching.pop(key))
        return self._fetching[key]

    async def _fetch(self, area: Hashable, background: bool) -> None:
        try:
            listed = await self.source.fetch(area, background=background)
        except Exception as fault:
            if not isinstance(fault, ServiceUnreachable):
                log.exception("The reader of %s failed", self.source.credit.name)
            now = self._clock()
            self._areas[area] = replace(
                self._areas.get(area, AreaState(now, True)), tried=now, has_failed=True
            )
            self._note_fault(fault)
            return
        now = self._clock()
        self._areas[area] = AreaState(now, False, listed, now)
        if listed.coverage is Coverage.FAILED:
            self._note_fault(ValueError())
        else:
            self.health = replace(self.health, last_success=now, is_failing=False)

    def _note_fault(self, fault: Exception) -> None:
        if isinstance(fault, RequestRejected):
            cure = translatable(
                "Set QINGYU_CONTACT, check QINGYU_WARNINGS_URL if it is set, and look for an upgrade."
            )
        elif isinstance(fault, ServiceUnreachable):
            cure = translatable(
                "Check the network and QINGYU_PROXY, or take the source out of QINGYU_WARNINGS."
            )
        else:
            cure = translatable("If this lasts, the service has changed its format: look for an upgrade.")
        words = str(fault) if isinstance(fault, ServiceUnreachable) else "a part of its answer was unreadable"
        self.health = replace(self.health, last_fault=self._clock(), fault=words, cure=cure, is_failing=True)
