"""Takes one job from received to sent or dead, retrying after failures that pass."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from agent.chat import Chat, Incoming, Kind, Notice, Reply
from bots.delivery.adapter import (
    Adapter,
    ChatClosed,
    ChatMoved,
    NotStored,
    Receiver,
    TokenRejected,
    TryLater,
    Undeliverable,
    UnexplainedRefusal,
    UnstoredDelivery,
)
from bots.delivery.backoff import growing_waits
from bots.delivery.mailbox import Job, Mailbox
from bots.delivery.runner import TurnRunner

log = logging.getLogger(__name__)

SCHEDULED_AT_ONCE = 6
# After this many unexplained refusals, about 25 seconds, an apology is tried too. If the platform takes that
# and still refuses the reply, the reply is at fault. If it takes neither, it is an outage.
REFUSALS_BEFORE_APOLOGY = 9
REFUSALS_AFTER_APOLOGY = 2
T = TypeVar("T")


def without_text(incoming: Incoming) -> Incoming:
    """The message with only what is needed to send its reply."""
    sender = replace(incoming.sender, name="")
    return replace(incoming, text="", quoted="", options={}, command="", voice_note=None, sender=sender)


class Worker:
    """Answers and sends the jobs of one platform."""

    def __init__(
        self,
        adapter: Adapter,
        mailbox: Mailbox,
        runner: TurnRunner,
        receiver: Receiver,
        open_jobs: Callable[[Chat], list[Job]],
    ) -> None:
        self._adapter = adapter
        self._mailbox = mailbox
        self._runner = runner
        self._receiver = receiver
        self._open_jobs = open_jobs
        self._stopping = False
        self._scheduled_slots = asyncio.Semaphore(SCHEDULED_AT_ONCE)
        self._sends: set[asyncio.Future[None]] = set()

    async def process(self, job: Job) -> Reply:
        """Finish the job. The result's outcome says what became of it."""
        try:
            reply = await self._retry(job, partial(self._answer_and_send, job))
            sent = True
        except ChatClosed:
            await self._retry(job, partial(self._receiver.close_chat, job.incoming.chat))
            reply, sent = replace(job.reply or Reply(), outcome="chat_closed"), False
        except Undeliverable as error:
            log.warning("The reply to message %s was refused: %s", job.incoming.id, error)
            if not job.apologised:
                with suppress(TryLater, ChatClosed, ChatMoved, Undeliverable):
                    await self._apologise(job)
            reply, sent = replace(job.reply or Reply(), outcome="undeliverable"), False
        await self._retry(job, partial(self._mailbox.finish, job, "sent" if sent else "dead"))
        if job.forgotten:
            await self._retry(job, self._mailbox.scrub)
        return reply

    async def finish_sends(self) -> None:
        """Wait for the sends that are under way, and start no more."""
        self._stopping = True
        if self._sends:
            await asyncio.wait(self._sends)

    async def _retry(self, job: Job, step: Callable[[], Awaitable[T]]) -> T:
        """Repeat the step for as long as its failures are passing ones."""
        waits = growing_waits()
        while True:
            try:
                return await step()
            except TryLater as later:
                await asyncio.sleep(later.seconds or next(waits))
            except ChatMoved as moved:
                await self._retry(job, partial(self._receiver.move_chat, job.incoming.chat, moved.new))
            except NotStored as error:
                log.warning("Message %s waits until it can be stored: %s", job.incoming.id, error)
                await asyncio.sleep(next(waits))

    async def _answer_and_send(self, job: Job) -> Reply:
        async with self._scheduled_slots if job.incoming.kind is Kind.SCHEDULED else nullcontext():
            if job.reply is None:
                await self._commit(job, await self._runner.answer(job, self._adapter))
            assert job.reply
            if job.reply.erases:
                await self._erase(job)
            if job.reply.text or job.address:
                await self._send(job, job.reply)
            return job.reply

    async def _commit(self, job: Job, reply: Reply) -> None:
        job.reply = reply
        if reply.erases:
            job.incoming = without_text(job.incoming)
        if reply.text:
            await self._retry(job, partial(self._mailbox.save, [job]))

    async def _erase(self, job: Job) -> None:
        for neighbour in self._open_jobs(job.incoming.chat):
            neighbour.forgotten = neighbour is not job
        await self._mailbox.forget(job.incoming.chat)
        await self._mailbox.scrub()

    async def _count_refusal(self, job: Job) -> None:
        job.refusals += 1
        if job.apologised:
            if job.refusals >= REFUSALS_AFTER_APOLOGY:
                raise Undeliverable("it alone keeps being refused, without a reason") from None
        elif job.refusals >= REFUSALS_BEFORE_APOLOGY:
            await self._apologise(job)
            job.refusals = 0

    async def _apologise(self, job: Job) -> None:
        # Under an id and a count of parts of its own, so that it is not taken for a repeat of the reply.
        incoming = replace(job.incoming, id=f"{job.incoming.id}:apology")
        delivery = UnstoredDelivery(incoming, {**job.address, "sent": "0"})
        await self._adapter.send(delivery, self._runner.notice(Notice.SET_ASIDE, job.incoming))
        job.apologised = True

    async def _send(self, job: Job, reply: Reply) -> None:
        if self._stopping:
            raise TryLater  # the stop would cut this send off
        over = asyncio.get_running_loop().create_future()
        self._sends.add(over)
        try:
            await self._adapter.send(job, reply)
        except UnexplainedRefusal:
            await self._count_refusal(job)
            raise
        except (TryLater, ChatClosed, ChatMoved, Undeliverable, TokenRejected):
            raise
        except Exception as error:
            log.exception("Sending the reply to message %s failed.", job.incoming.id)
            if reply.outcome == Notice.SET_ASIDE:
                job.apologised = True  # trying that again would fail in the same way
                raise Undeliverable(type(error).__name__) from error
            await self._commit(job, self._runner.notice(Notice.SET_ASIDE, job.incoming))
            raise TryLater from error
        finally:
            self._sends.remove(over)
            over.set_result(None)
