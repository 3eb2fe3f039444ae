"""A reply, with what the chat's history keeps so that the next message or press can build on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from agent.chat import Reply
from agent.domain.question import Question


@dataclass(frozen=True)
class CommandCall:
    """A command to run. A stored format: add fields with defaults, and rename none."""

    name: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)  # its typed arguments, as JSON
    text: str = ""  # arguments that are still to be read; `values` override them
    proposed: bool = False  # it came from plain words or an edit, so a change has to be confirmed first
    also: tuple["CommandCall", ...] = ()  # more that are proposed, confirmed and run with it

    @property
    def each(self) -> tuple["CommandCall", ...]:
        """It and those that go with it, each by itself."""
        return replace(self, also=()), *self.also

    def at(self, place: str | None) -> Self:
        also = tuple(
            one.at(place) if one.values.get("place") == self.values.get("place") else one for one in self.also
        )
        return replace(self, values={**self.values, "place": place}, also=also)


def together(calls: Iterable[CommandCall]) -> CommandCall:
    first, *rest = (one for call in calls for one in call.each)
    return replace(first, also=tuple(rest))


class Role(StrEnum):
    """Which typed answer presses a button."""

    NONE = "none"
    CHOICE = "choice"  # its number or its name
    YES = "yes"
    NO = "no"
    OTHER = "other"  # "no, the other one"


@dataclass(frozen=True)
class Offer:
    """A button: questions or a command kept for later. With neither, pressing it declines."""

    label: str
    questions: tuple[Question, ...] = ()
    call: CommandCall | None = None
    role: Role = Role.NONE
    personal: bool = False  # only the person whom the reply answered may press it
    lapses: bool = True  # false for a yes whose questions know how long they hold


Offers = tuple[tuple[Offer, ...], ...]  # rows


def confirmed_by(offers: Offers) -> CommandCall | None:
    """What a yes would run, if they are those of a proposal."""
    return next((offer.call for row in offers for offer in row if offer.role is Role.YES), None)


@dataclass(frozen=True)
class Response:
    reply: Reply
    offers: Offers = ()
    context: Question | None = None  # what a follow-up builds on
    about: tuple[str, ...] = ()  # the references of the places that were answered for
    awaiting_place: bool = False
    unknown_name: str | None = None  # the person's own name that the awaited place is for
    unfinished: CommandCall | None = None  # a command that lacks only its place
    aside: bool = False  # about the bot itself, so the model has no use for it
    clears: bool = False  # start the chat's history afresh


def aside(note: str, offers: Offers = (), outcome: str = "ok") -> Response:
    return Response(Reply(note=note, outcome=outcome), offers, aside=True)


def refusal(note: str) -> Response:
    return aside(note, outcome="refused")
