"""/forget: erase a person's data, after asking."""

from typing import Annotated

from pydantic import BaseModel

from agent.chat import Reply
from agent.commands.arguments import Option
from agent.commands.command import Command, Invocation, yes_or_no
from agent.domain.response import CommandCall, Response, aside
from agent.languages.locale import translatable
from agent.store.preferences import person_of


class ForgetArguments(BaseModel):
    confirm: Annotated[bool, Option("", lambda words: bool(words.keyword("confirm")))] = False


async def _run(invocation: Invocation, arguments: ForgetArguments) -> Response:
    asker, locale = invocation.asker, invocation.locale
    if not arguments.confirm or invocation.call.proposed:
        return _ask_first(invocation)
    invocation.services.preferences.erase(person_of(asker.incoming))
    invocation.services.admissions.erase_name(asker.incoming.person)
    invocation.services.subscriptions.erase_person(asker.incoming)
    if not asker.runs_chat:
        return aside(
            locale.say(
                "Your settings and subscriptions are erased. Erasing this group's history takes an admin."
            )
        )
    note = locale.say("Your settings, your subscriptions and this chat's history are erased.")
    return Response(Reply(note, erases=True), clears=True)


def _ask_first(invocation: Invocation) -> Response:
    locale = invocation.locale
    if invocation.asker.runs_chat:
        question = locale.say("Erase your settings, your subscriptions and this chat's history?")
    else:
        question = locale.say("Erase your settings and subscriptions? This group's history stays.")
    offers = yes_or_no(locale.say("Erase"), CommandCall("forget", {"confirm": True}), locale)
    warning = locale.say("This cannot be undone. Press Erase, or send /forget confirm.")
    return aside(f"{question}\n{warning}", offers)


COMMAND = Command(
    translatable("/forget"),
    "",
    translatable("Erase what I know about you"),
    ForgetArguments,
    _run,
    personal=True,
    admin_matters=True,
)
