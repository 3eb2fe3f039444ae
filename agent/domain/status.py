"""The things that the bot depends on, as /status and the notices of outages see them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

from agent.domain.errors import ServiceUnreachable
from agent.domain.health import SourceHealth


@dataclass(frozen=True)
class Check:
    """A feature adds its own to `Services.checks`. Names and cures are translated if a catalogue has them."""

    read: Callable[[], Sequence[SourceHealth]]
    probe: Callable[[], Awaitable[object]] | None = None  # a small request to the first that it reads
    summary: str = ""  # to translate, and show in place of "working"
    figures: Callable[[], Mapping[str, object]] = field(default=dict)  # the summary's fields


async def probe_all(checks: Iterable[Check], seconds: float | None = None) -> list[Check]:
    """Probe the checks side by side, and return those that took longer than `seconds`."""

    async def is_late(check: Check) -> bool:
        with suppress(ServiceUnreachable):  # `read` tells
            try:
                if check.probe:
                    await asyncio.wait_for(check.probe(), seconds)
            except TimeoutError:
                return True
        return False

    probed = list(checks)
    return list(compress(probed, await asyncio.gather(*map(is_late, probed))))
