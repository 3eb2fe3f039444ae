"""The `tools` node: questions into results."""

from dataclasses import dataclass, replace

from langgraph.runtime import Runtime

from agent.domain.period import Clock
from agent.nodes.names import surroundings
from agent.nodes.state import Context, State
from agent.tools.toolbox import Toolbox


@dataclass(frozen=True)
class ToolsNode:
    toolbox: Toolbox
    clock: Clock

    async def run(self, state: State, runtime: Runtime[Context]) -> State:
        questions, asker = state["questions"], state["asker"]
        last = state["transcript"].last_question_of(asker.incoming.person)
        asker = replace(asker, around=surroundings(questions, last, asker, self.clock()))
        results = await self.toolbox.run(questions, asker, runtime.context.tools_deadline)
        if trace := runtime.context.trace:
            for result in results:
                outcome = type(result.problem).__name__ if result.problem else "ok"
                trace("tools", f"{result.use.name}({dict(result.use.args)}): {outcome}")
        return {"results": results}
