"""Sends replies, and says in the dispatcher's terms why one could not be sent."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from telegram import Bot, ForceReply, Message, ReplyParameters
from telegram.constants import MessageLimit
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
)

from agent.chat import Chat, Reply
from bots.delivery.adapter import ChatClosed, ChatMoved, Delivery, TryLater, Undeliverable, UnexplainedRefusal
from bots.delivery.markup import split_text
from bots.telegram.api import pause_asked
from bots.telegram.pacing import Pacing
from bots.telegram.rendering import NO_LINK_PREVIEW, Part, render
from bots.telegram.transport import NoVerdict, TooLarge

log = logging.getLogger(__name__)

SMALL_MESSAGE_LENGTH = 500
_GONE = ("chat not found", "message thread not found", "topic_deleted")


def destination(chat: Chat) -> dict[str, Any]:
    return {"chat_id": int(chat.id), "message_thread_id": int(chat.topic) if chat.topic else None}


class Outbox:
    """An event's address holds `message` (the question), `preview` (ours) and `sent` (a count of parts)."""

    def __init__(self, bot: Bot, pacing: Pacing) -> None:
        self._bot = bot
        self._pacing = pacing

    async def send(self, delivery: Delivery, reply: Reply) -> None:
        parts = render(reply)
        chat = delivery.incoming.chat
        if parts and reply.asks and not reply.buttons and chat.is_group and not chat.is_broadcast:
            # Under privacy mode only a reply reaches the bot. This opens one, for the asker alone.
            parts[-1] = replace(parts[-1], keyboard=ForceReply(selective=True))
        is_caption = len(parts) == 1 and parts[0].fits_caption
        with self.explaining_errors(delivery.incoming.chat):
            if reply.picture and is_caption and await self._send_picture(delivery, reply.picture, parts[0]):
                parts = []
            if not parts:
                await self._delete_preview(delivery)
            for index in range(int(delivery.address.get("sent", 0)), len(parts)):
                await self._send_part(delivery, parts[index], is_first=index == 0)
                if not is_caption:
                    await delivery.remember(sent=str(index + 1))
            if reply.picture and not is_caption:
                await self._send_picture(delivery, reply.picture, Part(""))

    async def show(self, delivery: Delivery, part: Part) -> Message | None:
        """Put the part in place of the preview, if there is one; else send it and return the message."""
        if isinstance(part.keyboard, ForceReply):  # which an edit cannot carry
            await self._delete_preview(delivery)
        elif preview := delivery.address.get("preview"):
            try:
                async with self._pacing.message(delivery.incoming):
                    await self._bot.edit_message_text(
                        chat_id=int(delivery.incoming.chat.id), message_id=int(preview), **_content(part)
                    )
                return None
            except BadRequest as error:
                if "not modified" in error.message:
                    return None
                await self._delete_preview(delivery)
        return await self._send_new(delivery, part, is_first=True)

    @contextmanager
    def explaining_errors(self, chat: Chat) -> Iterator[None]:
        if seconds := self._pacing.held_for(chat):
            raise TryLater(seconds)
        try:
            yield
        except RetryAfter as error:
            log.warning("Telegram asks for a pause of %g s in chat %s.", pause_asked(error), chat.id)
            self._pacing.hold(chat, pause_asked(error))
            raise TryLater(pause_asked(error)) from None
        except ChatMigrated as error:
            raise ChatMoved(replace(chat, id=str(error.new_chat_id))) from None
        except Forbidden:
            raise ChatClosed from None
        except BadRequest as error:
            is_gone = any(words in error.message.lower() for words in _GONE)
            raise ChatClosed if is_gone else Undeliverable(error.message) from None
        except TelegramError as error:  # a rejected token too: the poller judges that
            log.warning("A request to Telegram failed and will be made again: %s", error)
            raise (UnexplainedRefusal if isinstance(error, NoVerdict) else TryLater) from None

    async def _send_part(self, delivery: Delivery, part: Part, is_first: bool) -> None:
        try:
            await (self.show(delivery, part) if is_first else self._send_new(delivery, part, is_first))
        except BadRequest as error:
            length = SMALL_MESSAGE_LENGTH if isinstance(error, TooLarge) else MessageLimit.MAX_TEXT_LENGTH
            pieces = split_text(part.text, length)
            if len(pieces) == 1 and not (part.entities or part.keyboard):
                raise
            log.warning("Telegram refused a message, so it is tried as bare text: %s", error)
            for index, piece in enumerate(pieces):
                # Rendered again because, without its entities, a name in code would be a mention.
                await self._send_new(delivery, render(Reply(note=piece))[0], is_first and index == 0)

    async def _send_new(self, delivery: Delivery, part: Part, is_first: bool) -> Message:
        async with self._pacing.message(delivery.incoming):
            message = await self._bot.send_message(
                **destination(delivery.incoming.chat),
                **_content(part),
                reply_parameters=_quoting(delivery) if is_first else None,
            )
        delivery.note_sent(message.id)
        return message

    async def _send_picture(self, delivery: Delivery, picture: bytes, caption: Part) -> bool:
        try:
            async with self._pacing.message(delivery.incoming):
                message = await self._bot.send_photo(
                    **destination(delivery.incoming.chat),
                    photo=picture,
                    filename="chart.png",
                    caption=caption.text,
                    caption_entities=caption.entities,
                    reply_markup=caption.keyboard,
                    reply_parameters=_quoting(delivery),
                )
        # Refusals too: a group may allow no pictures, and a relay may lack the method (404).
        except (NetworkError, InvalidToken) as error:
            log.warning("A picture was left out: %s", error)
            return False
        delivery.note_sent(message.id)
        return True

    async def _delete_preview(self, delivery: Delivery) -> None:
        if preview := delivery.address.get("preview"):
            with suppress(TelegramError):
                await self._bot.delete_message(int(delivery.incoming.chat.id), int(preview))


def _content(part: Part) -> dict[str, Any]:
    return {
        "text": part.text,
        "entities": part.entities or None,
        "reply_markup": part.keyboard,
        "link_preview_options": NO_LINK_PREVIEW,
    }


def _quoting(delivery: Delivery) -> ReplyParameters | None:
    """In a group, the parameters that make an answer quote its question."""
    question = delivery.address.get("message")
    if not (question and delivery.incoming.chat.is_group):
        return None
    return ReplyParameters(int(question), allow_sending_without_reply=True)
