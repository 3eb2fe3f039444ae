"""The `understand` step: what a message asks for, given what came before it."""

from dataclasses import dataclass, replace
from datetime import timedelta

from agent.chat import Kind
from agent.commands.table import Commands
from agent.folding import fold
from agent.language.query import Intent, Query
from agent.language.reader import Reader
from agent.period import Clock
from agent.subscriptions.messages import Messages
from agent.turn.asker import Asker
from agent.turn.plan import Converse, LookUp, Offer, Plan, Role, aside, refusal
from agent.turn.transcript import Transcript, Turn

# After this long, a whole question is about the person's home again, and a confirmation has lapsed.
CONVERSATION_PAUSE = timedelta(hours=1)


@dataclass(frozen=True)
class Understood:
    plan: Plan
    question: str  # as the transcript keeps it
    settles: str | None = None  # the turn whose yes-or-no question this answers


class Understanding:
    def __init__(
        self, reader: Reader, commands: Commands, scheduled: Messages, clock: Clock, direct_answers: bool
    ) -> None:
        self._reader = reader
        self._commands = commands
        self._scheduled = scheduled
        self._clock = clock
        self._direct_answers = direct_answers

    async def of(self, asker: Asker, transcript: Transcript) -> Understood:
        incoming, voice = asker.incoming, asker.voice
        match incoming.kind:
            case Kind.BUTTON:
                return await self._press(asker, transcript.pressed(incoming.text))
            case Kind.LOCATION:
                return Understood(LookUp((Query(Intent.WEATHER, (incoming.text,)),)), "/weather 📍")
            case Kind.SCHEDULED:
                return Understood(await self._scheduled.write(asker), "")
            case Kind.MEDIA:
                hint = voice.say("I can only read text and location pins. Try “weather in Paris”, or /help.")
                return Understood(aside(hint), "")
            case Kind.HIDDEN:
                return Understood(
                    aside(voice.say("I can't see what you wrote. Mention me, or use /ask.")), ""
                )
        text = " ".join((incoming.text, *incoming.options.values())).strip()
        if incoming.kind is Kind.TEXT or (incoming.command == "ask" and text):
            return await self._free_text(asker, text, transcript)
        plan = await self._commands.run(incoming.command, incoming.text, incoming.options, asker)
        if isinstance(plan, LookUp) and asker.home is None:
            plan = _at_last_place(plan, transcript.last_question_of(incoming.person))
        return Understood(plan, f"/{incoming.command} {text}".strip())

    async def _free_text(self, asker: Asker, text: str, transcript: Transcript) -> Understood:
        if not text:
            return Understood(await self._commands.run("help", "", {}, asker), "")
        last = transcript.last_of(asker.incoming.person)
        if last and (offer := self._typed_press(text, last)):
            return await self._press(asker, (last, offer))
        asked = transcript.last_question_of(asker.incoming.person)
        previous = asked.context if asked else None
        awaiting_place = bool(last and last.awaiting_place and not self._lapsed(last))
        sure: tuple[Query, ...] = ()
        if asked and self._lapsed(asked) and asker.home:
            sure = self._reader.read(text)
        sure = sure or self._reader.read(text, previous, awaiting_place)
        if standing := next((query for query in sure if query.standing), None):
            return Understood(await self._commands.propose(standing, asker), text)
        if sure and self._direct_answers:
            return Understood(LookUp(sure), text)
        guess = sure or self._reader.read_loosely(text, previous)
        return Understood(Converse(text, sure, tuple(q for q in guess if not q.standing)), text)

    def _typed_press(self, text: str, last: Turn) -> Offer | None:
        offers = [offer for row in last.offers for offer in row if offer.role is not Role.NONE]
        if not offers:
            return None
        choices = [offer for offer in offers if offer.role is Role.CHOICE]
        number = self._reader.ordinal(text)
        if number is not None and 1 <= number <= len(choices):
            return choices[number - 1]
        if self._reader.is_yes(text):
            matches = [offer for offer in offers if offer.role is Role.YES] or choices
        elif self._reader.is_no(text):
            matches = [offer for offer in offers if offer.role is Role.NO]
        else:
            typed = fold(text).strip(" .!。")
            matches = [offer for offer in choices if typed in map(str.strip, fold(offer.label).split(","))]
        return matches[0] if len(matches) == 1 else None

    async def _press(self, asker: Asker, pressed: tuple[Turn, Offer] | None) -> Understood:
        voice = asker.voice
        expired = Understood(refusal(voice.say("That button has expired. Please ask again.")), "")
        if pressed is None:
            return expired
        turn, offer = pressed
        if offer.personal and turn.person != asker.incoming.person:
            return Understood(refusal(voice.say("That button is for the person who asked.")), "")
        settles = turn.id if offer.role in (Role.YES, Role.NO) else None
        if settles and self._lapsed(turn):
            return expired
        plan: Plan
        if standing := next((query for query in offer.queries if query.standing), None):
            plan = await self._commands.propose(standing, asker)
        elif offer.queries:
            plan = LookUp(offer.queries)
        elif offer.command:
            plan = await self._commands.run(offer.command, offer.arguments, {}, asker)
        else:
            plan = aside(voice.say("All right, nothing was changed."))
        return Understood(plan, offer.label, settles)

    def _lapsed(self, turn: Turn) -> bool:
        return self._clock() - turn.at > CONVERSATION_PAUSE


def _at_last_place(plan: LookUp, asked: Turn | None) -> LookUp:
    """Someone with no home who sends /forecast means the place that they just asked about."""
    query = plan.queries[0]
    if query.places or query.intent is not Intent.WEATHER or not (asked and asked.context):
        return plan
    return LookUp((replace(query, places=asked.context.places),))
