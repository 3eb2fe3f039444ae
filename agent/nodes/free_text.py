"""What a message in the person's own words asks for, given what came before it."""

from dataclasses import dataclass, replace
from datetime import datetime

from agent.asker import Asker
from agent.chat import Trace
from agent.commands.command import Outcome
from agent.commands.table import Commands
from agent.domain.period import Clock
from agent.domain.response import Response, aside
from agent.nodes.answers import choices_in
from agent.nodes.remarks import pleasantry, remark_on, which_reading
from agent.nodes.state import Conversation, State
from agent.reading.reader import Reader
from agent.reading.reading import Reading
from agent.reading.situation import Speaker
from agent.store.transcript import Transcript


@dataclass(frozen=True)
class FreeText:
    reader: Reader
    commands: Commands
    clock: Clock
    direct_answers: bool

    async def understand(
        self, text: str, asker: Asker, transcript: Transcript, trace: Trace | None = None
    ) -> State:
        """With questions to look up, a response, or a conversation for the model."""
        now, person = self.clock(), asker.incoming.person
        last, asked = transcript.last_of(person), transcript.last_question_of(person)
        last = None if last and last.has_lapsed(now) else last
        if last and choices_in(last) and self.reader.is_no(text):
            again = aside(asker.locale.say("Which place do you mean, then? Add its region or country."))
            return outcome(replace(again, awaiting_place=last.awaiting_place, unfinished=last.unfinished))
        # A question whose place failed is of use only to the message that comes right after it.
        is_given_up = asked and asked.awaiting_place and not (last and last.awaiting_place)
        previous = asked.context if asked and not is_given_up else None
        speaker = _speaker(asker, transcript, now)
        # After a pause, a whole question is about home again, and only a fragment leans on the last.
        is_stale = asked and asked.has_lapsed(now) and asker.home
        reading = self.reader.read(text, speaker=speaker) if is_stale else Reading()
        if not (reading.call or (reading.questions and reading.is_whole)):
            reading = self.reader.read(text, previous, bool(last and last.awaiting_place), speaker)
        if trace:
            trace("read", reading.explanation)
        if reading.call and (self.direct_answers or reading.call.proposed):
            return outcome(await self.commands.run(reading.call, asker))
        if reading.pleasantry and self.direct_answers:
            return outcome(pleasantry(reading.pleasantry, asker.locale))
        if reading.questions and self.direct_answers:
            if reading.is_split:
                return outcome(which_reading(reading, asker, now))
            remark = remark_on(reading, asker, now)
            return {**outcome(reading.questions), "remark": remark} if remark else outcome(reading.questions)
        guess = reading.questions or reading.guess
        return {"conversation": Conversation(reading.questions, guess, previous)}


def _speaker(asker: Asker, transcript: Transcript, now: datetime) -> Speaker:
    incoming = asker.incoming
    is_apart = bool(incoming.replied_turn)  # a reply to a card leans on that card alone
    asked = [] if is_apart else transcript.recent_of(incoming.person, now, 4, with_context=True)
    said = [] if is_apart else transcript.recent_of(incoming.person, now, 2)
    return Speaker(
        asker.locale.language,
        asker.home,
        asker.names,
        "" if incoming.replied_turn else incoming.quoted,  # a card of the bot's is followed up as a turn
        before=[turn.context for turn in asked[:-1] if turn.context],
        earlier=[turn.question for turn in said],
        may_mistype=not incoming.heard,
        now=asker.home.local(now) if asker.home else now,
    )


def outcome(result: Outcome) -> State:
    return {"response": result} if isinstance(result, Response) else {"questions": result}
