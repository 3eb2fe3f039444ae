"""/places: a person's own names for places, such as Mum or the cabin."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel

from agent.asker import name_key
from agent.commands.arguments import Option, Order, Refused, Words
from agent.commands.command import Command, Invocation
from agent.commands.scope import Scope, Whose
from agent.domain.errors import PlaceNeeded, PrivatePlace
from agent.domain.place import HIDDEN_HOME
from agent.domain.question import Intent, Question
from agent.domain.response import Offer, Response, aside, refusal
from agent.languages.locale import translatable
from agent.reading.keywords import meaning_of
from agent.replies.problems import quoted
from agent.store.preferences import NamedPlace

MOST_NAMES = 20
LONGEST_NAME = 30

_NAME = re.compile(r"^([^=:]*)[=:]")


def _take_added(words: Words) -> str | None:
    """The name in "add Mum = Leeds". Without the sign, it is the first word."""
    is_said = words.keyword("add")
    if found := words.match(_NAME) or (words.match(re.compile(r"^(\S+)")) if is_said else None):
        return found[1].strip()
    return "" if is_said else None


class PlacesArguments(BaseModel):
    whose: Whose = "me"
    add: Annotated[
        str | None, Option(translatable("A name to save, such as Mum"), _take_added, Order.TIME, is_text=True)
    ] = None
    place: Annotated[str | None, Option(translatable("Where that is"), Words.rest, Order.REST)] = None
    remove: Annotated[
        str | None, Option(translatable("A name to remove"), Words.to_remove, Order.NUMBER, is_text=True)
    ] = None
    share: Annotated[
        bool, Option("", lambda words: bool(meaning_of(words.text, ("share",)) and words.rest()))
    ] = False


async def _run(invocation: Invocation, arguments: PlacesArguments) -> Response:
    if arguments.add is not None:
        return await _add(invocation, Scope(invocation, arguments.whose), arguments.add, arguments.place)
    if arguments.remove is not None:
        return _remove(invocation, Scope(invocation, arguments.whose), arguments.remove)
    if arguments.place:
        raise Refused
    if arguments.share and not invocation.call.proposed:
        scope, group = Scope(invocation, "me"), invocation.asker.incoming.chat.group_key
        shared = (replace(one, shown_in=tuple({*one.shown_in, group})) for one in scope.choices.named)
        scope.save(replace(scope.choices, named=tuple(shared)))
        return aside(invocation.locale.say("From now on I may say here where your named places are."))
    return _list(invocation)


async def _add(invocation: Invocation, scope: Scope, typed: str, where: str | None) -> Response:
    locale, chat = invocation.locale, invocation.asker.incoming.chat
    name = invocation.services.reader.bare_name(typed)
    if not any(map(str.isalpha, name)) or meaning_of(name, ("everyone",)):
        raise Refused
    if len(name) > LONGEST_NAME:
        return refusal(locale.say("A name can have {limit} characters at most.", limit=LONGEST_NAME))
    others = [one for one in scope.choices.named if name_key(one.name) != name_key(name)]
    if len(others) >= MOST_NAMES:
        return refusal(
            locale.say("There is room for {limit} names. Remove one first: /places", limit=MOST_NAMES)
        )
    if not where:
        raise PlaceNeeded
    asker, places = invocation.asker, invocation.services.places
    is_home = invocation.services.reader.is_here(where)
    place = await (asker.locate(None, places) if is_home else asker.look_up(where, places))
    if place.reference == HIDDEN_HOME:
        raise PrivatePlace
    line = f"{name} = {locale.place(place)}"
    if invocation.call.proposed:
        return invocation.proposal(line, locale.say("Shall I remember this?"), place=place.reference)
    added = NamedPlace(name, place, (chat.group_key,) if chat.is_group else ())
    scope.save(replace(scope.choices, named=(*others, added)))
    saved = scope.saved(locale, line)
    hint = locale.say(
        "Now you can ask for the weather or the time at “{name}”, or send /weather everyone.", name=name
    )
    return invocation.with_namesakes(aside(f"{saved.reply.note}\n{hint}"))


def _remove(invocation: Invocation, scope: Scope, typed: str) -> Response:
    locale, key = invocation.locale, name_key(invocation.services.reader.bare_name(typed))
    kept = tuple(one for one in scope.choices.named if name_key(one.name) != key)
    if kept == scope.choices.named:
        return refusal(
            locale.say("There is no place called “{name}” in that list. See /places.", name=quoted(typed))
        )
    if invocation.call.proposed:
        return invocation.proposal("", locale.say("Remove “{name}”?", name=typed))
    scope.save(replace(scope.choices, named=kept))
    return aside(locale.say("Removed: {name}", name=typed))


def _list(invocation: Invocation) -> Response:
    locale, named = invocation.locale, invocation.asker.named
    how = locale.say("Add one with /places add Mum = Leeds, and remove it with /places remove Mum.")
    if not named:
        return aside("\n".join((locale.say("No named places yet."), how)))
    private = locale.say("private here")
    lines = [
        f"{one.name} = {private if one.place.reference == HIDDEN_HOME else locale.place(one.place)}"
        for one in named
    ]
    if any(one.place.reference == HIDDEN_HOME for one in named):
        lines.append(locale.say("To let me name them in this group: /places share"))
    everyone = Offer(locale.say("Everyone's weather"), (Question(Intent.EVERYONE),), personal=True)
    return aside("\n".join((*lines, how)), ((everyone,),))


COMMAND = Command(
    translatable("/places"),
    "",
    translatable("Name places, such as Mum's"),
    PlacesArguments,
    _run,
    translatable("Add one with /places add Mum = Leeds, and remove it with /places remove Mum."),
    personal=True,
    samples=translatable("/places add Mum = Leeds\n/places remove Mum"),
    admin_matters=True,
)
