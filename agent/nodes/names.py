"""What a name may have meant: a namesake, or a place that the person has yet to tell us of."""

from collections.abc import Sequence
from datetime import datetime

from agent.asker import Asker
from agent.domain.place import HIDDEN_HOME
from agent.domain.question import OWN_CLOCK, Intent, Question
from agent.domain.response import CommandCall, Offer, Offers, Role
from agent.nodes.remarks import TOOK_AS
from agent.reading.reader import Reader
from agent.sources.places.resolver import Surroundings
from agent.store.transcript import Turn
from agent.tools.toolbox import Result


def where_that_is(text: str, last: Turn, reader: Reader) -> Offer | None:
    """The last question again, if it waited for a name's place and the text is one."""
    question = last.context
    if not (last.awaiting_place and last.unknown_name and question and (place := reader.place_alone(text))):
        return None
    return Offer(text, (question.meaning(last.unknown_name, place),))


def offers_to_remember(results: Sequence[Result], asker: Asker) -> Offers:
    learnt = {
        name: result.place.reference
        for result in results
        if (name := result.target.name) and result.place and not asker.place_called(name)
    }
    return tuple(
        (
            Offer(
                asker.locale.say("Remember “{name}”", name=name),
                call=CommandCall("places", {"add": name, "place": reference}),
                personal=True,
            ),
        )
        for name, reference in learnt.items()
    )


def surroundings(
    questions: Sequence[Question], last: Turn | None, asker: Asker, now: datetime
) -> Surroundings:
    """The places of this message and the last answer. Private ones would be given away, so stay out."""
    if all(question.intent is Intent.TIME for question in questions):
        return Surroundings(is_about_clocks=True)
    named = [place for question in questions for place in question.places if not asker.place_called(place)]
    if last and last.context:
        is_carried_on = not set(named).isdisjoint(last.context.places)
        if is_carried_on or (last.language == asker.locale.language and not last.has_lapsed(now)):
            named += last.about
    return Surroundings(tuple(one for one in dict.fromkeys(named) if one not in (HIDDEN_HOME, OWN_CLOCK)))


def naming_guesses(note: str, results: Sequence[Result], asker: Asker) -> str:
    """The note, saying which namesakes were guessed at: in its own label of a guess, if it has one."""
    locale = asker.locale
    answered = {result.target.place for result in results if not result.problem}
    answered |= {result.question.origin for result in results if result.question and not result.problem}
    guesses = {
        typed: locale.choice(found.place)
        for typed, found in asker.resolutions.items()
        if found.is_doubtful and typed in answered
    }
    if not guesses:
        return note
    opening, closing = locale.say(TOOK_AS, reading="\0").split("\0")
    first, _, rest = note.partition("\n")
    if not first.startswith(opening):
        first, rest = "", note
    reading = first.removeprefix(opening).removesuffix(closing)
    parts = [full for typed, full in guesses.items() if typed not in reading]
    for typed, full in guesses.items():
        reading = reading.replace(typed, full, 1)
    said = locale.say(TOOK_AS, reading=locale.listing(filter(None, (reading, *parts))))
    return "\n".join(filter(None, (said, rest)))


def with_namesakes_settled(question: Question, asker: Asker) -> Question:
    """So that "there" stays the town that was guessed, or that the places around it picked."""
    for typed, found in asker.resolutions.items():
        if found.is_doubtful or (found.runner_up and found.is_among_others):
            question = question.meaning(typed, found.place.reference)
    return question


def offers_of_namesakes(results: Sequence[Result], asker: Asker) -> Offers:
    return tuple(
        (
            Offer(
                asker.locale.say("I meant {place}", place=asker.locale.choice(other)),
                (asked.meaning(typed, other.reference),),
                role=Role.OTHER,
            ),
        )
        for typed, other in asker.runners_up.items()
        if (asked := next((result.question for result in results if result.target.place == typed), None))
    )
