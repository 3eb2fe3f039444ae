"""The list of commands, their menu, and the running of one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import ValidationError

from agent.asker import Asker
from agent.chat import MenuEntry, MenuOption
from agent.commands import (
    alert,
    allow,
    clear,
    daily,
    forget,
    home,
    invite,
    join,
    language,
    places,
    questions,
    start,
    status,
    subscriptions,
    units,
    warnings,
    watch,
)
from agent.commands.arguments import Refused, options_of, read_values
from agent.commands.command import Command, Invocation, Outcome, Services, as_one
from agent.commands.help import help_command
from agent.domain.errors import AmbiguousPlace, PlaceNeeded, Unanswerable, UnknownPlace, UnreadablePeriod
from agent.domain.folding import fold
from agent.domain.place import Place
from agent.domain.response import CommandCall, Offer, Response, aside, confirmed_by, refusal, together
from agent.languages.locale import Locale, in_each_language
from agent.replies.problems import explain, quoted

_LISTED: tuple[Command[Any], ...] = (
    *questions.COMMANDS,
    warnings.COMMAND,
    *(
        file.COMMAND
        for file in (home, places, units, language, daily, alert, watch, subscriptions, clear, forget)
    ),
)
_ADMITTING = (invite.COMMAND, join.COMMAND, allow.COMMAND, status.COMMAND)
_COMMANDS = (start.COMMAND, *_LISTED, help_command(_LISTED, _ADMITTING), *_ADMITTING)


def _menu_messages(command: Command[Any]) -> tuple[str, ...]:
    options = options_of(command.arguments).values()
    return command.name, command.description, *(one.description for one in options)


@cache
def menu() -> tuple[MenuEntry, ...]:
    said = in_each_language(message for command in _COMMANDS for message in _menu_messages(command))
    return tuple(
        MenuEntry(
            command.name[1:],
            {code: name[1:] for code, name in said[command.name].items()},
            said[command.description],
            tuple(
                MenuOption(one.name or field, said[one.description], one.required, one.choices)
                for field, one in options_of(command.arguments).items()
                if one.description
            ),
            command.personal,
        )
        for command in _COMMANDS
    )


@cache
def _by_name() -> dict[str, Command[Any]]:
    listed = zip(_COMMANDS, menu(), strict=True)
    return {fold(name): command for command, entry in listed for name in entry.local_name.values()}


def needs_admin(name: str) -> bool:
    command = _by_name().get(fold(name))
    return command is not None and command.admin_matters


class Commands:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def run(self, call: CommandCall, asker: Asker, named: Mapping[str, str] | None = None) -> Outcome:
        if not call.also:
            return await self._run(call, asker, named)
        calls, responses = call.each, []
        for one in calls:
            response = await self._run(replace(one, proposed=call.proposed), asker)
            if not isinstance(response, Response) or (call.proposed and not confirmed_by(response.offers)):
                again = together((one, *(other for other in calls if other is not one)))
                return _still_for_all(response, replace(again, proposed=call.proposed))
            responses.append(response)
        return as_one(responses)

    async def _run(self, call: CommandCall, asker: Asker, named: Mapping[str, str] | None = None) -> Outcome:
        locale, command = asker.locale, _by_name().get(fold(call.name))
        if command is None:
            return refusal(
                locale.say("There is no /{name} command. /help lists them.", name=quoted(call.name))
            )
        if asker.incoming.forwarded:
            return not_your_own(asker)
        call = replace(call, proposed=call.proposed or asker.incoming.heard)
        if command.owners_only and not asker.is_owner:
            return refusal(locale.say("Only this bot's owner can do that. Its host sets QINGYU_OWNER."))
        if asker.incoming.person in self._services.admissions.owners:
            self._services.outages.note_language(asker.incoming.person, locale.language)
        try:
            values = read_values(command.arguments, call.text, named or {}, asker, self._services)
            arguments = command.arguments.model_validate(values | {**call.values})
        except (Refused, UnreadablePeriod, ValidationError) as error:
            if command.example:
                return _refusal(getattr(error, "message", ""), command, call, locale)
            arguments = command.arguments()
        call = replace(call, values=arguments.model_dump(mode="json", exclude_defaults=True), text="")
        try:
            return await command.run(Invocation(call, asker, self._services), arguments)
        except Refused as error:
            return _refusal(error.message, command, call, locale)
        except Unanswerable as problem:
            return _explain(problem, call, locale)


def not_your_own(asker: Asker) -> Response:
    return refusal(
        asker.locale.say("That was forwarded, so I changed nothing. If you want it, send it yourself.")
    )


def _refusal(message: str, command: Command[Any], call: CommandCall, locale: Locale) -> Response:
    if message or not call.proposed:
        return refusal(locale.say(message or command.example))
    unfit = locale.say("I can't set that up as you put it, so nothing has changed.")
    return refusal(f"{unfit}\n{locale.say(command.example)}")


def _still_for_all(outcome: Outcome, again: CommandCall) -> Outcome:
    """Where one of several commands lacks its place, the answer to that takes up all of them again."""
    if not (isinstance(outcome, Response) and outcome.unfinished):
        return outcome
    offers = tuple(
        tuple(replace(one, call=one.call and again.at(one.call.values["place"])) for one in row)
        for row in outcome.offers
    )
    return replace(outcome, offers=offers, unfinished=again)


def _explain(problem: Unanswerable, call: CommandCall, locale: Locale) -> Response:
    """Where the place was the trouble, the next message may supply it."""

    def retry(typed: str, place: Place) -> Offer:
        return Offer("", call=call.at(place.reference), personal=True)

    note, offers = explain(problem, locale, retry)
    if type(problem) is PlaceNeeded and not call.proposed:
        note = locale.say("I need a place for that. Send me its name, or set /home first.")
    lacks_place = isinstance(problem, PlaceNeeded | UnknownPlace | AmbiguousPlace)
    return replace(aside(note, offers, problem.outcome), unfinished=call if lacks_place else None)
