"""Spares later turns the wait for a server that has stopped answering."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta

from agent.domain.period import Clock
from agent.model.failure import ModelFailure

PAUSE = timedelta(seconds=10)  # before the first probe; each one that fails doubles it
LONGEST_PAUSE = timedelta(minutes=15)


class Breaker:
    """A circuit breaker.

    Once tripped, turns fail at once. After a pause a probe does the waiting for them.
    """

    def __init__(self, clock: Clock, probe: Callable[[], Awaitable[None]], patience: float) -> None:
        """`probe` raises ModelFailure if the server is still silent. A turn gives it `patience` seconds."""
        self._clock = clock
        self._probe = probe
        self._patience = patience
        self._failure: ModelFailure | None = None
        self._tripped_at = clock()
        self._pause = PAUSE
        self._probing: asyncio.Task[None] | None = None

    def trip(self, failure: ModelFailure) -> None:
        self._failure = failure.copy()
        self._tripped_at = self._clock()

    def reset(self) -> None:
        self._failure, self._pause = None, PAUSE

    def check(self) -> None:
        if self._failure:
            raise self._failure.copy()

    async def admit(self) -> None:
        """As `check`, but first tries the server again if that is due."""
        is_idle = self._probing is None or self._probing.done()
        if self._failure and is_idle and abs(self._clock() - self._tripped_at) >= self._pause:
            self._probing = asyncio.create_task(self._try_again())
            await asyncio.wait([self._probing], timeout=self._patience)
        self.check()

    async def _try_again(self) -> None:
        try:
            await self._probe()
        except ModelFailure as failure:
            self.trip(failure)
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
        else:
            self.reset()

    async def close(self) -> None:
        if self._probing:
            self._probing.cancel()
            await asyncio.wait([self._probing])
