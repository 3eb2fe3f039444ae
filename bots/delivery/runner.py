"""Runs a job's turn, and sets aside a message that keeps failing.

A turn that raises costs its job FAILED strikes; `crashes` counts those of a turn that kills the process.
At STRIKE_LIMIT the job gets an apology instead of another turn.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import replace

from agent.chat import Incoming, Kind, Notice, Reply, Responder, Sender
from bots.delivery.access import Access
from bots.delivery.adapter import (
    Adapter,
    AdminUnknown,
    ChatClosed,
    ChatMoved,
    NotStored,
    TokenRejected,
    TryLater,
    Unheard,
)
from bots.delivery.crashes import STRIKE_LIMIT, CrashDetector
from bots.delivery.mailbox import Job, Mailbox, storing
from bots.delivery.voice import Transcriber, hear

log = logging.getLogger(__name__)

FAILED = STRIKE_LIMIT // 3


class TurnRunner:
    def __init__(
        self, mailbox: Mailbox, responder: Responder, access: Access, transcriber: Transcriber | None
    ) -> None:
        self._mailbox = mailbox
        self._responder = responder
        self._access = access
        self._transcriber = transcriber
        self._running: dict[Job, asyncio.Timeout] = {}
        self._crashes = CrashDetector(mailbox)

    def notice(self, notice: Notice, incoming: Incoming) -> Reply:
        return replace(self._responder.notice(notice, incoming), outcome=notice.value)

    def interrupt(self, job: Job) -> None:
        """If its turn is running, have it start again."""
        if scope := self._running.pop(job, None):
            scope.reschedule(0)

    async def answer(self, job: Job, adapter: Adapter) -> Reply:
        """Raises the adapter's errors or NotStored; after any other, TryLater."""
        if job.strikes >= STRIKE_LIMIT:
            log.error("Message %s keeps crashing its turn and is set aside.", job.incoming.id)
            return self.notice(Notice.SET_ASIDE, job.incoming)
        try:
            with storing():
                async with self._crashes.watching(job) if job.recovered else nullcontext():
                    return await self._run(job, adapter)
        except AdminUnknown:
            return self.notice(Notice.ADMIN_UNKNOWN, job.incoming)
        except Unheard as unheard:
            if unheard.cause:
                log.warning("Voice note %s was not transcribed: %s", job.incoming.id, unheard.cause)
            return self.notice(unheard.notice, job.incoming)
        except (TryLater, ChatClosed, ChatMoved, NotStored, TokenRejected):
            raise
        except (Exception, asyncio.CancelledError) as error:
            # A cancellation that merely leaked out of the turn would otherwise silence its chat for good.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            log.exception("The turn of message %s failed.", job.incoming.id)
            job.strikes += FAILED
            with suppress(NotStored):
                await self._mailbox.save([job])
            raise TryLater from error

    async def _run(self, job: Job, adapter: Adapter) -> Reply:
        if job.incoming.kind is not Kind.SCHEDULED and not self._access.allows(job.incoming):
            return self.notice(Notice.STRANGER, job.incoming)  # they were removed while it waited
        if note := job.incoming.voice_note:
            await hear(job, note, adapter, self._transcriber)
        incoming = job.incoming
        if incoming.kind is Kind.SCHEDULED:
            if self._access.allows(incoming):
                return await self._responder.handle(incoming)
            self._responder.end_subscriptions(incoming.chat, incoming.sender)
            return Reply(outcome="withdrawn")
        if incoming.chat.is_broadcast and incoming.kind is Kind.BUTTON:
            # Any subscriber can press, but only an admin may make the bot post.
            try:
                if not await adapter.is_admin(job):
                    return Reply(outcome="not_admin")
            except AdminUnknown:
                return Reply(outcome=Notice.ADMIN_UNKNOWN)
            incoming = replace(incoming, sender=Sender(incoming.chat.id, is_admin=True))
        if message_id := job.address.get("replies_to"):
            incoming = replace(incoming, replied_turn=await self._mailbox.turn_of(incoming.chat, message_id))
        if not incoming.sender.is_admin and self._responder.needs_admin(incoming):
            sender = replace(incoming.sender, is_admin=await adapter.is_admin(job))
            incoming = replace(incoming, sender=sender)
        async with self._interruptible(job), adapter.answering(job) as preview:
            return await self._responder.handle(incoming, preview)

    @asynccontextmanager
    async def _interruptible(self, job: Job) -> AsyncIterator[None]:
        scope = self._running[job] = asyncio.timeout(None)
        try:
            async with scope:
                yield
        except TimeoutError:
            if scope.expired():
                raise TryLater from None
            raise
        finally:
            self._running.pop(job, None)
