"""The `model` node: one answer from the model, and what code does when that cannot be believed."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langgraph.runtime import Runtime
from langgraph.types import Command

from agent.chat import Preview, Reply, Route, ToolUse
from agent.domain import errors
from agent.domain.figures import Figure
from agent.domain.mcp import awaits_person
from agent.domain.period import Clock
from agent.domain.place import Place
from agent.domain.question import Intent, Question
from agent.domain.response import Response, aside
from agent.domain.warnings import WarningReport
from agent.domain.weather.agreement import AgreementFacts
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.sea import SeaFacts
from agent.domain.weather.usual import UsualFacts
from agent.languages.locale import Locale, Units
from agent.model.claims import claims_action, cues_in, report_in
from agent.model.failure import ModelFailure, ModelFault
from agent.model.figures import agrees, figures_in, sentences, whole_sentences
from agent.model.form import Form, places_in
from agent.model.model import Model
from agent.model.prompt import Exchange, Prompt
from agent.nodes.language_files import LanguageFiles
from agent.nodes.mcp import with_nothing_run
from agent.nodes.model_calls import questions_meant
from agent.nodes.model_failures import word_model_failure, word_refusal
from agent.nodes.remarks import guess_remark
from agent.nodes.state import Context, Conversation, State
from agent.reading.calculator import Calculation
from agent.reading.reader import Reader
from agent.replies.weather.dangers import ABOUT_DANGER
from agent.tools.mcp_tool import McpTool
from agent.tools.mcp_tools import McpTools
from agent.tools.notes import SearchNotes
from agent.tools.toolbox import Result, Toolbox

log = logging.getLogger(__name__)

MAX_ROUNDS = 5
MAX_CALLS = 6  # in one round
# Room for a "Let me check." before a call. Past it, words that will be dropped are not waited for.
_LONGEST_PREAMBLE = 160
_BREATHER = 0.01  # seconds for other chats after each sentence, which any model takes longer to write


class _Unbacked(ModelFailure):
    def __init__(self, words: str) -> None:
        super().__init__(ModelFault.UNUSABLE, "Its words were not backed by the facts of the turn.")
        self.words = words


@dataclass
class _CheckedWords:
    """Follows a growing answer, and checks each of its sentences once."""

    is_sound: Callable[[str], bool]
    show: Preview | None
    passed: str = ""

    async def passes(self, words: str) -> bool:
        for sentence in sentences(words.removeprefix(self.passed)):
            if not self.is_sound(sentence):
                return False
            await asyncio.sleep(_BREATHER)
        self.passed = words
        return bool(words)

    async def preview(self, words: str) -> None:
        if (whole := whole_sentences(words)) in ("", self.passed):
            return
        if not await self.passes(whole):
            if len(whole) > _LONGEST_PREAMBLE:
                raise _Unbacked(whole)
        elif self.show:
            self.show(whole)


@dataclass(frozen=True)
class ModelNode:
    model: Model
    reader: Reader
    toolbox: Toolbox
    clock: Clock
    default_zone: Place
    mcp: McpTools
    language_files: LanguageFiles

    async def run(self, state: State, runtime: Runtime[Context]) -> Command[Literal["tools", "render"]]:
        context, conversation = runtime.context, state["conversation"]
        if "results" in state:
            found = (*state["results"], *conversation.rejected)
            conversation = replace(conversation, rounds=(*conversation.rounds, found), rejected=())
            state = {**state, "conversation": conversation}
            is_grave = any(_tells_of_danger(one.facts) for one in found) and not conversation.left_out
            if is_grave or any(map(_ends_the_turn, found)) or conversation.failure or conversation.guessed:
                return Command(update=self._finished(state), goto="render")
        await self.language_files.load_checks(state["asker"].locale.language)
        update = await self._step(state, context)
        if context.trace:
            context.trace("model", _described(update))
        if update.get("questions") or update["conversation"].rejected:
            return Command(update=update, goto="tools")
        return Command(update={**update, **self._finished({**state, **update})}, goto="render")

    def _named_tools(self, state: State) -> Sequence[McpTool]:
        return self.mcp.named_in(state["said"], state["asker"])

    def _finished(self, state: State) -> State:
        update = _outcome(state, self.clock())
        if update["results"] or not (named := self._named_tools(state)):
            return update
        response = update.get("response") or Response(Reply(words=state.get("words", "")))
        return {**update, "response": with_nothing_run(response, named, state["asker"].locale)}

    async def _step(self, state: State, context: Context) -> State:
        """Questions to look up next, or words that passed their checks, or a failure."""
        try:
            async with asyncio.timeout_at(context.model_deadline):
                if state["conversation"].form is None and not self.model.is_off:
                    form = Form.of(state["said"], self.reader)
                    state = {**state, "conversation": replace(state["conversation"], form=form)}
                    if asked := await self._filled_in(form, state):
                        guessed = replace(state["conversation"], guessed=True)
                        return {"conversation": guessed, "questions": (asked,)}
                return await self._listen(state, context.preview)
        except TimeoutError:
            late = ModelFailure(ModelFault.LATE, "The turn's deadline passed: see QINGYU_TURN_TIMEOUT.")
            return self._without_the_model(state, late)
        except ModelFailure as failure:
            return self._without_the_model(state, failure)

    async def _filled_in(self, form: Form, state: State) -> Question | None:
        conversation = state["conversation"]
        if conversation.sure or not form.is_worth_filling or self._named_tools(state):
            return None
        filled = await self.model.fill(form.request(state["asker"].locale.language))
        return form.question(filled, conversation.previous, self.reader)

    async def _listen(self, state: State, preview: Preview | None) -> State:
        conversation, words = state["conversation"], _CheckedWords(self._sentence_check(state), preview)
        withheld = await self.mcp.withheld_from(state["asker"])
        tools = self.toolbox.specs(withheld) if len(conversation.rounds) < MAX_ROUNDS else []
        message = await self.model.respond(self._prompt(state), tools, words.preview)
        if message.tool_calls and tools:
            uses = [ToolUse(call["name"], call["args"]) for call in message.tool_calls[:MAX_CALLS]]
            questions, rejected = questions_meant(uses, conversation, state["asker"], self.toolbox)
            return {"conversation": replace(conversation, rejected=rejected), "questions": questions}
        sums = [one.facts.result for one in conversation.results if isinstance(one.facts, Calculation)]
        if not (all(sum_ in message.text for sum_ in sums) and await words.passes(message.text)):
            raise _Unbacked(message.text)
        return {"conversation": conversation, "words": message.text}

    def _without_the_model(self, state: State, failure: ModelFailure) -> State:
        if failure.fault is not ModelFault.OFF:
            level = logging.INFO if failure.fault is ModelFault.UNUSABLE else logging.WARNING
            log.log(level, "No answer from the model (%s). %s", failure.fault, failure.hint)
        conversation, text = state["conversation"], state["said"]
        questions = conversation.left_out
        is_open = not (questions or conversation.has_looked_up or self._named_tools(state))
        if is_open and isinstance(failure, _Unbacked):
            # What it made up shows what was asked.
            form, report = conversation.form, self._report(failure.words, conversation)
            implied = form and report and form.implied(report, conversation.previous, self.reader)
            questions = (implied,) if implied else ()
        guessed = bool(questions) and not conversation.sure
        if not questions and not conversation.rounds and SearchNotes.name in self.toolbox:
            questions = (Question(SearchNotes.name, arguments={"query": text}),)
        return {
            "conversation": replace(conversation, failure=failure, guessed=guessed),
            "questions": questions,
        }

    def _sentence_check(self, state: State) -> Callable[[str], bool]:
        """Whether a sentence of the model's may be shown, given what the turn has looked up."""
        conversation, locale = state["conversation"], state["asker"].locale
        found = [result for result in conversation.results if result.facts]
        if conversation.left_out or (conversation.has_looked_up and not found):
            return lambda _: False
        if not found:
            return lambda words: not (claims_action(words) or self._report(words, conversation))
        figures = [figure for result in found for figure in self._figures(result, locale)]
        imperial = locale.units is Units.IMPERIAL
        is_forecast = any(_forecast_in(result.facts) for result in found)

        def is_backed(words: str) -> bool:
            if claims_action(words) or (is_forecast and "warnings" in cues_in(words)):
                return False
            return agrees(words, figures, imperial)

        return is_backed

    def _figures(self, result: Result, locale: Locale) -> Sequence[Figure]:
        if (typed := self.toolbox[result.use.name].figures(result.facts)) is not None:
            return typed
        return figures_in(self.toolbox.text([result], locale), locale.units is Units.IMPERIAL)

    def _report(self, words: str, conversation: Conversation) -> Question | None:
        is_explaining = bool(conversation.form and "explains" in conversation.form.cues)
        return report_in(words, lambda sentence: bool(places_in(sentence, self.reader)), is_explaining)

    def _prompt(self, state: State) -> Prompt:
        asker, incoming = state["asker"], state["asker"].incoming
        home = None if asker.hides_home else asker.home
        return Prompt(
            history=[Exchange(t.speaker, t.question, t.answer) for t in state["transcript"] if not t.aside],
            question=state["said"],
            speaker=incoming.sender.name if incoming.chat.is_group else "",
            language=asker.locale.language,
            now=(home or self.default_zone).local(self.clock()),
            steps=[
                step
                for number, found in enumerate(state["conversation"].rounds)
                for step in self._steps(number, found, state)
            ],
        )

    def _steps(self, number: int, found: Sequence[Result], state: State) -> Sequence[BaseMessage]:
        """One round as the model's calls and their results."""
        calls = [
            ToolCall(name=result.use.name, args=dict(result.use.args), id=f"call_{number}_{index}")
            for index, result in enumerate(found)
        ]
        results = [
            ToolMessage(self.toolbox.text([result], state["asker"].locale), tool_call_id=call["id"])
            for call, result in zip(calls, found, strict=True)
        ]
        return [AIMessage("", tool_calls=calls), *results]


def _described(update: State) -> str:
    if failure := update["conversation"].failure:
        return f"{failure.fault}: {failure.hint}"
    return update.get("words") or f"{len(update['questions'])} call(s)"


def _ends_the_turn(result: Result) -> bool:
    """Only the person can say which place they meant, or whether a call is to be made."""
    problem = result.problem
    return isinstance(problem, errors.PlaceNeeded | errors.AmbiguousPlace) or awaits_person(problem)


def _forecast_in(facts: object) -> WeatherFacts | None:
    found = facts.weather if isinstance(facts, SeaFacts | AgreementFacts | UsualFacts) else facts
    return found if isinstance(found, WeatherFacts) else None


def _tells_of_danger(facts: object) -> bool:
    """No words may stand above these: a check of figures would let "nothing to worry about" through."""
    if weather := _forecast_in(facts):
        is_warned = weather.official and weather.official.warnings
        return bool(weather.focus in ABOUT_DANGER or weather.dangers or is_warned)
    return isinstance(facts, WarningReport)


def _outcome(state: State, now: datetime) -> State:
    conversation, locale = state["conversation"], state["asker"].locale
    failure, results = conversation.failure, _standing(conversation, state["said"])
    update: State = {"results": results, "route": Route.FALLBACK if failure else Route.MODEL}
    if failure and not results:
        is_action = isinstance(failure, _Unbacked) and claims_action(failure.words)
        text = word_refusal(locale) if is_action else word_model_failure(failure, locale)
        update["response"] = aside(text, outcome=f"model_{failure.fault}")
    elif (
        conversation.guessed
        and results
        and (question := results[-1].question)
        and question.intent is not Intent.CALC
    ):
        update["remark"] = guess_remark([question], state["asker"], now)
    return update


def _standing(conversation: Conversation, text: str) -> tuple[Result, ...]:
    """Without the failures that a later round made good, or that only concern the model."""
    standing: list[Result] = []
    for found in conversation.rounds:
        retried = {result.use.name for result in found}
        standing = [result for result in standing if not (result.problem and result.use.name in retried)]
        standing += [result for result in found if not _is_models_own(result, text)]
    if conversation.failure:
        return tuple(result for result in standing if result.facts or result.use.name != SearchNotes.name)
    return tuple(standing)


def _is_models_own(result: Result, text: str) -> bool:
    """A tool that it dreamt up, or a sum that nobody asked for."""
    if isinstance(result.problem, errors.BadExpression):
        return not any(map(str.isnumeric, text))
    return isinstance(result.problem, errors.UnknownTool | errors.BadArguments)
