"""Typed answers to what the bot last asked: a number, a region, yes or no, a correction, a missing place."""

from agent.domain.folding import fold
from agent.domain.response import Offer, Role, confirmed_by
from agent.reading.reader import Reader
from agent.store.transcript import Turn


def choices_in(turn: Turn) -> list[Offer]:
    return [offer for row in turn.offers for offer in row if offer.role is Role.CHOICE]


def typed_press(text: str, last: Turn, reader: Reader) -> Offer | None:
    offers = [offer for row in last.offers for offer in row if offer.role is not Role.NONE]
    if not offers:
        return None
    choices = choices_in(last)
    if number := reader.ordinal(text):
        matches = choices[number - 1 : number]
    elif reader.is_yes(text):
        matches = [offer for offer in offers if offer.role is Role.YES] or choices
    elif reader.is_no(text):
        matches = [offer for offer in offers if offer.role is Role.NO]
    elif reader.is_the_other(text):
        matches = [offer for offer in offers if offer.role is Role.OTHER]
    else:
        typed = fold(text).strip(" .!\u3002")
        matches = [offer for offer in choices if typed in map(str.strip, fold(offer.label).split(","))]
    return matches[0] if len(matches) == 1 else None


def amendment(text: str, last: Turn, reader: Reader) -> Offer | None:
    """A correction of a proposal proposes it again."""
    proposed = confirmed_by(last.offers)
    call = proposed and reader.amended(text, proposed)
    return Offer(text, call=call) if call else None


def missing_place(text: str, last: Turn, reader: Reader) -> Offer | None:
    """A place's name, and nothing else, completes the command that asked for one."""
    if last.unfinished is None or not (place := reader.place_alone(text)):
        return None
    return Offer(text, call=last.unfinished.at(place))
