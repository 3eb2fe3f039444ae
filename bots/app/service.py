"""Builds the running service: the assistant, the mailbox and an adapter for each platform."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager, closing, nullcontext
from dataclasses import dataclass

from agent.chat import Incoming
from agent.domain.period import Clock
from agent.sources.notes import Notes
from agent.store import history, schema
from agent.subscriptions.outages import OutageNotices
from agent.subscriptions.scheduler import Scheduler
from bots.app.checks import delivery_checks
from bots.app.core import Core, open_core
from bots.app.voice import transcriber_for
from bots.delivery.access import Access
from bots.delivery.adapter import Adapter, ChatEvent
from bots.delivery.dispatcher import Dispatcher, TurnRecord
from bots.delivery.mailbox import Mailbox
from bots.delivery.schema import MIGRATIONS as MAILBOX_MIGRATIONS
from bots.settings import Settings

DATABASES = {
    "mailbox.db": MAILBOX_MIGRATIONS,
    "history.db": history.MIGRATIONS,
    "store.db": schema.MIGRATIONS,
}


@dataclass(frozen=True)
class Service:
    dispatcher: Dispatcher
    scheduler: Scheduler
    adapters: Sequence[Adapter]
    notes: Notes | None
    outage_notices: OutageNotices | None  # None without an owner

    @property
    def alive(self) -> bool:
        return self.dispatcher.alive

    @property
    def backlog(self) -> int:
        return self.dispatcher.backlog

    @property
    def stalled_seconds(self) -> float:
        return self.dispatcher.stalled_seconds

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.dispatcher.run())
            tasks.create_task(self.scheduler.run())
            if self.outage_notices:
                tasks.create_task(self.outage_notices.run())
            if self.notes:
                tasks.create_task(self.notes.search(""))  # reads the folder before anyone waits for that


@asynccontextmanager
async def open_service(
    settings: Settings, clock: Clock, on_turn: Callable[[TurnRecord], None]
) -> AsyncIterator[Service]:
    transcriber = transcriber_for(settings)
    async with open_core(settings, clock) as core, aclosing(transcriber) if transcriber else nullcontext():
        await core.prepare(settings.language)
        with closing(Mailbox(settings.state_dir / "mailbox.db", clock)) as mailbox:
            adapters = _adapters(settings, clock)
            access = Access(settings.allow, settings.user_rate, clock, core.services.admissions)
            dispatcher = Dispatcher(mailbox, core.assistant, adapters, access, on_turn, transcriber)

            async def post(messages: Sequence[Incoming]) -> None:
                await dispatcher.accept([ChatEvent(message) for message in messages])

            scheduler = core.scheduler([adapter.platform for adapter in adapters], post)
            core.services.checks.extend(delivery_checks(settings, clock, dispatcher, adapters))
            core.services.invitation_links.update({one.platform: one.invitation_link for one in adapters})
            notices = _outage_notices(settings, core, dispatcher, adapters) if settings.owner else None
            yield Service(dispatcher, scheduler, adapters, core.notes, notices)


def _outage_notices(
    settings: Settings, core: Core, dispatcher: Dispatcher, adapters: Sequence[Adapter]
) -> OutageNotices:
    def reachable_owners() -> list[str]:
        platforms = {adapter.platform for adapter in adapters if adapter.connected}
        return [owner for owner in sorted(settings.owner) if owner.partition(":")[0] in platforms]

    services = core.services
    return OutageNotices(
        services.checks, services.outages, core.askers, services.clock, reachable_owners, dispatcher.announce
    )


def _adapters(settings: Settings, clock: Clock) -> list[Adapter]:
    """A platform's library is loaded only when it has a token."""
    adapters: list[Adapter] = []
    if settings.telegram_token:
        from bots.telegram import TELEGRAM_URL, TelegramAdapter

        adapters.append(
            TelegramAdapter(
                settings.telegram_token,
                url=settings.telegram_url,
                proxy=settings.proxy_for(settings.telegram_url or TELEGRAM_URL),
                ca_file=settings.ca_file,
                pacing=settings.pacing,
            )
        )
    if settings.discord_token:
        from bots.discord import DISCORD_URL, DiscordAdapter

        adapters.append(
            DiscordAdapter(
                settings.discord_token,
                state_dir=settings.state_dir,
                clock=clock,
                url=settings.discord_url,
                proxy=settings.proxy_for(settings.discord_url or DISCORD_URL),
                ca_file=settings.ca_file,
            )
        )
    return adapters
