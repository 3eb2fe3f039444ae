"""One connection to Discord: it registers the commands and hands events to the receiver."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import discord

from agent.chat import Chat
from bots.delivery.adapter import ChatEvent, NotStored, Receiver
from bots.delivery.edits import EditFilter
from bots.discord.catch_up import MAX_CHATS, CatchUp
from bots.discord.connection import FAILURES
from bots.discord.events import PLATFORM, chat_of, interaction_event, message_event, read_interaction
from bots.discord.menu import fingerprint, slash_commands
from bots.discord.state import DiscordState

log = logging.getLogger(__name__)

# None of these is privileged: without the content intent, only text meant for the bot is readable.
INTENTS = discord.Intents(guilds=True, guild_messages=True, dm_messages=True)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
MAX_SUGGESTIONS = 25
SUGGESTION_LENGTH = 100
ACKNOWLEDGE_SECONDS = 5
CATCH_UP_SECONDS = 10  # how long a new message waits for the missed ones of its chat
# discord.py's pauses between attempts to resume grow to 17 minutes, long after a session has expired.
RESUME_SECONDS = 120


class LoginsSpent(Exception):
    """Another login now could cost the bot its token."""


class GatewayClient(discord.Client):
    def __init__(
        self,
        receiver: Receiver,
        submit: Callable[[ChatEvent], Awaitable[None]],
        state: DiscordState,
        clock: Callable[[], datetime],
        options: Mapping[str, Any],
    ) -> None:
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            **options,
        )
        self._receiver = receiver
        self._submit = submit
        self._stored = state
        self._clock = clock
        self._edits = EditFilter()
        self._catch_up = CatchUp(self, self._take)
        self._known_chats_read = asyncio.Event()
        self._known_chats_read.set()
        self._personal_commands = {entry.name for entry in receiver.menu() if entry.personal}
        self._acknowledgements: dict[str, asyncio.Task[None]] = {}
        self._resume_deadline: asyncio.Timeout | None = None
        self.online = self.was_online = False

    async def stay_connected(self) -> None:
        """Raises TimeoutError when the gateway has been away for too long to resume."""
        async with asyncio.timeout(RESUME_SECONDS) as self._resume_deadline:
            try:
                await self.connect()
            finally:
                self._resume_deadline, self.online = None, False
                self._catch_up.cancel()

    async def acknowledged(self, incoming_id: str) -> None:
        """Wait until an interaction's placeholder exists, if it is still being made."""
        if pending := self._acknowledgements.get(incoming_id):
            await asyncio.wait([pending])

    async def setup_hook(self) -> None:
        assert self.application_id is not None
        invite = discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)
        log.info("Discord: signed in as %s. Invite it to a server: %s", self.user, invite)
        commands = slash_commands(self._receiver.menu())
        current = fingerprint(self.application_id, commands)
        if current == self._stored.commands:
            return
        try:
            await self.http.bulk_upsert_global_commands(self.application_id, commands)
        except FAILURES as error:
            log.error("Discord did not take the slash commands; the next start tries again: %s", error)
        else:
            self._stored.remember_commands(current)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if not self._stored.take_login():
            raise LoginsSpent
        await super().before_identify_hook(shard_id, initial=initial)

    async def on_connect(self) -> None:
        """A new session, which knows nothing of what was written before it."""
        self._known_chats_read.clear()
        await self.on_resumed()
        try:
            for known in await self._receiver.known_chats(PLATFORM, MAX_CHATS):
                self._catch_up.start(known, self._clock())
        except NotStored as error:
            log.warning("Discord: missed messages are not looked for: %s", error)
        finally:
            self._known_chats_read.set()

    async def on_resumed(self) -> None:
        self.online = self.was_online = True
        if self._resume_deadline and not self._resume_deadline.expired():
            self._resume_deadline.reschedule(None)

    async def on_disconnect(self) -> None:
        if self.online and self._resume_deadline:
            self._resume_deadline.reschedule(asyncio.get_running_loop().time() + RESUME_SECONDS)
        self.online = False

    async def on_message(self, message: discord.Message) -> None:
        await self._take_in_order(message)

    async def on_raw_message_edit(self, edit: discord.RawMessageUpdateEvent) -> None:
        if edit.message.edited_at:  # else only a link's preview was added
            await self._take_in_order(edit.message, edit.message.edited_at)

    async def _take_in_order(self, message: discord.Message, edited_at: datetime | None = None) -> None:
        await self._known_chats_read.wait()
        catching_up = self._catch_up.tasks.get(message.channel.id)
        if catching_up and not catching_up.done():
            await asyncio.wait([catching_up], timeout=CATCH_UP_SECONDS)
        await self._take(message, edited_at=edited_at)

    async def _take(
        self, message: discord.Message, chat: Chat | None = None, edited_at: datetime | None = None
    ) -> None:
        event = message_event(message, self.user.id, chat, edited_at) if self.user else None
        if event and (event := self._edits.apply(event, message.id, edited_at)):
            await self._submit(event)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.autocomplete:
            await _respond(interaction.response.autocomplete(self._choices(interaction)))
            return
        event = interaction_event(interaction, self._personal_commands)
        if self._receiver.ignores(event):
            return
        # Side by side: the mailbox cannot delay the acknowledgement, and events keep their order.
        deferral = interaction.response.defer(thinking=True, ephemeral="personal" in event.address)
        pending = self._acknowledgements[event.incoming.id] = asyncio.create_task(_respond(deferral))
        pending.add_done_callback(lambda _: self._acknowledgements.pop(event.incoming.id, None))
        await self._submit(event)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._close(chat_of(channel.id, channel.guild.id))

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self._close(chat_of(thread.thread_id, thread.guild_id, thread.parent_id))

    async def on_guild_remove(self, server: discord.Guild) -> None:
        for channel in server.channels:
            await self.on_guild_channel_delete(channel)

    async def _close(self, chat: Chat) -> None:
        with suppress(NotStored):  # the next post to that chat finds it closed
            await self._receiver.close_chat(chat)

    def _choices(self, interaction: discord.Interaction) -> list[discord.app_commands.Choice[str]]:
        return [
            discord.app_commands.Choice(name=suggestion.label[:SUGGESTION_LENGTH], value=suggestion.value)
            for suggestion in self._receiver.suggest_places(read_interaction(interaction))
            if len(suggestion.value) <= SUGGESTION_LENGTH
        ][:MAX_SUGGESTIONS]


async def _respond(response: Awaitable[object]) -> None:
    """An interaction whose first response fails is answered in the channel."""
    try:
        await asyncio.wait_for(response, ACKNOWLEDGE_SECONDS)
    except FAILURES as error:
        log.warning("Discord did not take the first response to an interaction (%s)", type(error).__name__)
