"""The values that cross between a chat platform and the assistant: all that an adapter may import."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Protocol

MAX_MESSAGE_LENGTH = 4096
MAX_QUOTE_LENGTH = 1000
MAX_VOICE_SECONDS = 30
MAX_VOICE_BYTES = 1_000_000


@dataclass(frozen=True)
class Chat:
    platform: str
    id: str
    topic: str | None = None
    is_group: bool = False
    server: str | None = None  # the community that a channel belongs to, where the platform has those
    shows_pictures: bool = True
    takes_posts: bool = True  # false where the bot may answer but not speak first
    is_broadcast: bool = False  # a group in which only admins write, all under the chat's own name

    @property
    def key(self) -> str:
        """The chat with all its topics."""
        return f"{self.platform}:{self.id}"

    @property
    def thread_id(self) -> str:
        """One conversation: one history, one turn at a time."""
        return f"{self.key}:{self.topic}" if self.topic else self.key

    @property
    def group_key(self) -> str:
        """Whose defaults apply here."""
        return f"{self.platform}:{self.server or self.id}"


@dataclass(frozen=True)
class Sender:
    id: str
    name: str = ""
    app_language: str | None = None  # an IETF tag
    is_admin: bool = False


class Kind(StrEnum):
    TEXT = "text"
    COMMAND = "command"  # `command` names it; its arguments are in `text`, or by name in `options`
    BUTTON = "button"  # `text` is the data of a Button, as the platform returned it
    LOCATION = "location"  # `text` is "latitude,longitude"
    VOICE = "voice"  # `voice_note` is yet to be transcribed, which makes this a TEXT that was `heard`
    MEDIA = "media"  # a sticker, photo or file without words
    HIDDEN = "hidden"  # addressed to the bot, but the platform withheld its text
    SCHEDULED = "scheduled"  # a subscription fell due; `sender` made it


@dataclass(frozen=True)
class VoiceNote:
    """Audio that is still with the platform. Its length and size are only the sender's word."""

    source: str  # what the adapter needs to download it
    seconds: float = 0
    size: int = 0


@dataclass(frozen=True)
class Incoming:
    id: str  # unique over all platforms, and the same each time that the message is offered
    chat: Chat
    sender: Sender
    text: str = ""
    kind: Kind = Kind.TEXT
    command: str = ""  # lower case, without the slash or the bot's name
    options: Mapping[str, str] = field(default_factory=dict)
    forwarded: bool = False  # `text` is someone else's: never a command, a wish or a confirmation
    edited: bool = False  # a new wording of a message that may have been acted on: it must change nothing
    quoted: str = ""  # the start of the text that was replied to or quoted: context, never a command
    replied_turn: str | None = None  # for a reply to the bot: the `id` of the Incoming that it had answered
    voice_note: VoiceNote | None = None
    heard: bool = False  # `text` was transcribed, perhaps wrongly: it may only propose a change
    code_hash: str = ""  # of an invitation's code, which was taken out of the text before it was stored

    @property
    def person(self) -> str:
        return f"{self.chat.platform}:{self.sender.id}"

    @property
    def is_too_long(self) -> bool:
        return len(self.text) + sum(map(len, self.options.values())) > MAX_MESSAGE_LENGTH


@dataclass(frozen=True)
class Button:
    label: str
    data: str  # at most 64 ASCII characters


@dataclass(frozen=True)
class Link:
    label: str
    url: str


@dataclass(frozen=True)
class Card:
    """An answer printed by code. Every field is plain text."""

    headline: str  # the answer itself
    title: str = ""  # the place and date that were used
    lines: tuple[str, ...] = ()
    credit: str = ""  # the last line
    links: tuple[Link, ...] = ()  # each label occurs in `credit`
    moment: datetime | None = None  # for platforms that can show an instant in each reader's own zone

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.headline, self.title, *self.lines, self.credit)))


class Route(StrEnum):
    DIRECT = "direct"
    MODEL = "model"
    FALLBACK = "fallback"


@dataclass(frozen=True)
class ToolUse:
    name: str
    args: Mapping[str, str]


@dataclass(frozen=True)
class Reply:
    """Shown in this order: words, cards, note. A reply without any text is not sent."""

    note: str = ""  # plain text from code
    words: str = ""  # the model's Markdown
    cards: tuple[Card, ...] = ()
    buttons: tuple[tuple[Button, ...], ...] = ()  # rows
    picture: bytes | None = None  # a PNG; the text is its caption, and stands without it
    route: Route = Route.DIRECT
    tools: tuple[ToolUse, ...] = ()
    outcome: str = "ok"  # one word for logs and metrics
    erases: bool = False  # the chat was forgotten: drop every other stored copy of its text
    asks: bool = False  # it waits for a typed answer
    unrecorded: bool = False  # it is sent, and kept in neither the mailbox nor the history

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (self.words, *(card.text for card in self.cards), self.note)))


class Notice(StrEnum):
    """What the delivery side has to say without a turn."""

    STRANGER = "stranger"
    TOO_FAST = "too_fast"
    BACKLOG = "backlog"
    TOO_LONG = "too_long"
    SET_ASIDE = "set_aside"  # the message crashed its turn several times
    ADMIN_UNKNOWN = "admin_unknown"  # the platform would not say whether the sender is an admin
    NOT_STORED = "not_stored"  # the mailbox could not take it, and the platform will not offer it again
    BAD_CODE = "bad_code"  # a stranger's invitation is wrong, used or expired
    VOICE_OFF = "voice_off"  # nothing is set up to transcribe
    VOICE_TOO_LONG = "voice_too_long"  # in seconds or in bytes
    VOICE_NOT_FETCHED = "voice_not_fetched"
    VOICE_BROKEN = "voice_broken"  # the file is not audio
    VOICE_SILENT = "voice_silent"
    VOICE_NO_SPEECH = "voice_no_speech"  # there was sound, but no words
    VOICE_FAILED = "voice_failed"  # the transcriber crashed, was unreachable or took too long


Translations = Mapping[str, str]  # by IETF language tag; the first is the default


@dataclass(frozen=True)
class MenuOption:
    name: str  # an option named "place" is completed by `Responder.suggest_places`
    description: Translations
    required: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class MenuEntry:
    name: str
    local_name: Translations  # for platforms that translate a command's name
    description: Translations
    options: tuple[MenuOption, ...] = ()
    personal: bool = False  # in a group, show the answer to the sender alone where the platform can


@dataclass(frozen=True)
class Suggestion:
    label: str
    value: str


Preview = Callable[[str], None]  # receives all of the model's checked Markdown so far; must not block
Trace = Callable[[str, str], None]  # receives a step's name, and what it did


class Responder(Protocol):
    """The assistant, as the delivery side sees it."""

    def menu(self) -> Sequence[MenuEntry]: ...

    def needs_admin(self, incoming: Incoming) -> bool:
        """Whether the answer depends on `sender.is_admin`, which can cost a request to learn."""

    async def handle(
        self, incoming: Incoming, preview: Preview | None = None, trace: Trace | None = None
    ) -> Reply:
        """Run one turn. It raises only when trying again later may help, as after a storage error."""

    def notice(self, notice: Notice, incoming: Incoming) -> Reply: ...

    def suggest_places(self, incoming: Incoming) -> Sequence[Suggestion]:
        """At most 25 completions of `incoming.text`, offline."""

    async def share(self, incoming: Incoming) -> Reply:
        """Cards for `incoming.text` to post elsewhere: no model, no history, no buttons."""

    async def move_chat(self, old: Chat, new: Chat) -> None:
        """Carry history, defaults and subscriptions to a chat's new id. Safe to repeat."""

    def end_subscriptions(self, chat: Chat, sender: Sender | None = None) -> None:
        """End those of a chat that is closed to the bot, or only those that `sender` made there."""
