"""Puts a question to the real tools, without the reader's guess at its intent."""

from dataclasses import replace

from agent.asker import Asker
from agent.domain.question import Focus, Intent, Question, Target
from agent.domain.when import TimePhrase, When
from agent.languages.locale import Locale


def when(*phrases, **fields):
    """Of one phrase's fields, or of a dictionary for each end."""
    return When("then", tuple(TimePhrase(**each) for each in phrases or (fields,)))


async def run(talk, intent=Intent.WEATHER, time=None, focus=Focus.GENERAL, places=("Shanghai",), **locale):
    message = talk.message("")
    asker = Asker(replace(message, chat=replace(message.chat, shows_pictures=False)), Locale(**locale))
    question = Question(intent, tuple(Target(place, time) for place in places), focus)
    return await talk.core.tools.toolbox.run([question], asker), asker


async def ask(talk, *arguments, **options):
    """The lines of the reply."""
    return (
        await talk.core.tools.toolbox.show(*await run(talk, *arguments, **options))
    ).reply.text.splitlines()
