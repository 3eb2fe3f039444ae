"""Telegram's messages and button presses as `ChatEvent`s."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from telegram import CallbackQuery, MaybeInaccessibleMessage, Message, MessageEntity, Update, User

from agent.chat import MAX_QUOTE_LENGTH, Chat, Incoming, Kind, MenuEntry, Sender, VoiceNote
from bots.delivery.adapter import ChatEvent
from bots.delivery.edits import EditFilter

PLATFORM = "telegram"


def chat_of(message: MaybeInaccessibleMessage) -> Chat:
    # An ordinary chain of replies has a thread id too.
    topic = message.message_thread_id if isinstance(message, Message) and message.is_topic_message else None
    is_group = message.chat.type != message.chat.PRIVATE
    return Chat(
        PLATFORM,
        str(message.chat.id),
        str(topic) if topic else None,
        is_group,
        is_broadcast=message.chat.type == message.chat.CHANNEL,
    )


def sender_of(user: User) -> Sender:
    return Sender(str(user.id), user.first_name, user.language_code)


class UpdateReader:
    def __init__(self, me: User, menu: Sequence[MenuEntry]) -> None:
        self._me = me
        self._edits = EditFilter()
        self._username = (me.username or "").lower()
        self._commands = {
            name: entry.name for entry in menu for name in (entry.name, *entry.local_name.values())
        }
        # Not Telegram's own entity, which misses a full-width slash and a translated name.
        translated = sorted((name for name in self._commands if not name.isascii()), key=len, reverse=True)
        names = "|".join([*(f"(?ui:{re.escape(name)})" for name in translated), r"\w+(?![\w/])"])
        self._command = re.compile(rf"[/\uff0f]({names})(?:@(\w+))?(.*)", re.ASCII | re.DOTALL)

    def event(self, update: Update) -> ChatEvent | None:
        """None for all that is not said to this bot."""
        event_id = f"{PLATFORM}:{self._me.id}:{update.update_id}"
        if update.callback_query:
            return _press(event_id, update.callback_query)
        edit = update.edited_message or update.edited_channel_post
        message = update.message or update.channel_post or edit
        if not message or not (sender := self._sender(message)):
            return None
        incoming = self._read(message, Incoming(event_id, chat_of(message), sender))
        if not incoming or (edit and not edit.edit_date):
            return None
        address = {"message": str(message.id)}
        # In a channel the bot's posts bear the channel's name, so only the mailbox knows which are its own.
        if message.reply_to_message and (incoming.chat.is_broadcast or self._is_reply_to_me(message)):
            address["replies_to"] = str(message.reply_to_message.id)
        event = ChatEvent(incoming, address, message.date)
        return self._edits.apply(event, message.id, edit.edit_date if edit else None)

    def _sender(self, message: Message) -> Sender | None:
        if message.is_automatic_forward or message.via_bot == self._me:
            return None
        if mask := message.sender_chat:  # `from_user` is then one stand-in, shared by all of Telegram
            name = message.author_signature or mask.title or ""
            return Sender(str(mask.id), name, is_admin=mask.id == message.chat.id)
        return sender_of(message.from_user) if message.from_user and not message.from_user.is_bot else None

    def _read(self, message: Message, blank: Incoming) -> Incoming | None:
        text, is_mentioned, quotation = self._own_words(message)
        if message.forward_origin or (quotation and not text and not is_mentioned):
            # A mention or a command in it is not the sender's, so it addresses nobody.
            if blank.chat.is_group:
                return None
            if words := message.text or message.caption:
                return replace(blank, text=words.strip(), forwarded=True)
        blank = replace(blank, quoted=(quotation or _replied_text(message))[:MAX_QUOTE_LENGTH])
        is_addressed = is_mentioned or not blank.chat.is_group or self._is_reply_to_me(message)
        if command := self._command.fullmatch(text):
            name, target, arguments = command[1].lower(), command[2], command[3].strip()
            is_mine = target.lower() == self._username if target else is_addressed or name in self._commands
            name = self._commands.get(name, name)
            if is_mine and name == "ask" and not arguments and (spoken := _replied_voice(message, blank)):
                return spoken
            return replace(blank, kind=Kind.COMMAND, command=name, text=arguments) if is_mine else None
        if not is_addressed:
            return None
        return replace(blank, text=text) if text else self._read_wordless(message, blank, is_mentioned)

    def _read_wordless(self, message: Message, blank: Incoming, is_mentioned: bool) -> Incoming | None:
        if spoken := _voice(message, blank):
            return spoken
        if pin := message.location:
            return replace(blank, kind=Kind.LOCATION, text=f"{pin.latitude:f},{pin.longitude:f}")
        if message.effective_attachment:
            album = message.media_group_id  # its pictures arrive one by one, and need one hint
            album_id = f"{PLATFORM}:{self._me.id}:album:{album}"
            return replace(blank, kind=Kind.MEDIA, id=album_id if album else blank.id)
        if not is_mentioned:
            return None
        return _replied_voice(message, blank) or replace(blank, kind=Kind.COMMAND, command="help")

    def _own_words(self, message: Message) -> tuple[str, bool, str]:
        """The text without the bot's name and block quotations; whether it named the bot; the quotations."""
        entities = message.parse_entities() if message.text else message.parse_caption_entities()
        quotes = [
            entity for entity in entities if entity.type in (entity.BLOCKQUOTE, entity.EXPANDABLE_BLOCKQUOTE)
        ]
        mentions = [
            entity
            for entity, text in entities.items()
            if self._is_me(entity, text)
            and not any(0 <= entity.offset - quote.offset < quote.length for quote in quotes)
        ]
        units = (message.text or message.caption or "").encode("utf-16-le")
        for cut in sorted(mentions + quotes, key=lambda entity: -entity.offset):
            units = units[: cut.offset * 2] + units[(cut.offset + cut.length) * 2 :]
        text = units.decode("utf-16-le").strip()
        return (
            text.lstrip(",:\N{FULLWIDTH COMMA}\N{FULLWIDTH COLON} ") if mentions else text,
            bool(mentions),
            "\n".join(entities[quote] for quote in quotes),
        )

    def _is_me(self, entity: MessageEntity, text: str) -> bool:
        return (
            text[1:].lower() == self._username if entity.type == entity.MENTION else entity.user == self._me
        )

    def _is_reply_to_me(self, message: Message) -> bool:
        earlier = message.reply_to_message
        return bool(earlier and earlier.from_user == self._me and not earlier.forum_topic_created)


def _voice(message: Message, blank: Incoming) -> Incoming | None:
    if not (voice := message.voice):
        return None
    length = voice.duration
    seconds = length.total_seconds() if isinstance(length, timedelta) else length
    speaker = message.sender_chat or message.from_user
    is_own = not message.forward_origin and speaker is not None and str(speaker.id) == blank.sender.id
    note = VoiceNote(voice.file_id, seconds, voice.file_size or 0)
    return replace(blank, kind=Kind.VOICE, voice_note=note, forwarded=not is_own)


def _replied_voice(message: Message, blank: Incoming) -> Incoming | None:
    """The voice note that a message replies to. A note cannot name the bot, so the reply does that."""
    return _voice(message.reply_to_message, blank) if message.reply_to_message else None


def _replied_text(message: Message) -> str:
    if message.quote:  # the part that the sender marked
        return message.quote.text
    earlier = message.reply_to_message
    return (earlier.text or earlier.caption or "") if earlier else ""


def _press(event_id: str, query: CallbackQuery) -> ChatEvent | None:
    if not query.message:
        return None
    chat, sender = chat_of(query.message), sender_of(query.from_user)
    incoming = Incoming(event_id, chat, sender, query.data or "", Kind.BUTTON)
    return ChatEvent(incoming, {"message": str(query.message.message_id)})
