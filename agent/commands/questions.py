"""/weather, /forecast, /air, /time and /ask, which only ask something."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel

from agent.commands.arguments import PLACE, Option, Order, Words
from agent.commands.command import Command, Invocation, Outcome
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.response import Response, refusal
from agent.languages.locale import translatable
from agent.reading.keywords import find_keyword


class PlaceArguments(BaseModel):
    text: Annotated[str, Option("", Words.rest, Order.REST)] = ""  # places, times and what to tell
    place: Annotated[str, replace(PLACE, order=Order.NEVER)] = ""
    when: str = ""


class PlaceAndTimeArguments(PlaceArguments):
    when: Annotated[
        str, Option(translatable("Such as tonight, Saturday or 3pm"), Words.rest, Order.NEVER)
    ] = ""


class AskArguments(BaseModel):
    text: Annotated[str, Option(translatable("Your question"), Words.rest, Order.REST, required=True)] = ""


def asking(
    intent: Intent, focus: Focus | None = None
) -> Callable[[Invocation, PlaceArguments], Awaitable[Outcome]]:
    async def ask(invocation: Invocation, arguments: PlaceArguments) -> Outcome:
        reader, asker = invocation.services.reader, invocation.asker
        said = arguments.text or arguments.place
        if asker.place_called(said):
            question = reader.question(intent, "", arguments.when).at(said)
        elif (rest := _after_everyone(said)) is not None and not reader.read_arguments(rest).places:
            question = reader.question(intent, "", f"{rest} {arguments.when}".strip())
            # Everyone's card has the weather and the time. The air and the warnings need a card a place.
            if not (asker.places and (focus is Focus.AIR or intent is Intent.WARNINGS)):
                return (Question(Intent.EVERYONE, question.targets),)
            places = (None, *asker.names) if asker.home else asker.names
            question = replace(question, targets=tuple(Target(place, question.when) for place in places))
        elif arguments.text:
            question = reader.question(intent, arguments.text, "")
        else:
            question = reader.question_at(intent, arguments.place, arguments.when)
        return (replace(question, focus=focus or question.focus),)

    return ask


def _after_everyone(text: str) -> str | None:
    found = find_keyword(text, ("everyone",))
    return text[found.end :] if found and found.start == 0 else None


async def _ask_nothing(invocation: Invocation, arguments: AskArguments) -> Response:
    """/ask with words is free text, and never comes here."""
    return refusal(invocation.locale.say("Add your question, as in: /ask do I need a coat tonight?"))


COMMANDS: tuple[Command[Any], ...] = (
    Command(
        translatable("/weather"),
        translatable("[place] [when]"),
        translatable("Weather now, or on a day"),
        PlaceAndTimeArguments,
        asking(Intent.WEATHER),
    ),
    Command(
        translatable("/forecast"),
        translatable("[place]"),
        translatable("Seven days, with a chart"),
        PlaceArguments,
        asking(Intent.WEATHER, Focus.OUTLOOK),
    ),
    Command(
        translatable("/air"),
        translatable("[place]"),
        translatable("Air quality and pollen"),
        PlaceAndTimeArguments,
        asking(Intent.WEATHER, Focus.AIR),
    ),
    Command(
        translatable("/time"),
        translatable("[place]"),
        translatable("Time and date"),
        PlaceAndTimeArguments,
        asking(Intent.TIME),
    ),
    Command(
        translatable("/ask"),
        translatable("question"),
        translatable("Ask in your own words"),
        AskArguments,
        _ask_nothing,
    ),
)
