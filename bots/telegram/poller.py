"""Fetches updates, and confirms each to Telegram only once it is in the mailbox."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from telegram import BotCommand, ChatMember, InlineQuery, Update, User
from telegram.error import BadRequest, Conflict, EndPointNotFound, InvalidToken, RetryAfter, TelegramError

from agent.chat import Chat
from bots.delivery.adapter import ChatEvent, NotStored, Receiver, TokenRejected
from bots.delivery.backoff import growing_waits
from bots.telegram.api import BotApi, pause_asked
from bots.telegram.inline import answer_inline_query
from bots.telegram.updates import PLATFORM, UpdateReader

log = logging.getLogger(__name__)

T = TypeVar("T")
CONFLICT = (
    "Telegram reports a conflict (409): another program is using this bot's token, and takes some of its "
    "messages. Stop the other one, or give each its own bot. If it set a webhook, restart Qingyu afterwards."
)


class Poller:
    def __init__(self, api: BotApi, receiver: Receiver) -> None:
        self.connected = False
        self.me: User | None = None
        self._api = api
        self._bot = api.bot
        self._receiver = receiver
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        try:
            me = self.me = await self._retry(self._sign_in)
            log.info("Telegram: listening as @%s", me.username)
            self._start_task("menu", self._publish_menu)
            reader = UpdateReader(me, self._receiver.menu())
            offset = None
            while True:
                offset = await self._retry(partial(self._fetch, reader, offset))
        finally:
            self.connected = False
            for task in self._tasks.values():
                task.cancel()

    async def _retry(self, step: Callable[[], Awaitable[T]]) -> T:
        waits = growing_waits()
        reported = None
        while True:
            wait = next(waits)
            try:
                result = await step()
            except (InvalidToken, EndPointNotFound):  # their text can hold the token
                raise TokenRejected("TELEGRAM_BOT_TOKEN") from None
            except NotStored as error:
                trouble = f"Messages wait at Telegram until they can be stored: {error}"
            except RetryAfter as error:
                trouble, wait = "Telegram asks for a pause in polling.", pause_asked(error)
            except Conflict:
                self.connected = False
                trouble, wait = CONFLICT, max(wait, self._api.timing.conflict)
            except TelegramError as error:
                self.connected = False
                trouble = f"Cannot reach Telegram, and will keep trying: {error}"
            else:
                if reported:
                    log.info("Telegram: receiving again.")
                return result
            if trouble != reported:
                log.warning("%s", reported := trouble)
            await asyncio.sleep(wait)

    async def _sign_in(self) -> User:
        me = await self._bot.get_me()
        with suppress(InvalidToken):  # with a token that has just worked, this is "no such method"
            await self._bot.delete_webhook()
        return me

    async def _fetch(self, reader: UpdateReader, offset: int | None) -> int | None:
        """Store one batch, and return the offset that confirms it."""
        batch = await self._api.poll(offset, wait=self.connected)
        self.connected = True
        events: list[ChatEvent] = []
        presses = []
        for update, event in filter(None, (self._read(reader, fields) for fields in batch)):
            if event:
                events.append(event)
            elif change := self._change_of_chat(update):
                await self._receiver.accept(events)  # these came before it
                events = []
                await change()
            if update.callback_query:
                presses.append(update.callback_query.id)
            if query := update.inline_query:
                self._start_task(f"inline {query.from_user.id}", partial(self._answer_inline, query))
        await self._receiver.accept(events)
        for press in presses:
            self._start_task(f"press {press}", partial(self._bot.answer_callback_query, press))
        # No offset is carried further: after an idle week, ids start again anywhere.
        return batch[-1]["update_id"] + 1 if batch else None

    def _read(self, reader: UpdateReader, fields: dict[str, Any]) -> tuple[Update, ChatEvent | None] | None:
        try:
            update = Update.de_json(fields, self._bot)
            return update, reader.event(update)
        except Exception:
            log.exception("Update %s cannot be read and is skipped.", fields["update_id"])
            return None

    def _change_of_chat(self, update: Update) -> Callable[[], Awaitable[None]] | None:
        member, message = update.my_chat_member, update.message
        if member and member.new_chat_member.status in (ChatMember.BANNED, ChatMember.LEFT):
            is_group = member.chat.type != member.chat.PRIVATE
            return partial(self._receiver.close_chat, Chat(PLATFORM, str(member.chat.id), is_group=is_group))
        if message and (message.migrate_from_chat_id or message.migrate_to_chat_id):
            old, new = (
                Chat(PLATFORM, str(chat_id or message.chat.id), is_group=True)
                for chat_id in (message.migrate_from_chat_id, message.migrate_to_chat_id)
            )
            return partial(self._receiver.move_chat, old, new)
        return None

    def _start_task(self, name: str, task: Callable[[], Awaitable[object]]) -> None:
        """Work that polling must not wait for. It replaces an unfinished task of the same name."""

        async def run() -> None:
            try:
                await task()
            except TelegramError as error:  # mostly, the person's app has stopped waiting
                log.debug("Telegram did not take the %s: %s", name, error)
            except Exception:
                log.exception("The %s failed.", name)
            del self._tasks[name]

        if earlier := self._tasks.get(name):
            earlier.cancel()
        self._tasks[name] = asyncio.create_task(run())

    async def _answer_inline(self, query: InlineQuery) -> None:
        await asyncio.sleep(self._api.timing.inline_pause)
        await answer_inline_query(self._bot, self._receiver, query)

    async def _publish_menu(self) -> None:
        menu = self._receiver.menu()
        for index, language in enumerate(menu[0].description if menu else ()):
            if index and len(language) != 2:  # Telegram has no menus for scripts or regions
                continue
            commands = [BotCommand(entry.name, entry.description[language]) for entry in menu]
            code = language if index else None
            for wait in growing_waits(longest=600):
                try:
                    await self._bot.set_my_commands(commands, language_code=code)
                    break
                except BadRequest as error:
                    log.warning("Telegram refused the command menu: %s", error)
                    break
                except TelegramError as error:
                    await asyncio.sleep(pause_asked(error) if isinstance(error, RetryAfter) else wait)
