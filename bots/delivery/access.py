"""Who may use the bot, and how fast."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from datetime import datetime

from cachetools import TTLCache

from agent.chat import Incoming, Kind, Notice
from agent.domain.invitations import without_code
from agent.store.admissions import EVERYONE, Admissions
from bots.delivery.adapter import ChatEvent

MAX_BACKLOG = 50  # unanswered messages in one conversation
STRANGERS_A_MINUTE = 30  # who are told how to get in
REPEATED_REFUSALS = 3  # a minute, where silence would show as an error or follow a second typing error
CODES_A_MINUTE = 5  # that one person may try
SHARES_FOR_A_MESSAGE = 3  # an inline query is sent again at each pause in typing

MINUTE = 60
PEOPLE_TRACKED = 2048


class _MinuteCounter:
    """Counts messages by id, so that one which is offered again is not counted again."""

    def __init__(self, limit: int, clock: Callable[[], datetime]) -> None:
        self._limit = limit
        self._clock = clock
        self._recent: TTLCache[Hashable, dict[str, float]] = TTLCache(
            PEOPLE_TRACKED, MINUTE, timer=lambda: clock().timestamp()
        )

    def admits(self, key: Hashable, event: ChatEvent) -> bool:
        moment = (event.written or self._clock()).timestamp()
        recent = self._recent.get(key, {})
        if event.incoming.id in recent:
            return True
        if len(recent) >= self._limit:
            recent = {known: at for known, at in recent.items() if abs(moment - at) < MINUTE}
        if len(recent) >= self._limit:
            return False
        recent[event.incoming.id] = moment
        self._recent[key] = recent
        return True


class Access:
    """`allow` holds `platform:ID` of people, chats and servers, or `*`. `admissions` adds to them."""

    def __init__(
        self,
        allow: frozenset[str],
        user_rate: int,
        clock: Callable[[], datetime],
        admissions: Admissions | None = None,
    ) -> None:
        self._allow = allow
        self._admissions = admissions
        self._codes = _MinuteCounter(CODES_A_MINUTE, clock)
        self._messages = _MinuteCounter(user_rate, clock)
        self._shares = _MinuteCounter(user_rate * SHARES_FOR_A_MESSAGE, clock)
        self._refusals = _MinuteCounter(1, clock)
        self._repeated_refusals = _MinuteCounter(REPEATED_REFUSALS, clock)
        self._strangers = _MinuteCounter(STRANGERS_A_MINUTE, clock)

    def allows(self, incoming: Incoming) -> bool:
        chat = incoming.chat
        keys = (incoming.person, chat.key, chat.group_key)
        return not self._allow.isdisjoint((EVERYONE, *keys)) or bool(
            self._admissions and self._admissions.admits(*keys)
        )

    def redeem(self, event: ChatEvent) -> ChatEvent:
        """Spend the invitation's code in the event, if any, and give the event without it. Safe to repeat."""
        event = replace(event, incoming=without_code(event.incoming))
        if event.incoming.code_hash and self._admissions and self._may_try_code(event):
            self._admissions.redeem(event.incoming)
        return event

    def follow(self, old_key: str, new_key: str) -> bool:
        """Admit a chat under its new id if it was by its old one, and say whether `allow` did that."""
        if self._admissions:
            self._admissions.move(old_key, new_key)
        if old_key in self._allow:
            self._allow |= {new_key}
        return old_key in self._allow

    def refusal(self, event: ChatEvent, backlog: int) -> Notice | None:
        """Why the event gets no turn, given how many wait before it."""
        incoming = event.incoming
        if incoming.code_hash and not self._may_try_code(event):
            return Notice.TOO_FAST
        if not self.allows(incoming):
            return Notice.BAD_CODE if incoming.code_hash else Notice.STRANGER
        if not self._messages.admits(incoming.person, event):
            return Notice.TOO_FAST
        if incoming.is_too_long:
            return Notice.TOO_LONG
        return Notice.BACKLOG if backlog >= MAX_BACKLOG else None

    def share_refusal(self, incoming: Incoming) -> Notice | None:
        if not self.allows(incoming):
            return Notice.STRANGER
        return None if self._shares.admits(incoming.person, ChatEvent(incoming)) else Notice.TOO_FAST

    def should_tell(self, refusal: Notice, event: ChatEvent) -> bool:
        """Whether to send the refusal.

        A person hears each kind once a minute in a chat, so a flood draws none.
        """
        if refusal is Notice.TOO_LONG:  # the rate already bounds long messages
            return True
        incoming = event.incoming
        now = ChatEvent(incoming)  # what counts here is when we speak, not when they wrote
        if incoming.chat.is_broadcast and incoming.kind is Kind.BUTTON:
            return False  # any subscriber can press, and all would read the refusal
        is_repeated = event.must_answer or refusal is Notice.BAD_CODE
        refusals = self._repeated_refusals if is_repeated else self._refusals
        if not refusals.admits((incoming.person, incoming.chat.id, refusal), now):
            return False
        is_stranger = refusal is Notice.STRANGER or not self.allows(incoming)
        return not is_stranger or self._strangers.admits(incoming.chat.platform, now)

    def _may_try_code(self, event: ChatEvent) -> bool:
        return self._codes.admits(event.incoming.person, event)
