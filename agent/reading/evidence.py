"""Named features, weighed as log-odds. weights.toml holds every weight, for all languages alike."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp, log
from pathlib import Path

from agent.domain.question import Question


@dataclass(frozen=True)
class Evidence:
    """What speaks for and against one guess."""

    weights: Mapping[str, float]  # of the features that hold

    @property
    def score(self) -> float:
        return sum(self.weights.values())

    @property
    def chance(self) -> float:
        return chance_of(self.score)


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    """One decision on the way to a reading."""

    name: str
    prior: float  # log-odds, by the weights that were set
    features: Iterable[str]  # which the ranker weighs for a choice of this name


Way = tuple[Question, tuple[Choice, ...]]  # and the choices that lead to it, of which the first has the prior


def weigh(table: str, **features: float) -> Evidence:
    """A feature is a truth value or a count."""
    weights = _weights()[table]
    holding = {name: weights[name] * count for name, count in features.items() if count}
    return Evidence({"prior": weights["prior"], **holding})


def chance_of(score: float) -> float:
    return 1 / (1 + exp(-max(-30, min(30, score))))


def score_of(chance: float) -> float:
    return log(max(chance, 1e-9) / max(1 - chance, 1e-9))


def shares(scores: Sequence[float]) -> list[float]:
    """The chance of each of several guesses, of which one is right."""
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    return [one / total for one in odds]


@cache
def _weights() -> Mapping[str, Mapping[str, float]]:
    return tomllib.loads(Path(__file__).with_name("weights.toml").read_text(encoding="utf-8"))
