"""What a person sees during a slow turn: typing, then the model's words as they come."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from agent.chat import Kind, Preview
from bots.delivery.adapter import Delivery
from bots.discord.client import GatewayClient
from bots.discord.connection import FAILURES, REQUEST_SECONDS
from bots.discord.layout import Post, lay_out_preview
from bots.discord.targets import ChannelTarget, InteractionTarget

QUIET_SECONDS = 0.8  # a turn that is quicker than this shows nothing
EDIT_SECONDS = 1.5  # Discord allows about five edits in five seconds, and the final text needs one
TYPING_SECONDS = 8  # the indicator lasts ten


class _DiscordProgress:
    def __init__(self, client: GatewayClient, delivery: Delivery) -> None:
        self._client = client
        self._delivery = delivery
        self._words = ""
        self._written = asyncio.Event()
        self.speaking = asyncio.Lock()

    def write(self, words: str) -> None:
        self._words = words
        self._written.set()

    async def run(self) -> None:
        """Ends at the first failure, a rate limit included, so that the final text has the way to itself."""
        await asyncio.sleep(QUIET_SECONDS)
        show: Callable[[Post], Awaitable[None]]
        with suppress(*FAILURES):
            if "token" in self._delivery.address:
                await self._client.acknowledged(self._delivery.incoming.id)
                show = partial(InteractionTarget(self._client, self._delivery).show, 0)
            else:
                channel = ChannelTarget(self._client, self._delivery)
                await self._type_until_written(channel)
                show = channel.preview
            shown = None
            while await self._written.wait():
                self._written.clear()
                post = lay_out_preview(self._words)
                if post and post != shown:
                    async with self.speaking:
                        await asyncio.wait_for(show(post), REQUEST_SECONDS)
                    shown = post
                    await asyncio.sleep(EDIT_SECONDS)

    async def _type_until_written(self, channel: ChannelTarget) -> None:
        while not self._written.is_set():
            await channel.show_typing()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._written.wait(), TYPING_SECONDS)


@asynccontextmanager
async def show_progress(client: GatewayClient | None, delivery: Delivery) -> AsyncIterator[Preview]:
    if client is None or delivery.incoming.kind is Kind.SCHEDULED:
        yield lambda _: None
        return
    progress = _DiscordProgress(client, delivery)
    task = asyncio.create_task(progress.run())
    try:
        yield progress.write
        # An edit that is cut off on its way could still land after the final text.
        await progress.speaking.acquire()
    finally:
        task.cancel()
        await asyncio.wait([task])
