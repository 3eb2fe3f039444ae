"""The `render` node: results into a reply, and the turn into the chat's history."""

from dataclasses import dataclass, replace

from langgraph.runtime import Runtime

from agent.asker import Asker
from agent.chat import Kind, Reply, Route
from agent.domain.mcp import ApprovalNeeded
from agent.domain.period import Clock
from agent.domain.response import Response
from agent.nodes.names import naming_guesses, offers_of_namesakes, offers_to_remember, with_namesakes_settled
from agent.nodes.state import Context, State
from agent.replies.mcp import asking_approval
from agent.store.transcript import EVERYONE, Turn
from agent.tools.toolbox import Toolbox


@dataclass(frozen=True)
class RenderNode:
    toolbox: Toolbox
    clock: Clock
    history_turns: int

    async def run(self, state: State, runtime: Runtime[Context]) -> State:
        incoming, route = runtime.context.incoming, state.get("route", Route.DIRECT)
        response = state.get("response") or await self._show_or_ask(state)
        if response.awaiting_place or response.unfinished:
            response = replace(response, reply=_asking(response.reply, state["asker"]))
        if trace := runtime.context.trace:
            trace("render", f"{route}, {response.reply.outcome}")
        if response.clears:
            return {"turns": [], "reply": response.reply}
        if not response.reply.text or response.reply.unrecorded:
            return {"reply": response.reply}
        turn = Turn(
            id=incoming.id,
            at=self.clock(),
            person=EVERYONE if incoming.kind is Kind.SCHEDULED else incoming.person,
            language=state["asker"].locale.language,
            question=state.get("said", ""),
            answer=response.reply.text,
            speaker=incoming.sender.name if incoming.chat.is_group else "",
            route=route,
            aside=response.aside,
            context=response.context,
            awaiting_place=response.awaiting_place,
            offers=response.offers,
            unfinished=response.unfinished,
            about=response.about,
            unknown_name=response.unknown_name,
        )
        return {
            "turns": state["transcript"].stored_with(turn, self.history_turns),
            "reply": replace(response.reply, buttons=turn.buttons, route=route),
        }

    async def _show_or_ask(self, state: State) -> Response:
        waiting = [one.problem for one in state["results"] if isinstance(one.problem, ApprovalNeeded)]
        rest = tuple(one for one in state["results"] if not isinstance(one.problem, ApprovalNeeded))
        shown = await self._show({**state, "results": rest})
        return asking_approval(shown, waiting, state["asker"].locale) if waiting else shown

    async def _show(self, state: State) -> Response:
        results, asker = state["results"], state["asker"]
        shown = await self.toolbox.show(results, asker, state.get("words", ""))
        others = offers_of_namesakes(results, asker) + offers_to_remember(results, asker)
        note = shown.reply.note
        if (remark := state.get("remark")) and shown.reply.cards:
            note, others = "\n".join(filter(None, (remark.reply.note, note))), remark.offers + others
        reply = replace(shown.reply, note=naming_guesses(note, results, asker))
        context = shown.context and with_namesakes_settled(shown.context, asker)
        return replace(shown, reply=reply, offers=others + shown.offers, context=context)


def _asking(reply: Reply, asker: Asker) -> Reply:
    """The reply with a hint on how to answer in a group, where a plain message never reaches the bot."""
    how = asker.locale.say("To answer, reply to this message.") if asker.incoming.chat.is_group else ""
    return replace(reply, note="\n".join(filter(None, (reply.note, how))), asks=True)
