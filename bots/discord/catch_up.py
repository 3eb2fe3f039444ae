"""Finds the messages that were written while no session was open. Discord replays none of them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from itertools import islice

import discord

from agent.chat import Chat
from bots.delivery.adapter import KnownChat
from bots.delivery.backoff import growing_waits
from bots.discord.connection import FAILURES, REQUEST_SECONDS
from bots.discord.events import snowflake_of

log = logging.getLogger(__name__)

MAX_AGE = timedelta(hours=24)  # less than the time for which the mailbox knows an answered id
MAX_CHATS = 100
MAX_MESSAGES = 100  # the latest in each chat: one request
CHATS_AT_ONCE = 4
ATTEMPTS = 12  # over about three minutes


class CatchUp:
    """One task for each chat, which passes on what was missed, oldest first."""

    def __init__(
        self, client: discord.Client, take: Callable[[discord.Message, Chat], Awaitable[None]]
    ) -> None:
        self._client = client
        self._take = take
        self._slots = asyncio.Semaphore(CHATS_AT_ONCE)
        self.tasks: dict[int, asyncio.Task[None]] = {}  # by channel

    def start(self, known: KnownChat, now: datetime) -> None:
        chat = known.chat
        channel_id = int(chat.topic or chat.id)
        running = self.tasks.get(channel_id)
        if chat.takes_posts and (running is None or running.done()):
            after = max(discord.utils.time_snowflake(now - MAX_AGE), snowflake_of(known.last_answered))
            self.tasks[channel_id] = asyncio.create_task(self._read(chat, channel_id, after))

    def cancel(self) -> None:
        for task in self.tasks.values():
            task.cancel()

    async def _read(self, chat: Chat, channel_id: int, after: int) -> None:
        channel = self._client.get_partial_messageable(
            channel_id, guild_id=int(chat.server) if chat.server else None
        )
        for wait in islice(growing_waits(longest=60), ATTEMPTS):
            try:
                async with self._slots, asyncio.timeout(REQUEST_SECONDS):
                    latest = [message async for message in channel.history(limit=MAX_MESSAGES)]
            except discord.HTTPException:  # the channel is gone, or its history is closed to the bot
                return
            except FAILURES as error:
                await asyncio.sleep(error.retry_after if isinstance(error, discord.RateLimited) else wait)
            else:
                for message in sorted(latest, key=lambda message: message.id):
                    if message.id > after:
                        await self._pass_on(message, chat)
                return
        log.warning("Discord: what was written in %s while the bot was away could not be read", chat.key)

    async def _pass_on(self, message: discord.Message, chat: Chat) -> None:
        try:
            await self._take(message, chat)
        except Exception:
            log.exception("Discord: missed message %s cannot be read and is skipped", message.id)
