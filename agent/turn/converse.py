"""The `model` step: one answer from the model, and how much of it can be believed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from agent.calculator import Calculation
from agent.chat import Preview, ToolUse
from agent.language.query import Intent, Query
from agent.language.reader import Reader
from agent.model.failure import ModelFailure, ModelFault
from agent.model.figures import agrees, mentions_figures, whole_sentences
from agent.model.model import Model
from agent.model.prompt import Exchange, Prompt
from agent.tools import SEARCH, TOOL_FOR, Call, Finding, Sources, calls_for, local_now, tool_specs
from agent.turn.arguments import query_from
from agent.turn.asker import Asker
from agent.turn.plan import Converse
from agent.turn.render import findings_text
from agent.turn.transcript import Transcript

MAX_ROUNDS = 5
MAX_CALLS = 6  # in one round

_INTENT_OF = {tool: intent for intent, tool in TOOL_FOR.items()}

Round = tuple[Finding, ...]


@dataclass(frozen=True)
class Talk:
    """A turn that is with the model."""

    plan: Converse
    asker: Asker
    transcript: Transcript
    rounds: Sequence[Round]

    @property
    def findings(self) -> list[Finding]:
        return [finding for found in self.rounds for finding in found]


class Conversation:
    def __init__(self, model: Model, reader: Reader, sources: Sources) -> None:
        self._model = model
        self._reader = reader
        self._sources = sources
        self._tools = tool_specs(with_notes=sources.notes is not None)

    async def step(self, talk: Talk, preview: Preview | None, deadline: float) -> list[Call] | str:
        """The calls to run next, or words that passed their checks. Raises ModelFailure."""
        shown = 0

        def show(words: str) -> None:
            nonlocal shown
            sentences = whole_sentences(words)
            if preview and len(sentences) > shown:
                shown = len(sentences)
                if self._believable(sentences, talk):
                    preview(sentences)

        tools = self._tools if len(talk.rounds) < MAX_ROUNDS else []
        try:
            async with asyncio.timeout_at(deadline):
                message = await self._model.respond(self._prompt(talk), tools, show)
        except TimeoutError:
            raise ModelFailure(
                ModelFault.LATE, "The turn's deadline passed: see QINGYU_TURN_TIMEOUT."
            ) from None
        if message.tool_calls and tools:
            return self._calls(message.tool_calls[:MAX_CALLS], talk)
        if not message.text or not self._believable(message.text, talk):
            raise ModelFailure(ModelFault.UNUSABLE, "The model's words were not backed by this turn's facts.")
        return message.text

    def calls_left_out(self, talk: Talk) -> list[Call]:
        """What the question needed and the model did not call."""
        answered = {finding.call.use.name for finding in talk.findings}
        wanted = talk.plan.sure if answered & _INTENT_OF.keys() else talk.plan.guess
        return [call for query in wanted for call in calls_for(query) if call.use.name not in answered]

    def note_search(self, talk: Talk) -> list[Call]:
        """With no model to choose key words, the whole question is looked up."""
        if self._sources.notes is None or talk.rounds:
            return []
        return [Call(ToolUse(SEARCH, {"query": talk.plan.text}))]

    def _believable(self, words: str, talk: Talk) -> bool:
        found = [finding for finding in talk.findings if finding.facts]
        if self.calls_left_out(talk):
            return False
        if not found:
            asked_for_facts = any(finding.call.use.name in _INTENT_OF for finding in talk.findings)
            return not (
                asked_for_facts or (mentions_figures(words) and self._reader.reports_conditions(words))
            )
        sums = [finding.facts.result for finding in found if isinstance(finding.facts, Calculation)]
        return all(result in words for result in sums) and agrees(
            words, findings_text(found, talk.asker.voice)
        )

    def _prompt(self, talk: Talk) -> Prompt:
        incoming, voice = talk.asker.incoming, talk.asker.voice
        steps: list[BaseMessage] = []
        for found in talk.rounds:
            calls = [
                ToolCall(name=f.call.use.name, args=dict(f.call.use.args), id=uuid4().hex) for f in found
            ]
            steps.append(AIMessage("", tool_calls=calls))
            steps.extend(
                ToolMessage(findings_text([finding], voice), tool_call_id=call["id"])
                for call, finding in zip(calls, found, strict=True)
            )
        home = None if talk.asker.hides_home else talk.asker.home
        return Prompt(
            history=[Exchange(t.speaker, t.question, t.answer) for t in talk.transcript if not t.aside],
            question=talk.plan.text,
            speaker=incoming.sender.name if incoming.chat.is_group else "",
            language=voice.language,
            now=local_now(home or self._sources.default_zone, self._sources.clock),
            steps=steps,
        )

    def _calls(self, written: Sequence[ToolCall], talk: Talk) -> list[Call]:
        uses = [ToolUse(call["name"], {k: str(v) for k, v in call["args"].items()}) for call in written]
        queries = _joined([query for use in uses for query in self._queries(use, talk)])
        others = [Call(use) for use in uses if use.name not in _INTENT_OF]
        return [call for query in queries for call in calls_for(query)] + others

    def _queries(self, use: ToolUse, talk: Talk) -> list[Query]:
        """Where code is sure what was asked, the model's slip of a place or a day is put right."""
        intent = _INTENT_OF.get(use.name)
        if intent is None:
            return []
        sure = [query for query in talk.plan.sure if query.intent is intent]
        if intent is Intent.CALC:
            return sure or [Query(intent, expression=use.args.get("expression", ""))]
        guess = next((query for query in talk.plan.guess if query.intent is intent), Query(intent))
        place, when = use.args.get("place", ""), use.args.get("when", "")
        own = query_from(self._reader, intent, place, when, guess.focus)
        if not sure:
            return [replace(own, hours=own.hours or guess.hours)]
        needs_place = intent is Intent.WEATHER and talk.asker.home is None
        return [
            replace(query, places=own.places) if needs_place and not query.places else query for query in sure
        ]


def _joined(queries: Sequence[Query]) -> list[Query]:
    """Calls that differ only in their place are one question about several places."""
    places: dict[Query, tuple[str, ...]] = {}
    for query in queries:
        rest = replace(query, places=())
        places[rest] = tuple(dict.fromkeys(places.get(rest, ()) + query.places))
    return [replace(query, places=named) for query, named in places.items()]
