"""What a message was taken to ask, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agent.domain.question import Question
from agent.domain.response import CommandCall
from agent.reading.candidates import Candidate
from agent.reading.lexicon import Tag
from agent.reading.mentions import Mention, MentionRole
from agent.reading.ranker import Ranked, Ranker, doubts_about, trained_ranker

SURE = 0.89  # a reading this likely is answered without a word of doubt
_SPLIT = 0.3  # with less than this for the best of several readings, the person is asked
_ABOUT_IT, _MAYBE_ABOUT_IT = 0.5, 0.35  # chances that a message is about weather or time at all
_FOOTING_SHARE = 0.35  # a guess that was shown and not corrected has become likelier
_WORTH_OFFERING = 0.005  # the least chance of another reading, beside a guess
_REASONS_SHOWN = 8


@dataclass(frozen=True)
class Reading:
    """With no questions and no call, the message is talk."""

    questions: tuple[Question, ...] = ()
    call: CommandCall | None = None  # a command in plain words
    confidence: float = 1
    runner_up: tuple[Question, ...] = ()  # the next likeliest reading
    is_split: bool = False  # neither is likely enough to answer without asking
    unread: str = ""  # a part that asks something else
    pleasantry: Tag | None = None  # a greeting, thanks and the like, if the message says no more
    guess: tuple[Question, ...] = ()  # for talk that may yet ask about weather or time
    best: Ranked | None = field(default=None, compare=False)
    candidates: Sequence[Candidate] = field(default=(), compare=False)

    @property
    def roles(self) -> list[tuple[Mention, MentionRole]]:
        return [pair for part in self.best.candidate.parts for pair in part.roles] if self.best else []

    @property
    def is_whole(self) -> bool:
        """Whether it says what it asks, as "and tomorrow?" does not."""
        parts = self.best.candidate.parts if self.best else ()
        cores = (part.source.inquiry.core for part in parts)
        return not any(
            one.is_terse and not (one.weather_cues or one.time_cues or one.places) for one in cores
        )

    @property
    def explanation(self) -> str:
        """For whoever debugs a misreading."""
        roles = ", ".join(f"{mention.typed} ({mention.kind}, {role})" for mention, role in self.roles)
        said = [f"confidence {self.confidence:.2f}", roles or "no mentions"]
        if self.best and self.best.candidate.asked:
            for part in self.best.candidate.asked:
                weights = part.source.subjects[part.subject].weights if part.subject else {}
                said.append(
                    f"{part.subject}: " + " ".join(f"{name}{one:+.1f}" for name, one in weights.items())
                )
            reasons = trained_ranker().reasons(
                [*self.best.candidate.choices, doubts_about(self.best)], _REASONS_SHOWN
            )
            said += [f"{name} {weight:+.1f}" for name, weight in reasons]
        return "; ".join(said)


def best_of(candidates: Sequence[Candidate], ranker: Ranker) -> Reading:
    ranked = ranker.rank(candidates)
    talk = next((one for one in ranked if not one.candidate.asked), None)
    about_it = 1 - talk.chance if talk else 1
    if about_it < _MAYBE_ABOUT_IT:
        return Reading(confidence=1 - about_it, best=talk, candidates=candidates)
    ranked = [one for one in ranked if one is not talk]
    best = ranked[0]
    confidence = ranker.confidence(best) * best.candidate.footing**_FOOTING_SHARE
    questions = tuple(replace(one, confidence=confidence) for one in best.candidate.questions)
    if about_it < _ABOUT_IT:
        return Reading(confidence=1 - about_it, guess=questions, best=best, candidates=candidates)
    return Reading(
        questions,
        confidence=confidence,
        runner_up=ranked[1].candidate.questions
        if len(ranked) > 1 and ranked[1].chance > _WORTH_OFFERING
        else (),
        is_split=best.chance < _SPLIT * about_it,
        unread=best.candidate.unread,
        best=best,
        candidates=candidates,
    )
