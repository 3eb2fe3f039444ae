"""The one place that builds objects."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace

import langsmith

from agent import history
from agent.assistant import MODEL_SHARE, Assistant
from agent.chat import Incoming
from agent.clock.zones import clock_of
from agent.commands.request import Services
from agent.commands.table import Commands
from agent.graph import Steps
from agent.language.reader import Reader
from agent.lookups import Lookups
from agent.model.model import Model
from agent.notes import Notes
from agent.period import Clock
from agent.places.gazetteer import Gazetteer
from agent.places.resolver import Places
from agent.replies.voice import Voice
from agent.store import schema
from agent.store.ledger import QuotaLedger
from agent.store.preferences import Preferences
from agent.store.subscriptions import Subscriptions
from agent.subscriptions.messages import Messages
from agent.subscriptions.scheduler import Post, Scheduler
from agent.tools import Sources
from agent.turn.asker import Askers
from agent.turn.converse import Conversation
from agent.turn.understand import Understanding
from agent.weather.open_meteo import OpenMeteo
from agent.weather.quota import Quota
from agent.weather.service import Weather
from bots import mailbox
from bots.access import Access
from bots.channel import Channel, Letter
from bots.dispatcher import Dispatcher, TurnRecord
from bots.settings import Settings

DATABASES = {
    "mailbox.db": mailbox.MIGRATIONS,
    "history.db": history.MIGRATIONS,
    "store.db": schema.MIGRATIONS,
}


@dataclass(frozen=True)
class Core:
    """All that works without a platform."""

    assistant: Assistant
    services: Services
    quota: Quota

    def scheduler(self, platforms: Collection[str], post: Post) -> Scheduler:
        sources = self.services.sources
        return Scheduler(
            self.services.subscriptions, sources.weather, self.quota, sources.clock, platforms, post
        )


@dataclass(frozen=True)
class Service:
    dispatcher: Dispatcher
    scheduler: Scheduler
    channels: Sequence[Channel]
    notes: Notes | None

    @property
    def alive(self) -> bool:
        return self.dispatcher.alive

    @property
    def backlog(self) -> int:
        return self.dispatcher.backlog

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.dispatcher.run())
            tasks.create_task(self.scheduler.run())
            if self.notes:
                tasks.create_task(self.notes.search(""))  # reads the folder before anyone waits for that


@asynccontextmanager
async def open_core(settings: Settings, clock: Clock) -> AsyncIterator[Core]:
    langsmith.configure(enabled=False)  # whatever the environment says
    async with AsyncExitStack() as stack:
        store = stack.enter_context(closing(schema.open_store(settings.state_dir / "store.db")))
        chats = stack.enter_context(closing(history.History(settings.state_dir / "history.db")))
        gazetteer = stack.enter_context(closing(Gazetteer()))
        notes = stack.enter_context(closing(Notes(settings.notes_dir))) if settings.notes_dir else None
        open_meteo = stack.enter_context(closing(open_meteo_client(settings, clock, QuotaLedger(store))))
        # A model that hangs has to run into its own time-out, which spares later turns the wait.
        patience = min(settings.model.timeout, 0.95 * MODEL_SHARE * settings.turn_timeout)
        model = Model(replace(settings.model, timeout=patience), clock)
        stack.push_async_callback(model.close)

        weather, reader = Weather(open_meteo, clock), Reader(gazetteer)
        sources = Sources(Places(gazetteer, open_meteo), weather, clock, clock_of(settings.timezone), notes)
        preferences, subscriptions = Preferences(store), Subscriptions(store)
        services = Services(reader, sources, preferences, subscriptions)
        scheduled = Messages(subscriptions, weather, clock)
        askers = Askers(preferences, Voice(settings.language, settings.units))
        steps = Steps(
            Understanding(askers, reader, Commands(services), scheduled, clock, settings.direct_answers),
            Conversation(model, reader, sources),
            sources,
            settings.history_turns,
        )
        lookups = Lookups(services, gazetteer)
        assistant = Assistant(steps, chats, lookups, preferences, subscriptions, settings.turn_timeout)
        yield Core(assistant, services, open_meteo.quota)


@asynccontextmanager
async def open_assistant(settings: Settings, clock: Clock) -> AsyncIterator[Assistant]:
    async with open_core(settings, clock) as core:
        yield core.assistant


@asynccontextmanager
async def open_service(
    settings: Settings, clock: Clock, on_turn: Callable[[TurnRecord], None]
) -> AsyncIterator[Service]:
    async with open_core(settings, clock) as core:
        with closing(mailbox.Mailbox(settings.state_dir / "mailbox.db", clock)) as letters:
            channels = _channels(settings, clock)
            access = Access(settings.allow, settings.user_rate, clock)
            dispatcher = Dispatcher(letters, core.assistant, channels, access, on_turn)

            async def post(messages: Sequence[Incoming]) -> None:
                await dispatcher.accept([Letter(message) for message in messages])

            scheduler = core.scheduler([channel.platform for channel in channels], post)
            yield Service(dispatcher, scheduler, channels, core.services.sources.notes)


def open_meteo_client(settings: Settings, clock: Clock, ledger: QuotaLedger | None = None) -> OpenMeteo:
    return OpenMeteo(
        clock,
        weather_url=settings.weather_url,
        geocoding_url=settings.geocoding_url,
        api_key=settings.weather_api_key,
        proxy=settings.proxy,
        timeout=settings.weather_timeout,
        daily_quota=settings.weather_quota,
        ledger=ledger,
    )


def _channels(settings: Settings, clock: Clock) -> list[Channel]:
    """A platform's library is loaded only when it has a token."""
    channels: list[Channel] = []
    if settings.telegram_token:
        from bots.telegram_bot import TelegramChannel

        channels.append(
            TelegramChannel(
                settings.telegram_token,
                url=settings.telegram_url,
                proxy=settings.proxy,
                pacing=settings.pacing,
            )
        )
    if settings.discord_token:
        from bots.discord_bot import DiscordChannel

        channels.append(
            DiscordChannel(
                settings.discord_token,
                state_dir=settings.state_dir,
                clock=clock,
                url=settings.discord_url,
                proxy=settings.proxy,
            )
        )
    return channels
