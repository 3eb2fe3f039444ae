"""Discord as the dispatcher sees it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path

import discord

from agent.chat import Kind, Notice, Preview, Reply, VoiceNote
from bots.delivery.adapter import (
    AdminUnknown,
    ChatClosed,
    ChatEvent,
    Delivery,
    NotStored,
    Receiver,
    TokenRejected,
    TryLater,
    Undeliverable,
    UnstoredDelivery,
)
from bots.delivery.backoff import growing_waits
from bots.delivery.download import fetch_audio
from bots.delivery.rate_window import RateWindow
from bots.discord.client import PERMISSIONS, GatewayClient, LoginsSpent
from bots.discord.connection import FAILURES, REQUEST_SECONDS, client_options, point_library_at
from bots.discord.events import PLATFORM, runs_server
from bots.discord.progress import show_progress
from bots.discord.sending import send_reply
from bots.discord.state import DiscordState

log = logging.getLogger(__name__)

AUTHENTICATION_FAILED = 4004
SIGN_IN_SECONDS = 60
LONGEST_PAUSE = 60
# Of Discord's 50 requests a second, a burst of briefings leaves room for live answers.
SCHEDULED_PER_SECOND = 20


class DiscordAdapter:
    platform = PLATFORM

    def __init__(
        self,
        token: str,
        *,
        state_dir: Path,
        clock: Callable[[], datetime],
        url: str | None = None,
        proxy: str | None = None,
        ca_file: str | None = None,
    ) -> None:
        self._token = token
        self._state = DiscordState(state_dir, clock)
        self._url = url
        self._proxy = proxy
        self._ca_file = ca_file
        self._clock = clock
        self._client: GatewayClient | None = None
        self._scheduled_pace = RateWindow(SCHEDULED_PER_SECOND, 1)

    @property
    def connected(self) -> bool:
        return self._client is not None and self._client.online

    def new_client(self, receiver: Receiver) -> GatewayClient:
        """The client that answers go through from now on. discord.py cannot reopen one that was closed."""
        options = client_options(self._proxy, self._ca_file)
        self._client = GatewayClient(
            receiver, partial(self._submit, receiver), self._state, self._clock, options
        )
        return self._client

    async def listen(self, receiver: Receiver) -> None:
        if self._url:
            point_library_at(self._url)
        waits = growing_waits(LONGEST_PAUSE)
        while True:
            client = self.new_client(receiver)
            try:
                async with client:
                    await self._serve(client)
            except LoginsSpent:
                continue
            except Exception as error:  # noqa: BLE001 (discord.py fails in many ways while Discord is away)
                if _rejects_token(error):
                    raise TokenRejected("DISCORD_BOT_TOKEN") from None
                if client.was_online:
                    waits = growing_waits(LONGEST_PAUSE)
                pause = error.retry_after if isinstance(error, discord.RateLimited) else next(waits)
                cause = str(error) or type(error).__name__
                log.warning("No connection to Discord (%s); trying again in %.1f s", cause, pause)
                await asyncio.sleep(pause)

    def invitation_link(self, code: str, for_group: bool) -> str | None:
        """Discord's links carry no code. They add the app to a server, or to a person's account."""
        if not (self._client and (application := self._client.application_id)):
            return None
        if for_group:
            return discord.utils.oauth_url(application, permissions=PERMISSIONS)
        return discord.utils.oauth_url(application, scopes=["applications.commands"]) + "&integration_type=1"

    async def is_admin(self, delivery: Delivery) -> bool:
        """Discord says so with every message, but not with those that are read from a channel's history."""
        chat, sender = delivery.incoming.chat, delivery.incoming.sender
        if "caught_up" not in delivery.address or not chat.server:
            return sender.is_admin
        if not (self._client and self._client.is_ready()):  # until then a server's roles may be unknown
            raise TryLater
        if server := self._client.get_guild(int(chat.server)):
            with suppress(*FAILURES):
                member = await asyncio.wait_for(server.fetch_member(int(sender.id)), REQUEST_SECONDS)
                return runs_server(member.guild_permissions)
        raise AdminUnknown

    async def download(self, note: VoiceNote) -> bytes:
        return await fetch_audio(note.source, self._proxy, self._ca_file)

    def answering(self, delivery: Delivery) -> AbstractAsyncContextManager[Preview]:
        return show_progress(self._signed_in_client(), delivery)

    async def send(self, delivery: Delivery, reply: Reply) -> None:
        if delivery.incoming.kind is Kind.SCHEDULED:
            await self._scheduled_pace.take()
        client = self._signed_in_client()
        if client is None:
            raise TryLater
        await client.acknowledged(delivery.incoming.id)
        try:
            await send_reply(client, delivery, reply)
        except RuntimeError:
            if client.is_closed():  # meanwhile, for a new session
                raise TryLater from None
            raise

    def _signed_in_client(self) -> GatewayClient | None:
        client = self._client
        return client if client and client.application_id and not client.is_closed() else None

    async def _serve(self, client: GatewayClient) -> None:
        # Only the gateway's logins are counted, so stored answers and briefings go out during the wait.
        await asyncio.wait_for(client.login(self._token), SIGN_IN_SECONDS)
        if wait := self._state.seconds_until_login():
            log.warning("Waiting %.0f s before connecting to Discord, to stay within its daily logins", wait)
            await asyncio.sleep(wait)
        await client.stay_connected()

    async def _submit(self, receiver: Receiver, event: ChatEvent) -> None:
        try:
            await receiver.accept([event])
        except NotStored:
            # Discord will not offer it again, so the person has to be told.
            with suppress(TryLater, ChatClosed, Undeliverable):
                apology = receiver.notice(Notice.NOT_STORED, event.incoming)
                await self.send(UnstoredDelivery(event.incoming, event.address), apology)


def _rejects_token(error: Exception) -> bool:
    return isinstance(error, discord.LoginFailure) or (
        isinstance(error, discord.ConnectionClosed) and error.code == AUTHENTICATION_FAILED
    )
