"""The whole readings of a message that are worth ranking."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from agent.domain.question import Intent, Question
from agent.domain.when import When
from agent.reading.clauses import Excerpt, Inquiry
from agent.reading.days import days_from_today
from agent.reading.evidence import Choice
from agent.reading.features import LEANING, outline
from agent.reading.focuses import covering
from agent.reading.interpretation import Interpretation, Interpreter
from agent.reading.lexicon import Tag
from agent.reading.mentions import MentionRole
from agent.reading.situation import Situation

_MOST_INQUIRIES = 4
_MOST_CANDIDATES = 40
_AS_ONE = -4  # log-odds that what looks like several inquiries is one
_SURELY_ASKED = 1  # log-odds
_MOST_OPENINGS = 3  # readings of the inquiries so far, with which the next one is read
_LONGEST_SPAN = 16  # days that are told apart


@dataclass(frozen=True, eq=False)
class Candidate:
    """One interpretation of each inquiry."""

    parts: tuple[Interpretation, ...]
    surplus: Sequence[Inquiry] = ()  # those beyond the most that are read

    @cached_property
    def prior(self) -> float:
        return sum(part.prior for part in self.parts)

    @property
    def choices(self) -> list[Choice]:
        return [choice for part in self.parts for choice in part.choices]

    @cached_property
    def asked(self) -> list[Interpretation]:
        return [part for part in self.parts if part.question]

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        questions = [part.question for part in self.asked if part.question]
        return _together(questions, [part.source.inquiry for part in self.asked])

    @cached_property
    def gist(self) -> frozenset[Hashable]:
        """The places and days. The ranker was not taught to tell readings apart by anything finer."""
        situation = self.parts[0].source.situation

        def days(question: Question, when: When | None) -> Iterable[Hashable]:
            if question.intent is Intent.TIME:
                return [(question.origin, when and when.phrases)]
            spanned = days_from_today(when, situation.now)
            return spanned if 0 < len(spanned) <= _LONGEST_SPAN else [spanned]

        return frozenset(
            (outline(one), situation.is_home(target.place) or target.place, day)
            for one in self.questions
            for target in one.targets
            for day in days(one, target.when)
        )

    @property
    def footing(self) -> float:
        """The confidence in the last question, if this one owes it a place or a day."""
        previous = self.parts[0].source.situation.previous
        leans = any(choice.name in LEANING for choice in self.parts[0].choices)
        return previous.confidence if previous and leans else 1

    @property
    def unread(self) -> str:
        """The parts that ask something else."""
        parts = (clause.typed for part in self.parts for clause in _left_out(part))
        return " ".join([*parts, *(inquiry.core.typed for inquiry in self.surplus)])


def candidates_for(inquiries: Sequence[Inquiry], situation: Situation) -> list[Candidate]:
    found = _each_apart(inquiries, situation)
    if 1 < len(inquiries) <= _MOST_INQUIRIES:
        found = [one for one in found if not one.asked or not any(map(_drops_a_question, one.parts))] or found
        found += _as_one(inquiries, situation, found[0].prior)
    return _likeliest(found, _MOST_CANDIDATES)


def _drops_a_question(part: Interpretation) -> bool:
    return part.question is None and any(one.score > _SURELY_ASKED for one in part.source.subjects.values())


def _as_one(inquiries: Sequence[Inquiry], situation: Situation, prior_apart: float) -> list[Candidate]:
    """What looks like two questions may be one, with its place or its day added."""
    whole = Inquiry(
        [one for inquiry in inquiries for one in inquiry.clauses],
        [one for inquiry in inquiries for one in inquiry.asking],
    )
    if whole.core.time_cues and whole.core.weather_cues:
        return []
    parts = [one.parts[0] for one in _each_apart([whole], situation) if one.asked]
    if not parts:
        return []
    # Each likely question adds to a prior, which is no reason to prefer several.
    joined = Choice("one inquiry", prior_apart - parts[0].prior + _AS_ONE, parts[0].source.features.message)
    return [Candidate((replace(part, steps=(*part.steps, joined)),)) for part in parts]


def _each_apart(inquiries: Sequence[Inquiry], situation: Situation) -> list[Candidate]:
    found = [Candidate((), inquiries[_MOST_INQUIRIES:])]
    for inquiry in inquiries[:_MOST_INQUIRIES]:
        readings: dict[Question | None, list[Interpretation]] = {}
        longer = []
        for opening in _likeliest(found, _MOST_OPENINGS):
            last = opening.asked[-1].question if opening.asked else None
            if last not in readings:
                own = replace(situation, previous=last, awaiting_place=False, is_same_message=True)
                readings[last] = Interpreter(inquiry, own if last else situation).interpretations()
            longer += [Candidate((*opening.parts, part), opening.surplus) for part in readings[last]]
        found = longer
    return _likeliest(found, _MOST_CANDIDATES)


def _likeliest(candidates: Sequence[Candidate], most: int) -> list[Candidate]:
    ranked = sorted(candidates, key=lambda one: -one.prior)
    return ranked[:most] + [one for one in ranked[most:] if not one.asked]


def _left_out(part: Interpretation) -> Iterator[Excerpt]:
    inquiry = part.source.inquiry
    if part.question is None:
        yield inquiry.core
        return
    used = [mention.first for mention, role in part.roles if role is not MentionRole.BACKGROUND]
    for clause in inquiry.clauses:
        is_question = clause.has_question_mark or clause.has(Tag.TELL, Tag.WHETHER)
        is_other = clause.has(Tag.VETO) or clause.strays >= 2
        if is_question and is_other and clause not in inquiry.asking and {*used}.isdisjoint(clause.indexes):
            yield clause


def _together(questions: list[Question], inquiries: Sequence[Inquiry]) -> tuple[Question, ...]:
    """In "time and weather in Oslo" the place comes last. Two questions that one card answers become one."""
    for at in reversed(range(len(questions) - 1)):
        first, second = questions[at], questions[at + 1]
        if not inquiries[at].whole.mentions and inquiries[at + 1].whole.mentions:
            is_timed = Intent.TIME not in (first.intent, second.intent)
            targets = tuple(one if is_timed else replace(one, when=None) for one in second.targets)
            first = questions[at] = replace(first, targets=tuple(dict.fromkeys(targets)))
        elif (
            not inquiries[at].whole.times
            and not inquiries[at + 1].whole.places
            and Intent.TIME not in (first.intent, second.intent)
        ):
            first = questions[at] = replace(first, targets=second.targets)  # "is Oslo hot, and humid today?"
        is_same = replace(first, focus=second.focus) == second
        if (
            is_same
            and (focus := covering(first.focus, second.focus))
            and (first.intent is not Intent.TIME or first == second)
        ):
            questions[at : at + 2] = [replace(first, focus=focus)]
    return tuple(questions)
