"""Wishes for a setting, a named place or a later message, as the commands that would grant them.

A proposal says all that was wished for. Where no command can, the call has no values, and is refused with
an account of what the command can do.
"""

from dataclasses import replace

from agent.domain.question import Question
from agent.domain.response import CommandCall
from agent.reading.clauses import Excerpt
from agent.reading.lexicon import Tag
from agent.reading.wishes.changes import change
from agent.reading.wishes.settings import name_to_drop, places_to_keep, setting
from agent.reading.wishes.subscriptions import is_called_off, number_to_cancel, subscription


def proposal_in(message: Excerpt, previous: Question | None) -> CommandCall | None:
    call = name_to_drop(message) or number_to_cancel(message) or change(message)
    if not (call or message.has(Tag.VETO, Tag.CANCEL)):
        if is_called_off(message):
            return CommandCall("subscriptions")
        call = (
            setting(message)
            or places_to_keep(message, previous is not None)
            or subscription(message, previous)
        )
    return call and replace(call, proposed=True)
