"""The assistant's front: one turn at a time in a chat, a deadline for it, and errors put into words."""

import asyncio
import logging
import sqlite3
from collections.abc import Sequence
from weakref import WeakValueDictionary

from agent.asker import Askers
from agent.chat import (
    Chat,
    Incoming,
    Kind,
    MenuEntry,
    Notice,
    Preview,
    Reply,
    Sender,
    Suggestion,
    Trace,
)
from agent.commands.table import menu, needs_admin
from agent.domain.errors import OutOfTime, ToolFailed, Unanswerable
from agent.domain.invitations import without_code
from agent.domain.sources import requested_by
from agent.graph import Graph
from agent.hearing import Hearing
from agent.lookups import Lookups
from agent.nodes.state import Context
from agent.replies.problems import word_notice, word_problem
from agent.store.history import History
from agent.store.preferences import Preferences
from agent.store.subscriptions import Subscriptions

log = logging.getLogger(__name__)

# The model must finish early enough for code to look the facts up after all, and the tools for rendering.
MODEL_SHARE, _TOOLS_SHARE = 0.8, 0.95


class Assistant:
    def __init__(
        self,
        graph: Graph,
        askers: Askers,
        history: History,
        lookups: Lookups,
        hearing: Hearing,
        preferences: Preferences,
        subscriptions: Subscriptions,
        turn_seconds: float,
    ) -> None:
        self._graph = graph
        self._askers = askers
        self._history = history
        self._lookups = lookups
        self._hearing = hearing
        self._preferences = preferences
        self._subscriptions = subscriptions
        self._turn_seconds = turn_seconds
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def handle(
        self, incoming: Incoming, preview: Preview | None = None, trace: Trace | None = None
    ) -> Reply:
        if incoming.is_too_long and incoming.kind is not Kind.SCHEDULED:
            return self.notice(Notice.TOO_LONG, incoming)
        incoming = without_code(incoming)
        async with self._lock(incoming.chat.thread_id):
            with requested_by(incoming.person):
                take = self._spoken_turn if incoming.heard else self._turn
                reply = await take(incoming, preview, trace)
        if reply.erases:
            await self._erase(incoming.chat)
        return reply

    def menu(self) -> Sequence[MenuEntry]:
        return menu()

    def needs_admin(self, incoming: Incoming) -> bool:
        if not incoming.chat.is_group:
            return False
        if incoming.kind is Kind.COMMAND and incoming.command != "ask":
            return needs_admin(incoming.command)
        return incoming.kind is Kind.BUTTON or self._lookups.may_change_something(incoming)

    def notice(self, notice: Notice, incoming: Incoming) -> Reply:
        locale = self._askers.locale_for(incoming)
        return Reply(word_notice(notice, incoming, locale), outcome=notice.value)

    def suggest_places(self, incoming: Incoming) -> Sequence[Suggestion]:
        return self._lookups.suggest_places(self._askers.of(incoming))

    async def share(self, incoming: Incoming) -> Reply:
        with requested_by(incoming.person):
            return await self._lookups.share(self._askers.of(incoming))

    async def move_chat(self, old: Chat, new: Chat) -> None:
        self._preferences.move_group(old, new)
        self._subscriptions.move(old, new)
        async with self._lock(old.thread_id):
            await self._history.move(old, new)

    def end_subscriptions(self, chat: Chat, sender: Sender | None = None) -> None:
        self._subscriptions.end_in(chat, sender.id if sender else None)

    async def _spoken_turn(self, incoming: Incoming, preview: Preview | None, trace: Trace | None) -> Reply:
        asker = self._askers.of(incoming)
        heard = await self._hearing.review(asker)
        return heard.shown_in(await self._turn(heard.incoming, preview, trace), asker.locale)

    async def _turn(self, incoming: Incoming, preview: Preview | None, trace: Trace | None) -> Reply:
        started, seconds = asyncio.get_running_loop().time(), self._turn_seconds
        context = Context(
            incoming, started + seconds * MODEL_SHARE, started + seconds * _TOOLS_SHARE, preview, trace
        )
        problem: Unanswerable
        try:
            async with asyncio.timeout(seconds):
                state = await self._graph.ainvoke(
                    {},
                    {"configurable": {"thread_id": incoming.chat.thread_id}},
                    context=context,
                    durability="exit",
                )
        except sqlite3.Error:
            raise
        except TimeoutError:
            problem = OutOfTime()
        except Exception:
            log.exception("A turn failed")
            problem = ToolFailed()
        else:
            # Saved by now, and LangGraph leaves them in a cycle, where megabytes would pile up.
            for stored in state.get("turns", ()):
                stored.clear()
            reply: Reply = state["reply"]
            return reply
        return Reply(word_problem(problem, self._askers.locale_for(incoming)), outcome=problem.outcome)

    async def _erase(self, chat: Chat) -> None:
        for thread_id in await self._history.threads_of(chat):
            async with self._lock(thread_id):
                await self._history.adelete_thread(thread_id)
        await self._history.scrub()

    def _lock(self, thread_id: str) -> asyncio.Lock:
        return self._locks.setdefault(thread_id, asyncio.Lock())
