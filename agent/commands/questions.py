"""Commands that ask something."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from agent.commands.request import Request
from agent.language.query import Focus, Intent
from agent.turn.arguments import query_from
from agent.turn.plan import LookUp, Plan, refusal


def asking(intent: Intent, focus: Focus = Focus.GENERAL) -> Callable[[Request], Awaitable[Plan]]:
    async def ask(request: Request) -> Plan:
        options = request.options or {"place": request.text}
        query = query_from(request.services.reader, intent, options.get("place", ""), options.get("when", ""))
        return LookUp((query if focus is Focus.GENERAL else replace(query, focus=focus),))

    return ask


async def ask_nothing(request: Request) -> Plan:
    """/ask with words is free text, and never comes here."""
    return refusal(request.voice.say("Add your question, as in: /ask do I need a coat tonight?"))
