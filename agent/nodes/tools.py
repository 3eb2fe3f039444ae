"""The `tools` node: questions into results."""

from dataclasses import dataclass

from langgraph.runtime import Runtime

from agent.nodes.state import Context, State
from agent.tools.toolbox import Toolbox


@dataclass(frozen=True)
class ToolsNode:
    toolbox: Toolbox

    async def run(self, state: State, runtime: Runtime[Context]) -> State:
        results = await self.toolbox.run(state["questions"], state["asker"], runtime.context.tools_deadline)
        if trace := runtime.context.trace:
            for result in results:
                outcome = type(result.problem).__name__ if result.problem else "ok"
                trace("tools", f"{result.use.name}({dict(result.use.args)}): {outcome}")
        return {"results": results}
