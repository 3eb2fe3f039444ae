"""One turn, as a graph.

direct: understand, tools, render
    \\--unsure--> model <--> tools
                     \\-----> render
"""

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agent.nodes.direct import DirectNode
from agent.nodes.model import ModelNode
from agent.nodes.render import RenderNode
from agent.nodes.state import Context, State
from agent.nodes.tools import ToolsNode
from agent.nodes.understand import Understanding
from agent.store.history import History

Graph = CompiledStateGraph[State, Context, State, State]


def build_graph(
    understanding: Understanding, model: ModelNode, tools: ToolsNode, render: RenderNode, history: History
) -> Graph:
    graph = StateGraph(State, context_schema=Context)
    graph.add_node("direct", DirectNode(understanding, tools, render).run)
    graph.add_node("model", model.run)
    graph.add_node("tools", tools.run)
    graph.add_node("render", render.run)
    graph.add_edge(START, "direct")
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer=history)
