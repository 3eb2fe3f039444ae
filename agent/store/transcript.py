"""A chat's recent turns, in the form that its checkpoint keeps them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import TypedDict

from pydantic import TypeAdapter

from agent.chat import Button, Route
from agent.domain.place import HIDDEN_HOME
from agent.domain.question import Question
from agent.domain.response import CommandCall, Offer, Offers

# Keeps a chat under 200 kB on disk even when every message is as long as allowed.
MAX_BYTES = 150_000

# After this long, a whole question is about the person's home again, and a confirmation has lapsed.
CONVERSATION_PAUSE = timedelta(hours=1)

FORMAT = 2  # kept in each turn

EVERYONE = ""  # the person of a scheduled message


class StoredTurn(TypedDict):
    """A `Turn` as JSON, beside what it is looked up by. Every turn loads and saves all of a chat's."""

    format: int
    id: str
    person: str
    has_context: bool
    json: bytes


@dataclass(frozen=True)
class Turn:
    """A stored format: add fields with defaults, and rename none here or in the values that it holds."""

    id: str
    at: datetime
    person: str
    language: str
    question: str
    answer: str  # what the person was really sent
    speaker: str = ""
    route: Route = Route.DIRECT
    aside: bool = False
    context: Question | None = None
    awaiting_place: bool = False
    offers: Offers = ()
    unfinished: CommandCall | None = None
    about: tuple[str, ...] = ()
    unknown_name: str | None = None

    def has_lapsed(self, now: datetime) -> bool:
        return now - self.at > CONVERSATION_PAUSE

    @property
    def buttons(self) -> tuple[tuple[Button, ...], ...]:
        """Button data only points into the transcript, so a forged or outdated one leads nowhere."""
        tag = _tag(self.id)
        return tuple(
            tuple(Button(offer.label, f"{tag}.{row}.{column}") for column, offer in enumerate(offers))
            for row, offers in enumerate(self.offers)
        )


_TURN = TypeAdapter(Turn)


def _stored(turn: Turn) -> StoredTurn:
    return StoredTurn(
        format=FORMAT,
        id=turn.id,
        person=turn.person,
        has_context=turn.context is not None,
        json=_TURN.dump_json(turn, exclude_defaults=True),
    )


def _tag(turn_id: str) -> str:
    return hashlib.blake2s(turn_id.encode(), digest_size=8).hexdigest()


class Transcript:
    """A turn is parsed when it is first asked for, so a full history costs a direct answer little."""

    def __init__(self, stored: Sequence[StoredTurn] = (), replied_to: Turn | None = None) -> None:
        self._stored = stored
        self._replied_to = replied_to
        self._turns: dict[str, Turn] = {}

    def __iter__(self) -> Iterator[Turn]:
        return map(self._parsed, self._stored)

    def find(self, turn_id: str) -> Turn | None:
        return self._first(turn for turn in self._stored if turn["id"] == turn_id)

    def replying_to(self, turn_id: str, person: str, now: datetime) -> "Transcript":
        """As seen by a reply to that turn, which then counts as the last one, however old it is."""
        if (turn := self.find(turn_id)) is None:
            return self
        if turn.context and turn.person not in (person, EVERYONE):
            # "Here" and "Mum" were someone else's. What stayed private with them is not passed on.
            places = () if HIDDEN_HOME in turn.about else turn.about
            turn = replace(turn, context=turn.context.at(*places) if turn.about else None)
        return Transcript(self._stored, replace(turn, at=now) if turn.context else turn)

    def withholds_place_from(self, person: str) -> bool:
        """Whether they reply to a card about someone else's private place."""
        turn = self._replied_to
        return turn is not None and turn.person not in (person, EVERYONE) and HIDDEN_HOME in turn.about

    def last_of(self, person: str) -> Turn | None:
        if self._replied_to and self._replied_to.person == person:
            return self._replied_to
        return self._first(turn for turn in reversed(self._stored) if turn["person"] == person)

    def last_question_of(self, person: str) -> Turn | None:
        """What was posted to the whole chat, such as a briefing, is anyone's to follow up."""
        if self._replied_to and self._replied_to.context:
            return self._replied_to
        return self._first(
            turn
            for turn in reversed(self._stored)
            if turn["has_context"] and turn["person"] in (person, EVERYONE)
        )

    def recent_of(self, person: str, now: datetime, count: int, *, with_context: bool = False) -> list[Turn]:
        """Their last turns that have not lapsed, oldest first."""
        theirs = (
            self._parsed(turn)
            for turn in reversed(self._stored)
            if turn["person"] == person and (turn["has_context"] or not with_context)
        )
        return list(takewhile(lambda turn: not turn.has_lapsed(now), islice(theirs, count)))[::-1]

    def pressed(self, data: str) -> tuple[Turn, Offer] | None:
        turn = self._first(turn for turn in self._stored if data.startswith(_tag(turn["id"])))
        if turn is None:
            return None
        for buttons, offers in zip(turn.buttons, turn.offers, strict=True):
            for button, offer in zip(buttons, offers, strict=True):
                if button.data == data:
                    return turn, offer
        return None

    def settled(self, turn_id: str) -> "Transcript":
        """With that turn's buttons withdrawn."""
        return Transcript(
            [
                _stored(replace(self._parsed(turn), offers=())) if turn["id"] == turn_id else turn
                for turn in self._stored
            ]
        )

    def stored_with(self, turn: Turn, limit: int) -> list[StoredTurn]:
        turns = [*self._stored, _stored(turn)][-limit:]
        while len(turns) > 1 and sum(len(kept["json"]) for kept in turns) > MAX_BYTES:
            del turns[0]
        return turns

    def _first(self, turns: Iterator[StoredTurn]) -> Turn | None:
        return next(map(self._parsed, turns), None)

    def _parsed(self, turn: StoredTurn) -> Turn:
        if turn["id"] not in self._turns:
            self._turns[turn["id"]] = _TURN.validate_json(turn["json"])
        return self._turns[turn["id"]]
