"""/help: the commands, a line for each subject, or the arguments of one."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel

from agent.commands.arguments import Option, Order, Words, options_of
from agent.commands.command import Command, Invocation
from agent.domain.folding import fold
from agent.domain.response import Response, aside
from agent.languages.locale import Locale, translatable
from agent.replies.voice import VOICE_HELP
from agent.tools.mcp_tools import servers_open_to

# Short enough for a phone's screen. The platforms' menus describe each command by itself.
_OVERVIEW = (
    ("/weather /forecast /air", translatable("now, seven days, air")),
    ("/warnings", translatable("official warnings")),
    ("/time /ask", translatable("the time, any question")),
    ("/daily", translatable("a briefing every day")),
    ("/alert /watch", translatable("alerts, a day's changes")),
    ("/subscriptions", translatable("list or cancel those")),
    ("/home /places", translatable("your place, and others'")),
    ("/units /language", translatable("how I answer")),
    ("/clear /forget", translatable("start afresh, erase data")),
)
_FOR_OWNERS = (
    ("/invite /join /allow", translatable("who gets in")),
    ("/status", translatable("what works and what does not")),
)


class HelpArguments(BaseModel):
    command: Annotated[str, Option(translatable("A command, such as alert"), Words.rest, Order.REST)] = ""


def help_command(
    others: Sequence[Command[Any]], for_owners: Sequence[Command[Any]]
) -> Command[HelpArguments]:
    async def run(invocation: Invocation, arguments: HelpArguments) -> Response:
        locale, asker = invocation.locale, invocation.asker
        is_group = asker.incoming.chat.is_group
        is_owner = asker.is_owner and not is_group
        listed = (*others, *for_owners) if is_owner else others
        wanted = "/" + fold(arguments.command).lstrip("/")
        if one := next((one for one in listed if wanted in (one.name, fold(locale.say(one.name)))), None):
            return aside(_details(one, locale))
        overview = (*_OVERVIEW, *_FOR_OWNERS) if is_owner else _OVERVIEW
        lines = [
            locale.say("Just ask: “rain in London on Saturday?”, “how cold was last week?”, “Rome in May”."),
            locale.say(VOICE_HELP),
            "",
            *(f"{names} – {locale.say(what)}" for names, what in overview),
            "",
            locale.say("For more on one, add its name: /help alert"),
        ]
        if servers := servers_open_to(asker, invocation.services.toolbox):
            lines.append(locale.say("You can also ask about: {servers}", servers=locale.listing(servers)))
        if is_group:
            lines.append(locale.say("Admins set defaults by adding “group”, as in /home group Toronto."))
        return aside("\n".join(lines))

    return Command(
        translatable("/help"), "", translatable("Show the commands"), HelpArguments, run, personal=True
    )


def _details(command: Command[Any], locale: Locale) -> str:
    lines = [
        f"{command.name} {command.usage and locale.say(command.usage)}".strip(),
        locale.say(command.description),
    ]
    for option in options_of(command.arguments).values():
        if option.description:
            choices = f" ({locale.listing(option.choices)})" if option.choices else ""
            lines.append(f"• {locale.say(option.description)}{choices}")
    if command.samples:
        lines += ["", locale.say("For example:"), locale.say(command.samples)]
    return "\n".join(lines)
