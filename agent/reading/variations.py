"""Other things that the same mentions may ask. The ranker learns which wording calls for which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.domain.question import Question, Target
from agent.domain.when import When
from agent.reading.clauses import Inquiry
from agent.reading.evidence import Evidence, weigh
from agent.reading.features import Features
from agent.reading.focuses import ranked
from agent.reading.lexicon import Tag
from agent.reading.roles import Selection
from agent.reading.situation import Situation


@dataclass(frozen=True)
class Variation:
    name: str
    question: Question
    evidence: Evidence  # against the question as it stood
    details: Sequence[str] = ()  # features of its own, beside those of the whole inquiry


@dataclass(frozen=True)
class Variations:
    """Of one question, which a selection of the inquiry's mentions gave."""

    question: Question
    inquiry: Inquiry
    selection: Selection
    situation: Situation
    features: Features

    def varied(self, name: str, question: Question, *details: str, **signs: float) -> Variation:
        return Variation(name, question, weigh("variation", **{name: True}, **signs), details)

    def widened(self, name: str, question: Question, **signs: float) -> Variation:
        """For one that has more places or days than the question."""
        compares = self.inquiry.core.has(Tag.COMPARE, Tag.THAN, Tag.THAN_AFTER)
        question = replace(question, focus=ranked(question.focus)) if compares else question
        both = self.inquiry.whole.has(Tag.BOTH, Tag.ADD)
        return self.varied(name, question, compares=compares, both=both, **signs)


def places_of(question: Question) -> list[Target]:
    return list(dict.fromkeys(Target(one.place, None, one.name) for one in question.targets))


def at_places(question: Question, places: Sequence[Target]) -> Question:
    whens = dict.fromkeys(one.when for one in question.targets)
    targets = (Target(place.place, when, place.name) for place in places for when in whens)
    return replace(question, targets=tuple(dict.fromkeys(targets)))


def on_days(question: Question, whens: Sequence[When | None]) -> Question:
    targets = (Target(place.place, when, place.name) for place in places_of(question) for when in whens)
    return replace(question, targets=tuple(dict.fromkeys(targets)))
