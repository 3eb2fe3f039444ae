"""Adds a chart to a reply, which must not depend on it."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from agent.chat import Reply

log = logging.getLogger(__name__)


async def with_picture(reply: Reply, draw: Callable[[], bytes | None]) -> Reply:
    try:
        return replace(reply, picture=await asyncio.to_thread(draw))
    except Exception:
        log.exception("The chart could not be drawn; its caption goes alone")
        return reply
