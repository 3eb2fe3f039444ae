"""A bot's account on each platform, as `setup` and `doctor` need it: who it is, and who wrote to it."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

import discord
from telegram.error import Conflict, InvalidToken, TelegramError

from bots.delivery.adapter import TokenRejected
from bots.discord.client import INTENTS, PERMISSIONS
from bots.discord.connection import DISCORD_URL, FAILURES, client_options, point_library_at
from bots.operating.refusal import Refusal
from bots.settings import Settings
from bots.telegram.api import TELEGRAM_URL, BotApi, Timing

SIGN_IN_SECONDS = 20
_FULL_POLL = 100


@dataclass(frozen=True)
class Identity:
    name: str
    webhook: str = ""


@dataclass(frozen=True)
class Person:
    key: str  # as in QINGYU_ALLOW
    name: str


@dataclass(frozen=True)
class Invitation:
    instructions: Callable[[str], None]  # called with the link to open, once a message would be seen
    code: str
    is_answered_by: Callable[[str], bool]
    welcome: Callable[[str | None], str]  # for the sender, given their app's language


class Account(Protocol):
    """Both methods raise TokenRejected, or a Refusal when the platform cannot be reached."""

    title: str
    setting: str
    token: str

    async def identify(self) -> Identity: ...

    async def first_to_answer(self, invitation: Invitation) -> Person: ...


def accounts_of(settings: Settings) -> list[Account]:
    tokens = ((TelegramAccount, settings.telegram_token), (DiscordAccount, settings.discord_token))
    return [kind(token, settings) for kind, token in tokens if token]


def account_for(token: str, settings: Settings) -> Account | None:
    """The account that the token's shape points to, so that text pasted by mistake is sent nowhere."""
    if re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        return TelegramAccount(token, settings)
    return DiscordAccount(token, settings) if re.fullmatch(r"[\w-]+(\.[\w-]+){2}", token, re.ASCII) else None


def _unreachable(account: Account, error: Exception) -> Refusal:
    return Refusal(
        f"{account.title} cannot be reached ({type(error).__name__}). "
        f"Check the network; where {account.title} is blocked, set QINGYU_PROXY."
    )


class TelegramAccount:
    title = "Telegram"
    setting = "TELEGRAM_BOT_TOKEN"

    def __init__(self, token: str, settings: Settings) -> None:
        self.token = token
        self._settings = settings

    async def identify(self) -> Identity:
        async with self._api() as api:
            return Identity((await api.bot.get_me()).name, (await api.bot.get_webhook_info()).url)

    async def first_to_answer(self, invitation: Invitation) -> Person:
        """Other people's messages stay unconfirmed, so the bot answers them when it starts."""
        async with self._api() as api:
            await api.bot.delete_webhook()
            invitation.instructions(f"{(await api.bot.get_me()).link}?start={invitation.code}")
            while True:
                updates = await api.poll(None, wait=True)
                messages = [update.get("message", {}) for update in updates]
                for position, message in enumerate(messages):
                    if invitation.is_answered_by(message.get("text", "")) and _is_from_a_person(message):
                        if all(earlier.get("chat") == message["chat"] for earlier in messages[:position]):
                            await _confirm_code(api, updates[position])
                        sender = message["from"]
                        with suppress(TelegramError):  # they are admitted all the same
                            welcome = invitation.welcome(sender.get("language_code"))
                            await api.bot.send_message(sender["id"], welcome)
                        return Person(f"telegram:{sender['id']}", sender["first_name"])
                if len(updates) >= _FULL_POLL:
                    raise Refusal("Too many messages wait at Telegram for the code to be seen.")
                await asyncio.sleep(1 if updates else 0)

    @asynccontextmanager
    async def _api(self) -> AsyncIterator[BotApi]:
        url = self._settings.telegram_url or TELEGRAM_URL
        api = BotApi(self.token, url, self._settings.proxy_for(url), Timing(), self._settings.ca_file)
        try:
            async with api.opened():
                yield api
        except InvalidToken:
            raise TokenRejected(self.setting) from None
        except Conflict:
            raise Refusal("Another program is reading this bot's messages. Stop it first.") from None
        except TelegramError as error:
            raise _unreachable(self, error) from None


def _is_from_a_person(message: dict[str, Any]) -> bool:
    """Whether a real person wrote it. Anonymous admins and channels all share a few made-up senders."""
    return "from" in message and "sender_chat" not in message


async def _confirm_code(api: BotApi, update: dict[str, Any]) -> None:
    """The link's /start is left for the bot to greet; a bare code would only puzzle it."""
    if not update["message"]["text"].startswith("/start"):
        await api.poll(update["update_id"] + 1, wait=False)


class DiscordAccount:
    title = "Discord"
    setting = "DISCORD_BOT_TOKEN"

    def __init__(self, token: str, settings: Settings) -> None:
        self.token = token
        self._settings = settings

    async def identify(self) -> Identity:
        async with self._client() as client:
            return Identity(str(client.user))

    async def first_to_answer(self, invitation: Invitation) -> Person:
        senders: list[Person] = []
        async with self._client() as client:

            @client.event
            async def on_message(message: discord.Message) -> None:
                if invitation.is_answered_by(message.content) and not (message.author.bot or senders):
                    senders.append(Person(f"discord:{message.author.id}", message.author.display_name))
                    with suppress(*FAILURES):  # they are admitted all the same
                        await message.author.send(invitation.welcome(None))
                    await client.close()

            @client.event
            async def on_connect() -> None:
                assert client.application_id
                invitation.instructions(
                    discord.utils.oauth_url(client.application_id, permissions=PERMISSIONS)
                )

            await client.connect()
        return senders[0]

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[discord.Client]:
        if self._settings.discord_url:
            point_library_at(self._settings.discord_url)
        proxy = self._settings.proxy_for(self._settings.discord_url or DISCORD_URL)
        try:
            async with discord.Client(
                intents=INTENTS, **client_options(proxy, self._settings.ca_file)
            ) as client:
                await asyncio.wait_for(client.login(self.token), SIGN_IN_SECONDS)
                yield client
        except discord.LoginFailure:
            raise TokenRejected(self.setting) from None
        except FAILURES as error:
            raise _unreachable(self, error) from None
