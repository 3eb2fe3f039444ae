"""One message beside what came before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from agent.domain.question import OWN_CLOCK, Intent, Question
from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.interpretation import Interpreter
from agent.reading.mentions import MentionKind
from agent.reading.parser import Parser
from agent.reading.references import about_someone, recalled, resumed, speaks_of_someone
from agent.reading.row import Row
from agent.reading.situation import Situation, Speaker


@dataclass(frozen=True)
class MessageInContext:
    parser: Parser
    row: Row
    speaker: Speaker
    last_asked: Question | None
    awaiting_place: bool

    def leaning(self) -> tuple[Excerpt, Question | None]:
        """The message with its mentions, and the question that it leans on."""
        quoted, previous = self._quoted(), self.last_asked
        message = self.parser.message(self.row, self.speaker, quoted or previous)
        if quoted:
            return message, quoted
        if self.awaiting_place:  # a place that could not be found is not carried on
            is_known = self.parser.finder.gazetteer.prominence
            return message, previous and previous.at(*filter(is_known, previous.places))
        if previous and previous.origin and not message.time_cues and message.weather_cues:
            # Of a conversion's two clocks, the talk goes on about the one that is not the person's own.
            away = [
                one
                for one in (*previous.places, previous.origin)
                if one != OWN_CLOCK and not self._is_home(one)
            ]
            previous = previous.at(*sorted(away, key=self.parser.finder.gazetteer.is_qualifier)[:1])
        if speaks_of_someone(message) and (theirs := about_someone(message, previous, self._earlier)):
            there = (
                replace(one, kind=MentionKind.THERE, name=None) if one.kind is MentionKind.PERSONAL else one
                for one in message.mentions
            )
            return replace(message, mentions=list(there)), theirs
        if (leant_on := resumed(message, previous, self.speaker.before)) is not previous:
            message = self.parser.message(self.row, self.speaker, leant_on)
        return message, leant_on

    def situation(self, message: Excerpt, previous: Question | None) -> Situation:
        speaker = self.speaker
        is_placed = any(one.name for one in message.places)
        is_alone = speaker.quoted or (is_placed and message.times)
        asked = (*speaker.before, previous) if previous else ()
        return Situation(
            previous,
            speaker.before,
            self.awaiting_place,
            recalled=() if is_alone else recalled(self._earlier, asked, partial(self._settled, asked)),
            long_shots=self.parser.long_shots(self.row, speaker),
            is_home=self._is_home,
            now=speaker.now,
        )

    @cached_property
    def _earlier(self) -> list[list[Inquiry]]:
        return [self.parser.earlier(text, self.speaker) for text in self.speaker.earlier]

    def _quoted(self) -> Question | None:
        """The place and day of the text that is replied to, as if they had been asked about."""
        if not self.speaker.quoted or not (
            inquiries := self.parser.earlier(self.speaker.quoted, self.speaker)
        ):
            return None
        question = Interpreter(inquiries[-1], Situation()).as_weather()
        return Question(Intent.WEATHER, question.targets) if question.places or question.when else None

    def _settled(self, asked: Sequence[Question], name: str) -> str:
        """The namesake that the name was taken for, if a question has kept one."""
        kept = [place for one in asked for place in one.places if place.startswith("#")]
        return next((one for one in reversed(kept) if one in self.parser.finder.references(name)), name)

    def _is_home(self, name: str | None) -> bool:
        home = self.speaker.home
        if name is None or home is None:
            return name is None
        return name == home.reference or home.reference in self.parser.finder.references(name)
