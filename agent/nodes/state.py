"""What the nodes pass to each other during one turn.

Only `turns` is checkpointed, so a turn that is interrupted leaves nothing half-done for the next to repair.
"""

from dataclasses import dataclass
from typing import Annotated, TypedDict

from langgraph.channels import UntrackedValue

from agent.asker import Asker
from agent.chat import Incoming, Preview, Reply, Route, Trace
from agent.domain.question import Intent, Question
from agent.domain.response import Response
from agent.model.failure import ModelFailure
from agent.model.form import Form
from agent.sources.mcp.values import CallOutput
from agent.store.transcript import StoredTurn, Transcript
from agent.tools.toolbox import Result


@dataclass(frozen=True)
class Context:
    """Given to one invocation, and never stored. Deadlines are on the event loop's clock."""

    incoming: Incoming
    model_deadline: float
    tools_deadline: float
    preview: Preview | None
    trace: Trace | None


@dataclass(frozen=True)
class Conversation:
    """How far the model has come with a message that was left to it."""

    sure: tuple[Question, ...]  # what code is sure was asked; empty unless direct answers are off
    guess: tuple[Question, ...]  # the sure reading, else a looser one
    previous: Question | None  # the person's last question
    form: Form | None = None  # what the message mentions
    rounds: tuple[tuple[Result, ...], ...] = ()
    rejected: tuple[Result, ...] = ()  # this round's calls that no tool can take
    failure: ModelFailure | None = None
    guessed: bool = False  # code answers a looser reading, or the model's form

    @property
    def results(self) -> list[Result]:
        return [result for found in self.rounds for result in found]

    @property
    def has_looked_up(self) -> bool:
        """Whether it has asked for the weather or the time, or called a tool of the operator's."""
        return not self._intents.isdisjoint((Intent.WEATHER, Intent.TIME)) or any(
            isinstance(result.facts, CallOutput) for result in self.results
        )

    @property
    def left_out(self) -> tuple[Question, ...]:
        """What the message needed and the model did not call. A model that chose a tool outranks a guess."""
        wanted = self.sure if self.has_looked_up else self.guess
        return tuple(question for question in wanted if question.intent not in self._intents)

    @property
    def _intents(self) -> set[str]:
        return {result.question.intent for result in self.results if result.question}


class State(TypedDict, total=False):
    turns: list[StoredTurn]
    transcript: Annotated[Transcript, UntrackedValue]
    asker: Annotated[Asker, UntrackedValue]
    said: Annotated[str, UntrackedValue]  # the message, as the transcript keeps it
    questions: Annotated[tuple[Question, ...], UntrackedValue]  # to look up next
    results: Annotated[tuple[Result, ...], UntrackedValue]
    conversation: Annotated[Conversation, UntrackedValue]
    words: Annotated[str, UntrackedValue]  # the model's, checked
    remark: Annotated[Response, UntrackedValue]  # a note and buttons to add to the cards
    route: Annotated[Route, UntrackedValue]
    response: Annotated[Response, UntrackedValue]  # where there was nothing to look up
    reply: Annotated[Reply, UntrackedValue]
