"""/language: the language of replies."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel

from agent.commands.arguments import keyword
from agent.commands.command import Command, Invocation, in_rows
from agent.commands.scope import Scope, Whose
from agent.domain.response import Offer, Response, aside
from agent.languages import languages
from agent.languages.locale import translatable

_AUTO = "auto"
_DESCRIPTION = translatable("The language of replies")
_BUTTONS_IN_A_ROW = 3


class LanguageArguments(BaseModel):
    language: Annotated[str | None, keyword(_DESCRIPTION, (*languages(), _AUTO))] = None
    whose: Whose = "me"


async def _run(invocation: Invocation, arguments: LanguageArguments) -> Response:
    scope, locale = Scope(invocation, arguments.whose), invocation.locale
    names = {code: language.name for code, language in languages().items()}
    names[_AUTO] = locale.say("Follow each message")
    if chosen := arguments.language:
        if invocation.call.proposed:
            return invocation.proposal(locale.say("Language: {language}", language=names[chosen]))
        code = None if chosen == _AUTO else chosen
        scope.save(replace(scope.choices, language=code))
        return scope.saved(replace(locale, language=code or locale.language), names[chosen])
    offers = tuple(Offer(name, call=scope.call(language=code)) for code, name in names.items())
    note = locale.say(
        "Language: {language}. Choose another, or send /language with one of these: {codes}.",
        language=names[scope.choices.language or _AUTO],
        codes=locale.listing(names),
    )
    return aside(note, in_rows(offers, _BUTTONS_IN_A_ROW))


COMMAND = Command(
    translatable("/language"),
    "",
    _DESCRIPTION,
    LanguageArguments,
    _run,
    personal=True,
    admin_matters=True,
)
