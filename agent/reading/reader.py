"""Reads a message, or a command's or a tool's arguments, into questions."""

from dataclasses import replace

from agent.domain.question import Focus, Intent, Question, targets_at
from agent.domain.response import CommandCall
from agent.reading.arguments import argument_question, places_in_answer
from agent.reading.arithmetic import read_arithmetic
from agent.reading.candidates import candidates_for
from agent.reading.clauses import Excerpt, split_inquiries
from agent.reading.context import MessageInContext
from agent.reading.keywords import command_meant
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionKind
from agent.reading.parser import Parser
from agent.reading.periods import read_when
from agent.reading.pieces import LONGEST_TEXT
from agent.reading.ranker import A_GUESS, Ranker, trained_ranker
from agent.reading.reading import Reading, best_of
from agent.reading.references import swapped
from agent.reading.short_answers import short_answer
from agent.reading.situation import ANYONE, Speaker
from agent.reading.wishes import proposal_in
from agent.reading.wishes.amendments import amended
from agent.reading.wishes.subscriptions import is_wish_for_later
from agent.sources.places.coordinates import read_position
from agent.sources.places.gazetteer import Gazetteer

_SURE_TOWN = 0.8  # the chance that its words are a place
_PLEASANTRIES = (Tag.ABILITIES, Tag.THANKS, Tag.FAREWELL, Tag.GREETING, Tag.COURTESY)


class Reader:
    def __init__(self, gazetteer: Gazetteer, ranker: Ranker | None = None) -> None:
        self._ranker = ranker or trained_ranker()
        self._gazetteer = gazetteer
        self._parser = Parser(gazetteer)

    def read(
        self,
        text: str,
        previous: Question | None = None,
        awaiting_place: bool = False,
        speaker: Speaker = ANYONE,
    ) -> Reading:
        text = text.rstrip("~\uff5e ")  # a friendly tone, and no range
        if len(text) > LONGEST_TEXT or not (row := self._parser.row(text, speaker, previous)).tokens:
            return Reading()
        has_number = any(token.has(Tag.NUMBER, Tag.MARK) or token.when or token.value for token in row.tokens)
        if has_number and (expression := read_arithmetic(text, row.lexicon)):
            return Reading((Question(Intent.CALC, arguments={"expression": expression}),))
        if previous and (previous.intent is Intent.CALC or not isinstance(previous.intent, Intent)):
            previous = None
        may_qualify = previous and previous.places and self._gazetteer.is_qualifier(text)
        may_be_place = awaiting_place and not (may_qualify or short_answer(text))
        if may_be_place and (places := places_in_answer(row, self._parser.finder)):
            return Reading(((previous or Question(Intent.WEATHER)).at(*places),))
        context = MessageInContext(self._parser, row, speaker, previous, awaiting_place)
        message, previous = context.leaning()
        if turned := swapped(message, previous):
            return Reading((turned,))
        if call := proposal_in(message, previous):
            return Reading(call=call)
        inquiries = split_inquiries(row, message.mentions)
        reading = Reading()
        is_for_others = row.after(-1, Tag.ASK, Tag.COURTESY, Tag.PAUSE).has(Tag.DICTATION)
        if not (
            is_for_others
            or message.has(Tag.CANCEL)
            or any(is_wish_for_later(inquiry.core) for inquiry in inquiries)
        ):
            reading = best_of(candidates_for(inquiries, context.situation(message, previous)), self._ranker)
        if awaiting_place and previous:
            reading = _after_a_missing_place(reading, message, previous)
        return reading if reading.questions else _without_a_question(reading, message)

    def amended(self, text: str, proposed: CommandCall) -> CommandCall | None:
        """The proposal with what the message corrects in it, if that is all that the message does."""
        if len(text) > LONGEST_TEXT:
            return None
        return amended(self._parser.message(self._parser.row(text)), proposed)

    def mentions(self, text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Every place and every time as it was typed, whatever its role."""
        found = self._parser.message(self._parser.row(text[:LONGEST_TEXT])).mentions
        places = (one.typed for one in found if one.is_named and one.chance > 0.5)
        return tuple(dict.fromkeys(places)), tuple(dict.fromkeys(one.typed for one in found if one.is_time))

    def read_arguments(self, text: str) -> Question:
        """Words that are not a period or a focus are the place."""
        if (
            len(text) > LONGEST_TEXT
            or read_position(text)
            or (" " in text and self._gazetteer.prominence(text))
        ):
            return Question(Intent.WEATHER).at(text)
        return argument_question(self._parser.row(text), self._parser.finder)

    def question_at(self, intent: Intent, place: str, when: str) -> Question:
        """For a field that holds a place. It is read further only if that finds well-known places in it."""
        read = self.question(intent, place, when)
        is_known = all(map(self._gazetteer.prominence, read.places)) and read.focus is Focus.GENERAL
        return read if is_known or not place else self.question(intent, "", when).at(place)

    def focus(self, words: str) -> Focus:
        """For the name of a focus, or a word that asks for one."""
        return Focus(words) if words in list(Focus) else self.read_arguments(words).focus

    def question(self, intent: Intent, place: str, when: str, focus: Focus = Focus.GENERAL) -> Question:
        """For a place and a time given apart. Words that mean nothing are kept, to be reported."""
        where = self.read_arguments(place) if place and not self.is_here(place) else Question(intent)
        period = self.read_arguments(when) if when else Question(intent)
        origin = period.origin or where.origin
        if period.places and intent is Intent.TIME and period.when:
            origin = period.places[0]
        elif period.places:
            period = Question(intent, targets_at((), read_when(when)))
        focus = next((own for own in (period.focus, where.focus) if own is not Focus.GENERAL), focus)
        targets = targets_at(where.places, period.when or where.when)
        return Question(intent, targets, focus, origin, units=period.units or where.units)

    def place_alone(self, text: str) -> str | None:
        """The place, if an answer to "Where?" names one and says nothing else."""
        if len(text) > LONGEST_TEXT or short_answer(text):
            return None
        row = self._parser.row(text)
        places = places_in_answer(row, self._parser.finder)
        if not places:  # "I live in Leeds"
            message = self._parser.message(row)
            small = (Tag.SELF, Tag.AT, Tag.MY_HOME, Tag.LIVES, Tag.PARTICLE, Tag.STOP)
            if not message.times and all(word.has(*small) for word in message.words):
                places = tuple(one.name for one in message.places if one.name)
        return places[0] if len(places) == 1 else None

    def bare_name(self, text: str) -> str:
        """A personal name without the "my" before it or the "'s" after it."""
        row = self._parser.row(text[:LONGEST_TEXT])
        first, last = 0, len(row.tokens) - 1
        while first < last and row[first].has(Tag.SELF, Tag.AT, Tag.POSSESSIVE):
            first += 1
        while first < last and row[last].has(Tag.POSSESSIVE):
            last -= 1
        return row.typed(first, last) if row.tokens and len(text) <= LONGEST_TEXT else text

    def is_yes(self, text: str) -> bool:
        return short_answer(text) == "yes"

    def is_no(self, text: str) -> bool:
        return short_answer(text) == "no"

    def is_the_other(self, text: str) -> bool:
        return short_answer(text) == "other"

    def ordinal(self, text: str) -> int | None:
        """Which of some choices the message picks, counted from 1."""
        answer = short_answer(text) or ""
        return (int(answer) or None) if answer.isdigit() else None

    def is_here(self, text: str) -> bool:
        """Whether a place argument means the person's own place, or only fills the blank."""
        text = text.replace("_", " ")
        tokens = self._parser.row(text).tokens if len(text) <= LONGEST_TEXT else []
        says_here = any(token.has(Tag.HERE) for token in tokens) and not any(
            token.is_name for token in tokens
        )
        return says_here or short_answer(text) == "nowhere"


def _after_a_missing_place(reading: Reading, message: Excerpt, previous: Question) -> Reading:
    """A town in the story may be that place. And home, where none is named, may not be what is meant."""
    towns = [one.name for one in message.places if one.name and one.population and one.chance > _SURE_TOWN]
    is_placed = any(one.places or one.intent is Intent.TIME for one in reading.questions) or any(
        one.kind is MentionKind.HERE for one in message.places
    )
    if not reading.questions and len(towns) == 1:
        reading = Reading((previous.at(*towns),))
    elif is_placed or not reading.questions:
        return reading
    guesses = tuple(replace(one, confidence=A_GUESS) for one in reading.questions)
    return replace(reading, questions=guesses, confidence=min(reading.confidence, A_GUESS))


def _without_a_question(reading: Reading, message: Excerpt) -> Reading:
    if command := command_meant(message.row.text):
        return Reading(call=CommandCall(command))
    if message.has(Tag.CANCEL) and not (message.strays or message.has(Tag.VETO, Tag.ERRAND)):
        return Reading(call=CommandCall("subscriptions"))
    return replace(reading, pleasantry=_pleasantry(message))


def _pleasantry(message: Excerpt) -> Tag | None:
    if message.has(Tag.ABILITIES):
        return Tag.ABILITIES if message.strays <= 1 else None
    is_all = message.strays <= 3 and not message.has(Tag.VETO) and not (message.asks and message.strays)
    return next(
        (
            tag
            for tag in _PLEASANTRIES
            if message.has(tag) and is_all and (tag is not Tag.COURTESY or not message.strays)
        ),
        None,
    )
