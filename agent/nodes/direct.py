"""The `direct` node: the whole of a turn that needs no model, and the start of any other."""

from dataclasses import dataclass
from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from agent.chat import Reply
from agent.nodes.format_1 import upgraded
from agent.nodes.render import RenderNode
from agent.nodes.state import Context, State
from agent.nodes.tools import ToolsNode
from agent.nodes.understand import Understanding
from agent.store.transcript import Transcript


@dataclass(frozen=True)
class DirectNode:
    """It calls the other nodes itself, because a step of the graph costs as much as a cached forecast."""

    understanding: Understanding
    tools: ToolsNode
    render: RenderNode

    async def run(self, state: State, runtime: Runtime[Context]) -> Command[Literal["model"]]:
        incoming = runtime.context.incoming
        transcript = Transcript([upgraded(turn) for turn in state.get("turns", ())])
        if earlier := transcript.find(incoming.id):
            reply = Reply(earlier.answer, buttons=earlier.buttons, route=earlier.route, outcome="replayed")
            return Command(update={"reply": reply})
        turn = await self.understanding.of(incoming, transcript, runtime.context.trace)
        if "conversation" in turn:
            return Command(update=turn, goto="model")
        if "questions" in turn:
            turn |= await self.tools.run(turn, runtime)
        return Command(update=await self.render.run(turn, runtime))
