"""Builds the assistant, with its sources, stores and tools."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace

import langsmith

from agent.asker import Askers
from agent.assistant import MODEL_SHARE, Assistant
from agent.commands.command import Services
from agent.commands.table import Commands
from agent.domain.period import Clock
from agent.domain.status import Check
from agent.graph import build_graph
from agent.hearing import Hearing
from agent.languages import languages
from agent.languages.locale import Locale
from agent.lookups import Lookups
from agent.model.model import Model
from agent.nodes.free_text import FreeText
from agent.nodes.language_files import LanguageFiles
from agent.nodes.model import ModelNode
from agent.nodes.render import RenderNode
from agent.nodes.tools import ToolsNode
from agent.nodes.understand import Understanding
from agent.sources.mcp.server import McpServer
from agent.sources.notes import Notes
from agent.store import history, schema
from agent.store.admissions import Admissions
from agent.store.approved_calls import ApprovedCalls
from agent.store.outages import Outages
from agent.store.preferences import Preferences
from agent.store.subscriptions import Subscriptions
from agent.subscriptions.messages import Messages
from agent.subscriptions.scheduler import Post, Scheduler
from agent.tools.mcp_tools import add_mcp_tools
from agent.tools.notes import SearchNotes
from bots.app.checks import core_checks
from bots.app.mcp import mcp_server
from bots.app.tools import Tools, open_tools
from bots.settings import Settings
from bots.terminal import PLATFORM as TERMINAL


@dataclass(frozen=True)
class Core:
    """All that works without a platform."""

    assistant: Assistant
    askers: Askers
    services: Services
    tools: Tools
    notes: Notes | None
    model: Model
    mcp_servers: Sequence[McpServer]
    language_files: LanguageFiles

    async def prepare(self, language: str) -> None:
        """Load what the first messages would otherwise wait for, and keep other chats waiting for."""
        await self.model.prepare()
        await self.language_files.load(language)
        await self.language_files.load_checks(language)
        self.tools.reader.read(languages()[language].name)  # any word sets the reader's tables up

    def scheduler(self, platforms: Collection[str], post: Post) -> Scheduler:
        services = self.services
        return Scheduler(
            services.subscriptions,
            self.tools.weather,
            self.tools.sources.budget,
            services.clock,
            platforms,
            post,
            self.tools.warnings,
        )


@asynccontextmanager
async def open_core(settings: Settings, clock: Clock) -> AsyncIterator[Core]:
    langsmith.configure(enabled=False)  # whatever the environment says
    async with AsyncExitStack() as stack:
        store = stack.enter_context(closing(schema.open_store(settings.state_dir / "store.db")))
        chats = stack.enter_context(closing(history.History(settings.state_dir / "history.db")))
        tools = await stack.enter_async_context(open_tools(settings, clock, store))
        notes = stack.enter_context(closing(Notes(settings.notes_dir))) if settings.notes_dir else None
        # A model that hangs has to run into its own time-out, which spares later turns the wait.
        patience = min(settings.model.timeout, 0.95 * MODEL_SHARE * settings.turn_timeout)
        model = Model(replace(settings.model, timeout=patience), clock)
        stack.push_async_callback(model.close)

        toolbox, reader, gazetteer, weather = tools.toolbox, tools.reader, tools.gazetteer, tools.weather
        if notes:
            toolbox.add(SearchNotes(notes))
        servers = [
            await stack.enter_async_context(mcp_server(config, settings, clock))
            for config in settings.mcp_config
            if config.listed
        ]
        mcp = add_mcp_tools(toolbox, servers, reader, ApprovedCalls(store), clock)

        preferences, subscriptions = Preferences(store), Subscriptions(store)
        services = Services(
            reader,
            gazetteer,
            tools.places,
            clock,
            preferences,
            subscriptions,
            tools.warnings,
            toolbox,
            Admissions(store, clock, settings.owner, settings.allow),
            Outages(store),
            [*core_checks(settings, clock, model, tools), Check(lambda: [one.health for one in servers])],
        )
        commands, scheduled = (
            Commands(services),
            Messages(subscriptions, weather, toolbox, clock, tools.warnings),
        )
        askers = Askers(preferences, Locale(settings.language, settings.units), settings.owner | {TERMINAL})
        free_text = FreeText(reader, commands, clock, settings.direct_answers)
        language_files = LanguageFiles()
        graph = build_graph(
            Understanding(askers, reader, free_text, commands, scheduled, clock, mcp, language_files),
            ModelNode(model, reader, toolbox, clock, tools.default_zone, mcp, language_files),
            ToolsNode(toolbox, clock),
            RenderNode(toolbox, clock, settings.history_turns),
            chats,
        )
        lookups = Lookups(reader, toolbox, gazetteer, subscriptions)
        assistant = Assistant(
            graph,
            askers,
            chats,
            lookups,
            Hearing(reader, gazetteer),
            preferences,
            subscriptions,
            settings.turn_timeout,
        )
        yield Core(assistant, askers, services, tools, notes, model, servers, language_files)


@asynccontextmanager
async def open_assistant(settings: Settings, clock: Clock) -> AsyncIterator[Assistant]:
    async with open_core(settings, clock) as core:
        yield core.assistant
