"""Takes events from the adapters, and sees each one answered and sent, in order within its conversation."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from agent.chat import Chat, Incoming, Kind, MenuEntry, Notice, Reply, Responder, Route, Suggestion
from bots.delivery.access import Access
from bots.delivery.adapter import Adapter, ChatEvent, KnownChat, NotStored
from bots.delivery.mailbox import Job, Mailbox, storing
from bots.delivery.runner import TurnRunner
from bots.delivery.voice import Transcriber
from bots.delivery.worker import Worker, without_text

log = logging.getLogger(__name__)

EXPIRY_SECONDS = 3600
STOP_GRACE_SECONDS = 3.0


@dataclass(frozen=True)
class TurnRecord:
    platform: str
    kind: Kind
    route: Route
    outcome: str
    seconds: float  # from the start of the turn until the reply was sent
    tools: tuple[str, ...]
    text: str


@dataclass(eq=False)
class _JobQueue:
    """Jobs that are dealt with one after another. It exists only while it holds any."""

    key: str
    jobs: deque[Job] = field(default_factory=deque)


def _queue_key(job: Job) -> str:
    """The queue that a job waits in.

    A question must not wait behind a burst of briefings, nor word of a backlog behind that backlog.
    """
    thread_id = job.incoming.chat.thread_id
    if job.incoming.kind is Kind.SCHEDULED:
        return f"{thread_id} scheduled"
    return f"{thread_id} refused" if job.reply and job.reply.outcome == Notice.BACKLOG else thread_id


class Dispatcher:
    """Stores what the adapters receive, and runs one queue of jobs for each conversation."""

    def __init__(
        self,
        mailbox: Mailbox,
        responder: Responder,
        adapters: Sequence[Adapter],
        access: Access,
        on_turn: Callable[[TurnRecord], None],
        transcriber: Transcriber | None = None,
    ) -> None:
        self._mailbox = mailbox
        self._responder = responder
        self._adapters = adapters
        self._access = access
        self._on_turn = on_turn
        self._runner = TurnRunner(mailbox, responder, access, transcriber)
        self._workers = {
            adapter.platform: Worker(adapter, mailbox, self._runner, self, self._open_jobs)
            for adapter in adapters
        }
        self._open: dict[str, Job] = {}
        self._queues: dict[str, _JobQueue] = {}
        self._tasks: dict[_JobQueue, asyncio.Task[None]] = {}
        self._crash: asyncio.Future[None] | None = None
        self._last_progress = time.monotonic()
        for old_key, new_key in mailbox.moved_chats():
            access.follow(old_key, new_key)
        for job in mailbox.unfinished():
            self._enqueue(job)

    @property
    def alive(self) -> bool:
        return self._crash is not None and not self._crash.done()

    @property
    def backlog(self) -> int:
        return len(self._open)

    @property
    def stalled_seconds(self) -> float:
        """For how long jobs have waited without one finishing, or the mailbox has taken no write."""
        now = time.monotonic()
        return now - min(self._last_progress if self._open else now, self._mailbox.failing_since or now)

    async def run(self) -> None:
        """Serve until cancelled. Ends with TokenRejected, or with the error of a task that crashed."""
        self._crash = asyncio.get_running_loop().create_future()
        services = [self._start(adapter.listen(self)) for adapter in self._adapters]
        services.append(self._start(self._expire()))
        for queue in self._queues.values():
            self._tasks[queue] = self._start(self._work(queue))
        try:
            await self._crash
        finally:
            # A send that is cut off may have arrived, and would be sent again after the restart.
            with suppress(TimeoutError):
                async with asyncio.timeout(STOP_GRACE_SECONDS):
                    await asyncio.gather(*(worker.finish_sends() for worker in self._workers.values()))
            for tasks in (list(self._tasks.values()), services):
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    def menu(self) -> Sequence[MenuEntry]:
        return self._responder.menu()

    def notice(self, notice: Notice, incoming: Incoming) -> Reply:
        return self._runner.notice(notice, incoming)

    def suggest_places(self, incoming: Incoming) -> Sequence[Suggestion]:
        return self._responder.suggest_places(incoming) if self._access.allows(incoming) else ()

    async def share(self, incoming: Incoming) -> Reply:
        if refusal := self._access.share_refusal(incoming):
            return self.notice(refusal, incoming)
        return await self._responder.share(incoming)

    def ignores(self, event: ChatEvent) -> bool:
        with suppress(NotStored), storing():  # `accept` will meet the same fault, and report it
            event = self._access.redeem(event)
            refusal = self._access.refusal(event, self._waiting_in(event.incoming.chat))
            return refusal is not None and not self._access.should_tell(refusal, event)
        return False

    async def known_chats(self, platform: str, limit: int) -> Sequence[KnownChat]:
        return await self._mailbox.known_chats(platform, limit)

    async def accept(self, events: Sequence[ChatEvent]) -> None:
        jobs = []
        arriving: Counter[str] = Counter()
        with storing():
            for event in events:
                if event.incoming.id not in self._open and (job := self._admit(event, arriving)):
                    jobs.append(job)
        if jobs:
            await self._store(jobs)

    async def announce(self, incoming: Incoming, reply: Reply) -> None:
        """Send what needs no turn, once for each id. May raise NotStored."""
        await self._store([Job(self._mailbox, incoming, {}, reply)])

    async def move_chat(self, old: Chat, new: Chat) -> None:
        with storing():
            is_in_settings = self._access.follow(old.key, new.key)
        if is_in_settings:
            log.warning("%s is now %s. It stays admitted through its old id.", old.key, new.key)
            await self._mailbox.record_move(old.key, new.key)
        # The move would wait for a slow turn in the old chat, and the adapter's polling with it.
        for job in self._open_jobs(old):
            self._runner.interrupt(job)
        with storing():
            await self._responder.move_chat(old, new)
        moved = self._open_jobs(old)
        for job in moved:
            queue = self._queues.pop(_queue_key(job), None)
            # Message ids of the old chat mean something else in the new one.
            job.incoming, job.address = replace(job.incoming, chat=new), {}
            if queue:
                queue.key = _queue_key(job)
                self._queues.setdefault(queue.key, queue)
        await self._mailbox.save(moved)
        await self._mailbox.forget(old)

    async def close_chat(self, chat: Chat) -> None:
        with storing():
            self._responder.end_subscriptions(chat)

    async def _store(self, jobs: Sequence[Job]) -> None:
        stored = self._mailbox.add(jobs)
        # What is committed gets its turn even if the caller gives up waiting.
        stored.add_done_callback(partial(self._enqueue_stored, jobs))
        await asyncio.shield(stored)

    def _waiting_in(self, chat: Chat) -> int:
        queue = self._queues.get(chat.thread_id)
        return len(queue.jobs) if queue else 0

    def _open_jobs(self, chat: Chat) -> list[Job]:
        return [job for job in self._open.values() if job.incoming.chat.key == chat.key]

    def _admit(self, event: ChatEvent, arriving: Counter[str]) -> Job | None:
        event = self._access.redeem(event)
        incoming = event.incoming
        if incoming.kind is not Kind.SCHEDULED:
            thread_id = incoming.chat.thread_id
            backlog = arriving[thread_id] + self._waiting_in(incoming.chat)
            if refusal := self._access.refusal(event, backlog):
                if not self._access.should_tell(refusal, event):
                    return None
                return Job(
                    self._mailbox, without_text(incoming), event.address, self.notice(refusal, incoming)
                )
            arriving[thread_id] += 1
        return Job(self._mailbox, incoming, event.address)

    def _enqueue_stored(self, jobs: Sequence[Job], stored: asyncio.Future[list[bool]]) -> None:
        if stored.exception() is None:
            for job, is_new in zip(jobs, stored.result(), strict=True):
                if is_new:
                    self._enqueue(job)

    def _enqueue(self, job: Job) -> None:
        if job.incoming.chat.platform not in self._workers:
            return  # it waits on disk until its platform has a token again
        if not self._open:
            self._last_progress = time.monotonic()
        self._open[job.incoming.id] = job
        key = _queue_key(job)
        queue = self._queues.setdefault(key, _JobQueue(key))
        queue.jobs.append(job)
        if self.alive and queue not in self._tasks:
            self._tasks[queue] = self._start(self._work(queue))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(self._notice_crash)
        return task

    def _notice_crash(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()) and self._crash and self.alive:
            self._crash.set_exception(error)

    async def _work(self, queue: _JobQueue) -> None:
        while queue.jobs and self.alive:
            job = queue.jobs[0]
            incoming, started = job.incoming, time.monotonic()
            reply = await self._workers[incoming.chat.platform].process(job)
            del self._open[queue.jobs.popleft().incoming.id]
            self._last_progress = time.monotonic()
            self._on_turn(
                TurnRecord(
                    incoming.chat.platform,
                    incoming.kind,
                    reply.route,
                    reply.outcome,
                    time.monotonic() - started,
                    tuple(tool.name for tool in reply.tools),
                    incoming.text,
                )
            )
        del self._tasks[queue]
        if self._queues.get(queue.key) is queue:
            del self._queues[queue.key]

    async def _expire(self) -> None:
        while True:
            with suppress(NotStored):
                await self._mailbox.drop_future()
            # Not at the start: a clock that is ahead would expire ids that are about to be offered again.
            await asyncio.sleep(EXPIRY_SECONDS)
            with suppress(NotStored):
                await self._mailbox.expire()
