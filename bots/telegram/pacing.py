"""Keeps requests within Telegram's flood limits."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from agent.chat import Chat, Incoming, Kind
from bots.delivery.rate_window import RateWindow

CONNECTIONS = 32
TYPING_CONNECTIONS = 4  # or a burst of messages would open one for each chat, and slow the answers down


class Pacing:
    """A private chat has no budget of its own: its person's rate already keeps it under one a second."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._connections = asyncio.Semaphore(CONNECTIONS)  # waiting here uses up no request's time
        self.typing = asyncio.Semaphore(TYPING_CONNECTIONS)
        self._everything = RateWindow(30, 1)
        self._scheduled = RateWindow(18, 1)
        # A window's timers keep it alive, so an idle chat takes no memory.
        self._groups: WeakValueDictionary[str, RateWindow] = WeakValueDictionary()
        self._previews: WeakValueDictionary[str, RateWindow] = WeakValueDictionary()
        self._holds: dict[str, float] = {}

    @asynccontextmanager
    async def message(self, incoming: Incoming) -> AsyncIterator[None]:
        """Wait for room to send or edit a message."""
        async with AsyncExitStack() as stack:
            if self._enabled:
                if incoming.chat.is_group:
                    await stack.enter_async_context(self._group(incoming.chat))
                if incoming.kind is Kind.SCHEDULED:
                    await stack.enter_async_context(self._scheduled)
                await stack.enter_async_context(self._everything)
            async with self._connections:
                yield

    def preview_window(self, chat: Chat, seconds: float) -> RateWindow:
        """One preview at a time for a chat, however many of its topics are being answered."""
        return self._previews.setdefault(chat.id, RateWindow(1, seconds))

    def has_room(self, chat: Chat) -> bool:
        """Whether a request that is not needed would delay none that is."""
        is_full = self._everything.is_full or self._connections.locked() or self._group(chat).is_full
        return not is_full and not self.held_for(chat)

    def hold(self, chat: Chat, seconds: float) -> None:
        """Telegram asked for a pause."""
        loop = asyncio.get_running_loop()
        self._holds = {key: until for key, until in self._holds.items() if until > loop.time()}
        self._holds[chat.id] = max(loop.time() + seconds, self._holds.get(chat.id, 0))

    def held_for(self, chat: Chat) -> float:
        return max(self._holds.get(chat.id, 0) - asyncio.get_running_loop().time(), 0)

    def _group(self, chat: Chat) -> RateWindow:
        return self._groups.setdefault(chat.id, RateWindow(20, 60))
