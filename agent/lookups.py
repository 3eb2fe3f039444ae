"""Answers that belong to no conversation: completions of a place, and cards to share elsewhere."""

from dataclasses import replace

from agent.chat import Incoming, Reply, Suggestion
from agent.commands.request import Services
from agent.folding import fold
from agent.language.query import Intent
from agent.language.script import language_of
from agent.places.gazetteer import Gazetteer
from agent.tools import calls_for, run_call
from agent.turn.arguments import query_from
from agent.turn.asker import Asker
from agent.turn.render import render

MAX_SUGGESTIONS = 25


class Lookups:
    def __init__(self, services: Services, gazetteer: Gazetteer) -> None:
        self._services = services
        self._gazetteer = gazetteer

    def suggest_places(self, asker: Asker) -> list[Suggestion]:
        """The person's own places first. Not a home that is private here: picking it would name it to all."""
        typed, voice = asker.incoming.text.strip(), asker.voice
        voice = replace(voice, language="zh") if language_of(typed) == "zh" else voice
        own = [s.place for s in self._services.subscriptions.in_chat(asker.incoming.chat)]
        if asker.home and not asker.hides_home:
            own.insert(0, asker.home)
        own = [
            p for p in own if any(fold(name).startswith(fold(typed)) for name in (p.name.en, p.name.zh or ""))
        ]
        places = own + (self._gazetteer.complete(typed, MAX_SUGGESTIONS) if typed else [])
        by_reference = {place.reference: place for place in places}
        return [Suggestion(voice.choice(p), p.reference) for p in by_reference.values()][:MAX_SUGGESTIONS]

    async def share(self, asker: Asker) -> Reply:
        reader, text = self._services.reader, asker.incoming.text.strip()
        queries = reader.read(text) or (query_from(reader, Intent.WEATHER, text, ""),)
        # The card goes to a chat of which nothing is known, so it never falls back on the home.
        anonymous = Asker(asker.incoming, asker.voice)
        calls = [call for query in queries for call in calls_for(query)]
        findings = [await run_call(call, anonymous, self._services.sources) for call in calls]
        reply = (await render(findings, "", anonymous)).reply
        return replace(reply, note="" if reply.cards else reply.note, picture=None)

    def may_press_a_button(self, incoming: Incoming) -> bool:
        """Whether the text could be a typed answer to a choice or a proposal."""
        reader, text = self._services.reader, incoming.text or incoming.options.get("text", "")
        return reader.is_yes(text) or reader.ordinal(text) is not None or self._gazetteer.is_qualifier(text)
