"""What a command is, and what it is given when it runs."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Generic, TypeVar

from pydantic import BaseModel

from agent.asker import Asker
from agent.chat import Reply
from agent.domain.period import Clock
from agent.domain.question import Question
from agent.domain.response import (
    CommandCall,
    Offer,
    Offers,
    Response,
    Role,
    aside,
    confirmed_by,
    refusal,
    together,
)
from agent.domain.status import Check
from agent.languages.locale import Locale
from agent.reading.reader import Reader
from agent.sources.places.gazetteer import Gazetteer
from agent.sources.places.resolver import Places
from agent.sources.warnings.service import Warnings
from agent.store.admissions import Admissions
from agent.store.outages import Outages
from agent.store.preferences import Preferences
from agent.store.subscriptions import Subscriptions
from agent.tools.toolbox import Toolbox

Arguments = TypeVar("Arguments", bound=BaseModel)
Outcome = Response | tuple[Question, ...]  # a finished response, or what to look up
InvitationLink = Callable[[str, bool], str | None]  # for a code, and whether it is a group's


class NoArguments(BaseModel):
    pass


@dataclass(frozen=True)
class Services:
    """What commands read and change."""

    reader: Reader
    gazetteer: Gazetteer
    places: Places
    clock: Clock
    preferences: Preferences
    subscriptions: Subscriptions
    warnings: Warnings
    toolbox: Toolbox
    admissions: Admissions
    outages: Outages
    # These two grow as the service is built.
    checks: list[Check]
    invitation_links: dict[str, InvitationLink] = field(default_factory=dict)  # by platform


@dataclass(frozen=True)
class Invocation:
    """One run of a command."""

    call: CommandCall
    asker: Asker
    services: Services

    @property
    def locale(self) -> Locale:
        return self.asker.locale

    def proposal(self, change: str, question: str = "", **settled: object) -> Response:
        """Ask to confirm a change that was not typed as a command, or may have been made already."""
        locale = self.locale
        confirmed = CommandCall(self.call.name, {**self.call.values, **settled})
        offers = yes_or_no(locale.say("Confirm"), confirmed, locale)
        lines = (
            question or locale.say("Shall I set this up?"),
            change,
            locale.say("Press Confirm, or answer yes."),
        )
        return self.with_namesakes(aside("\n".join(filter(None, lines)), offers))

    def with_namesakes(self, response: Response) -> Response:
        """Adds a button that runs the command again for a namesake that was nearly chosen."""
        labelled = (
            (self.locale.say("I meant {place}", place=self.locale.choice(other)), other)
            for other in self.asker.runners_up.values()
        )
        rows = (
            (Offer(label, call=self.call.at(other.reference), role=Role.OTHER, personal=True),)
            for label, other in labelled
        )
        return replace(response, offers=(*response.offers, *rows))


@dataclass(frozen=True)
class Command(Generic[Arguments]):
    name: str  # with its slash; the translation is another name for it
    usage: str  # its arguments, as /help shows them
    description: str
    arguments: type[Arguments]
    run: Callable[[Invocation, Arguments], Awaitable[Outcome]]
    example: str = ""  # the reply to arguments that make no sense; without one, it runs as if it had none
    samples: str = ""  # whole commands, one a line, for /help
    personal: bool = False  # in a group, only the sender sees the reply, where the platform can do that
    admin_matters: bool = False
    owners_only: bool = False


def yes_or_no(yes: str, call: CommandCall, locale: Locale) -> Offers:
    """A button that runs the call and one that cancels, for the person who asked."""
    confirm = Offer(yes, call=call, role=Role.YES, personal=True)
    return ((confirm, Offer(locale.say("Cancel"), role=Role.NO, personal=True)),)


def as_one(responses: Sequence[Response]) -> Response:
    """For commands that were wished for together. Lines that they share are said once."""
    first, notes = responses[0], [one.reply.note.splitlines() for one in responses]
    ending = list(takewhile(lambda line: all(line in own for own in notes), reversed(notes[0])))[::-1]
    lines = dict.fromkeys(line for own in notes for line in own if line not in ending)
    calls = [call for one in responses if (call := confirmed_by(one.offers))]
    offers = tuple(
        tuple(replace(offer, call=together(calls)) if offer.role is Role.YES else offer for offer in row)
        for row in first.offers[: bool(calls)]
    )
    return replace(first, reply=replace(first.reply, note="\n".join((*lines, *ending))), offers=offers)


def in_rows(offers: tuple[Offer, ...], width: int) -> Offers:
    return tuple(offers[start : start + width] for start in range(0, len(offers), width))


def unrecorded(note: str) -> Response:
    """A response that is stored nowhere, for codes and other people's names and ids."""
    return Response(Reply(note, unrecorded=True), aside=True)


def only_in_private(locale: Locale) -> Response:
    return refusal(locale.say("Send me that in a private message: others can read along here."))
