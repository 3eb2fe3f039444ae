"""Trains the ranking, and then the confidence on rankings of turns that were held out from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.reading.evidence import Choice
from agent.reading.ranker import Ranked, Ranker, Weights, doubts_about
from scripts.train_ranker.examples import FOLDS, Example
from scripts.train_ranker.fitting import Fitter, Problem

_RANKING_DECAY, _CONFIDENCE_DECAY = 3.0, 5.0
_LEAST_WEIGHT = 0.07


@dataclass(frozen=True)
class Training:
    weights: Weights
    held_out: Sequence[Ranker]  # for each fold, one that has not seen it


def train(examples: Sequence[Example]) -> Training:
    telling = [one for one in examples if any(one.are_right) and not all(one.are_right)]
    problems = [Problem([own.choices for own in one.candidates], one.are_right) for one in telling]
    ranking = _fits(Fitter(problems, _RANKING_DECAY, _LEAST_WEIGHT), telling)
    rankers = [Ranker(weights) for weights in ranking[:FOLDS]]
    bests = [(one, _best_question(one, rankers[one.fold])) for one in examples]
    answered = [(one, best) for one, best in bests if best]
    problems = [_is_it_right(one, best) for one, best in answered]
    confidence = _fits(Fitter(problems, _CONFIDENCE_DECAY, _LEAST_WEIGHT), [one for one, _ in answered])
    *folds, whole = ({**first, **second} for first, second in zip(ranking, confidence, strict=True))
    return Training(whole, [Ranker(weights) for weights in folds])


def _fits(fitter: Fitter, examples: Sequence[Example]) -> list[Weights]:
    """One without each fold, and then one on all of them."""
    return [fitter.fit([float(one.fold != fold) for one in examples]) for fold in range(FOLDS + 1)]


def _best_question(example: Example, ranker: Ranker) -> Ranked | None:
    """None for what is plainly talk, where the confidence is never asked for."""
    ranked = ranker.rank(example.candidates)
    is_talk = not ranked[0].candidate.asked and ranked[0].chance > 0.8
    return None if is_talk else next(one for one in ranked if one.candidate.asked)


def _is_it_right(example: Example, best: Ranked) -> Problem:
    is_right = example.are_right[example.candidates.index(best.candidate)]
    nothing: list[Choice] = []
    return Problem([[doubts_about(best)], nothing], [is_right, not is_right])
