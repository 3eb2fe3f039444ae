"""/home: the place that is used when none is named."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel

from agent.asker import Asker
from agent.chat import Card
from agent.commands.arguments import Option, Order, Words
from agent.commands.command import Command, Invocation
from agent.commands.scope import Scope, Whose
from agent.domain.errors import PrivatePlace
from agent.domain.place import HIDDEN_HOME
from agent.domain.question import Intent, Question
from agent.domain.response import Response, aside
from agent.languages.locale import translatable
from agent.reading.keywords import meaning_of
from agent.replies.problems import word_privacy


def _take_place(words: Words) -> str:
    """Take the place. A time in it is part of the name, as in Friday Harbor."""
    question, text = words.question, words.rest()
    is_plain = len(question.places) == 1 and not question.when and not meaning_of(text, _ACTIONS)
    return question.places[0] if is_plain else text


_ACTIONS = ("remove", "share")


class HomeArguments(BaseModel):
    place: Annotated[
        str | None, Option(translatable("A town or city, or “off”"), _take_place, Order.REST)
    ] = None
    whose: Whose = "me"


async def _run(invocation: Invocation, arguments: HomeArguments) -> Response:
    scope, locale = Scope(invocation, arguments.whose), invocation.locale
    action = meaning_of(arguments.place or "", _ACTIONS)
    if action and invocation.call.proposed:
        is_removal = action == "remove"
        return invocation.proposal(
            "", locale.say("Remove the home?") if is_removal else locale.say("Name your home here?")
        )
    if action == "remove":
        scope.save(replace(scope.choices, home=None))
        return aside(locale.say("The home is removed."))
    if action == "share" or not arguments.place:
        return _show(invocation, scope, share=action == "share")
    place = await invocation.asker.locate(arguments.place, invocation.services.places)
    incoming, named = invocation.asker.incoming, locale.place(place)
    if place.reference == HIDDEN_HOME:
        raise PrivatePlace(arguments.place)
    if invocation.call.proposed:
        return invocation.proposal(locale.say("Home: {place}", place=named), place=place.reference)
    is_first = scope.choices.home is None
    scope.save(replace(scope.choices, home=place))
    _let_group_see(invocation, scope)
    if scope.is_group:
        response = scope.saved(locale, named)
    elif incoming.chat.is_group and incoming.sender.name:
        response = aside(locale.say("{name}'s home is now {place}.", name=incoming.sender.name, place=named))
    else:
        response = aside(
            locale.say("Your home is now {place}. I'll use it when you name no place.", place=named)
        )
    if is_first and not incoming.chat.is_group:
        response = await _with_forecast(response, replace(invocation.asker, home=place), invocation)
    # The next question is about the new home, not about the last place that was asked for.
    return invocation.with_namesakes(replace(response, context=Question(Intent.WEATHER)))


async def _with_forecast(saved: Response, asker: Asker, invocation: Invocation) -> Response:
    """The confirmation with the home's forecast, if there is one, to show what a home is for."""
    toolbox = invocation.services.toolbox
    shown = await toolbox.show(await toolbox.run([Question(Intent.WEATHER)], asker), asker)
    if not shown.reply.cards:
        return saved
    return replace(shown, reply=replace(shown.reply, cards=(Card(saved.reply.note), *shown.reply.cards)))


def _show(invocation: Invocation, scope: Scope, share: bool) -> Response:
    locale, place = invocation.locale, scope.choices.home
    if place is None:
        note = locale.say("No home is saved yet. Send me a town, or set one like this: /home Toronto")
        return replace(aside(note), unfinished=scope.call())
    if share:
        _let_group_see(invocation, scope)
    elif invocation.asker.hides_home and not scope.is_group:
        return aside(word_privacy(None, locale))
    return aside(
        locale.say(
            "Home: {place}. Change it with /home and a place, or /home off.", place=locale.place(place)
        )
    )


def _let_group_see(invocation: Invocation, scope: Scope) -> None:
    chat = invocation.asker.incoming.chat
    if chat.is_group and not scope.is_group:
        invocation.services.preferences.show_home(scope.owner, chat)


COMMAND = Command(
    translatable("/home"),
    translatable("place"),
    translatable("Set your usual place"),
    HomeArguments,
    _run,
    samples=translatable("/home Toronto\n/home off"),
    admin_matters=True,
)
