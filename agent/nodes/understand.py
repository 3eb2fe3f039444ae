"""Turns any kind of message into questions, or into a response that needs no lookup."""

from dataclasses import dataclass, replace

from agent.asker import Asker, Askers
from agent.chat import Incoming, Kind, Reply, Trace
from agent.commands.command import Outcome
from agent.commands.table import Commands, not_your_own
from agent.domain.period import Clock
from agent.domain.question import Intent, Question
from agent.domain.response import CommandCall, Offer, Response, Role, aside, refusal
from agent.nodes.answers import amendment, missing_place, typed_press
from agent.nodes.free_text import FreeText, outcome
from agent.nodes.language_files import LanguageFiles
from agent.nodes.mcp import redirected
from agent.nodes.names import where_that_is
from agent.nodes.state import State
from agent.reading.reader import Reader
from agent.store.transcript import Transcript, Turn
from agent.subscriptions.messages import Messages
from agent.tools.mcp_tools import McpTools


@dataclass(frozen=True)
class Understanding:
    askers: Askers
    reader: Reader
    free_text: FreeText
    commands: Commands
    scheduled: Messages
    clock: Clock
    mcp: McpTools
    language_files: LanguageFiles

    async def of(self, incoming: Incoming, transcript: Transcript, trace: Trace | None) -> State:
        """With questions to look up, a response, or a conversation for the model."""
        if incoming.replied_turn:
            transcript = transcript.replying_to(incoming.replied_turn, incoming.person, self.clock())
        update: State = {"transcript": transcript, **await self._understand(incoming, transcript, trace)}
        if questions := update.get("questions"):
            update["asker"] = update["asker"].in_units(unit for one in questions for unit in one.units)
            if transcript.withholds_place_from(incoming.person) and any(map(_is_about_home, questions)):
                update["remark"] = _with_private_place_note(update.get("remark"), update["asker"])
        if trace and questions:
            trace("understand", ", ".join(f"{one.intent} ({one.focus})" for one in questions))
        elif trace and "conversation" in update:
            trace("understand", "left to the model")
        return update

    async def _understand(self, incoming: Incoming, transcript: Transcript, trace: Trace | None) -> State:
        text = " ".join((incoming.text, *incoming.options.values())).strip()
        is_free_text = bool(text) and (incoming.kind is Kind.TEXT or incoming.command == "ask")
        last = transcript.last_of(incoming.person)
        asker = self.askers.of(incoming, last.language if last else None)
        await self.language_files.load(asker.locale.language, text)
        is_own = not (incoming.forwarded or incoming.edited)
        if is_free_text and is_own and last and (offer := self._typed_answer(text, last)):
            return await self._press(incoming, last, offer, transcript)
        if incoming.kind is Kind.LOCATION and last and last.unfinished and not last.has_lapsed(self.clock()):
            return await self._press(incoming, last, Offer("📍", call=last.unfinished.at(text)), transcript)
        if incoming.kind is Kind.BUTTON and (pressed := transcript.pressed(text)):
            return await self._press(incoming, *pressed, transcript)
        if incoming.forwarded and text.startswith("/"):
            return {"asker": asker, "response": not_your_own(asker)}
        if is_free_text:
            understood = await self.free_text.understand(text, asker, transcript, trace)
            return {"asker": asker, "said": text, **redirected(understood, text, asker, self.mcp)}
        if incoming.kind is Kind.COMMAND:
            said = f"/{incoming.command} {text}".strip()
            return {"asker": asker, "said": said, **outcome(await self._command(asker, transcript))}
        if incoming.kind is Kind.LOCATION:
            return {"asker": asker, "said": "/weather 📍", "questions": (Question(Intent.WEATHER).at(text),)}
        return {"asker": asker, "response": await self._wordless(asker)}

    def _typed_answer(self, text: str, last: Turn) -> Offer | None:
        if (offer := typed_press(text, last, self.reader)) or last.has_lapsed(self.clock()):
            return offer
        answers = (read(text, last, self.reader) for read in (amendment, missing_place, where_that_is))
        return next(filter(None, answers), None)

    async def _command(self, asker: Asker, transcript: Transcript) -> Outcome:
        incoming = asker.incoming
        call = CommandCall(incoming.command, text=incoming.text, proposed=incoming.edited)
        result = await self.commands.run(call, asker, incoming.options)
        if (
            isinstance(result, Response)
            or asker.home
            or result[0].places
            or result[0].intent is not Intent.WEATHER
        ):
            return result
        # Someone with no home who sends /forecast means the place that they just asked about.
        asked = transcript.last_question_of(incoming.person)
        return (result[0].at(*asked.context.places),) if asked and asked.context else result

    async def _wordless(self, asker: Asker) -> Response:
        locale = asker.locale
        match asker.incoming.kind:
            case Kind.SCHEDULED:
                return await self.scheduled.write(asker)
            case Kind.BUTTON:
                return _expired(asker)
            case Kind.HIDDEN:
                return aside(locale.say("I can't see what you wrote. Mention me, not my role, or use /ask."))
            case _:
                return aside(
                    locale.say("I can only read text and location pins. Try “weather in Paris”, or /help.")
                )

    async def _press(self, incoming: Incoming, turn: Turn, offer: Offer, transcript: Transcript) -> State:
        # "Yes" or "2" shows no language, but a place that is given in a sentence may.
        is_typed_place = incoming.kind is Kind.TEXT and offer.role is Role.NONE
        asker = self.askers.of(incoming, turn.language, is_answer=not is_typed_place)
        if offer.personal and turn.person != incoming.person:
            note = asker.locale.say("That button is for the person who asked.")
            return {"asker": asker, "response": refusal(note)}
        if offer.role in (Role.YES, Role.NO):
            if offer.lapses and turn.has_lapsed(self.clock()):
                return {"asker": asker, "response": _expired(asker)}
            transcript = transcript.settled(turn.id)
        result = await self.commands.run(offer.call, asker) if offer.call else offer.questions
        result = result or aside(asker.locale.say("All right, nothing was changed."))
        return {"asker": asker, "said": offer.label, "transcript": transcript, **outcome(result)}


def _is_about_home(question: Question) -> bool:
    return not question.places and question.intent not in (Intent.CALC, Intent.EVERYONE)


def _with_private_place_note(remark: Response | None, asker: Asker) -> Response:
    remark = remark or Response(Reply())
    note = asker.locale.say("That card's place is private, so this is for your home.")
    return replace(remark, reply=Reply(f"{note}\n{remark.reply.note}".strip()))


def _expired(asker: Asker) -> Response:
    return refusal(asker.locale.say("That button has expired. Please ask again."))
