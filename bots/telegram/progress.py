"""Shows that an answer is on its way: "typing", then the words so far."""

import asyncio
import logging
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from telegram.constants import ChatAction
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError

from agent.chat import Preview, Reply
from bots.delivery.adapter import Delivery
from bots.telegram.api import BotApi, pause_asked
from bots.telegram.outbox import Outbox, destination
from bots.telegram.pacing import Pacing
from bots.telegram.rendering import Part, render

log = logging.getLogger(__name__)

# A pause that a preview drew may not apply to the answer, so after this long the answer asks for itself.
LONGEST_HOLD_SECONDS = 30


class TelegramProgress:
    """For one turn. A private chat gets drafts; a group, or a chat that refuses drafts, gets edits."""

    def __init__(self, api: BotApi, outbox: Outbox, pacing: Pacing, delivery: Delivery) -> None:
        self._api = api
        self._outbox = outbox
        self._pacing = pacing
        self._delivery = delivery
        self._chat = delivery.incoming.chat
        self._uses_drafts = not self._chat.is_group
        self._words = ""
        self._has_news = asyncio.Event()
        self._showing = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []

    @asynccontextmanager
    async def shown(self) -> AsyncIterator[Preview]:
        timer = asyncio.get_running_loop().call_later(self._api.timing.quick_turn, self._begin)
        try:
            yield self._note
            # A preview that landed after the answer would stay beside it.
            await self._showing.acquire()
        finally:
            timer.cancel()
            self._end()

    def _note(self, words: str) -> None:
        if words != self._words:
            self._words = words
            self._has_news.set()

    def _begin(self) -> None:
        self._tasks = [asyncio.create_task(self._repeat(step)) for step in (self._type, self._preview)]

    def _end(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _repeat(self, step: Callable[[], Awaitable[None]]) -> None:
        try:
            while True:
                await step()
        except RetryAfter as error:
            self._pacing.hold(self._chat, min(pause_asked(error), LONGEST_HOLD_SECONDS))
            self._end()
        except TelegramError as error:
            log.debug("Progress is no longer shown in chat %s: %s", self._chat.id, error)

    async def _type(self) -> None:
        async with self._pacing.typing:
            if self._pacing.has_room(self._chat):
                await self._api.bot.send_chat_action(**destination(self._chat), action=ChatAction.TYPING)
        await asyncio.sleep(self._api.timing.typing)

    async def _preview(self) -> None:
        await self._has_news.wait()
        interval = self._api.timing.draft if self._uses_drafts else self._api.timing.edit
        async with self._pacing.preview_window(self._chat, interval), self._showing:
            if self._pacing.has_room(self._chat):
                self._has_news.clear()
                if parts := render(Reply(words=self._words)):
                    await self._show(parts[0])

    async def _show(self, part: Part) -> None:
        if self._uses_drafts:
            with suppress(BadRequest, InvalidToken):  # the latter is an older server's "no such method"
                await self._api.bot.send_message_draft(
                    **destination(self._chat),
                    draft_id=zlib.crc32(self._delivery.incoming.id.encode()) // 4 + 1,
                    text=part.text,
                    entities=part.entities,
                )
                return
            self._uses_drafts = False
        if message := await self._outbox.show(self._delivery, part):
            await self._delivery.remember(preview=str(message.id))
