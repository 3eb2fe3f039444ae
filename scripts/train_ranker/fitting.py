"""Fits log-linear weights, so that the right options of each problem get as much chance as can be."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from agent.reading.evidence import Choice
from agent.reading.ranker import PRIOR_SHARE, Weights

_LEAST_SEEN = 3  # times; a rarer feature is left out
_STEPS = 45
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Problem:
    """Options, each a sum of choices, of which at least one is right."""

    options: Sequence[Sequence[Choice]]
    are_right: Sequence[bool]


class Fitter:
    def __init__(self, problems: Sequence[Problem], decay: float, least_weight: float) -> None:
        """`decay` pulls weights towards zero. Those that stay below `least_weight` are dropped."""
        self._decay, self._least_weight = decay, least_weight
        options = [option for problem in problems for option in _differences(problem)]
        sizes = [len(problem.options) for problem in problems]
        self._starts, self._problem_of = np.cumsum([0, *sizes[:-1]]), np.repeat(range(len(sizes)), sizes)
        self._are_right = np.array([flag for problem in problems for flag in problem.are_right])
        choices = {choice: at for at, choice in enumerate(dict.fromkeys(chain(*options)))}
        self._makes = _matrix(([choices[one] for one in own] for own in options), len(choices))
        self._priors = PRIOR_SHARE * np.array([choice.prior for choice in choices])
        seen: dict[str, Counter[str]] = {choice.name: Counter() for choice in choices}
        for choice in choices:
            seen[choice.name].update(iter(choice.features))
        self._names = sorted(
            (name, feature) for name in seen for feature, count in seen[name].items() if count >= _LEAST_SEEN
        )
        columns: dict[str, dict[str, int]] = {name: {} for name in seen}
        for at, (name, feature) in enumerate(self._names):
            columns[name][feature] = at
        rows = (
            sorted(map(columns[one.name].get, columns[one.name].keys() & one.features)) for one in choices
        )
        self._features = _matrix(rows, len(self._names))

    def fit(self, counts: Sequence[float]) -> Weights:
        """`counts` is how much each problem matters."""
        weights = self._minimise(np.array(counts), self._features, np.zeros(len(self._names)))
        (kept,) = np.nonzero(abs(weights) >= self._least_weight)
        weights = self._minimise(np.array(counts), self._features[:, kept], weights[kept])
        fitted: dict[str, dict[str, float]] = {}
        for at, weight in zip(kept, weights, strict=True):
            name, feature = self._names[at]
            fitted.setdefault(name, {})[feature] = round(float(weight), 2)
        return fitted

    def _minimise(self, counts: Vector, features: csr_matrix, start: Vector) -> Vector:
        starts, problem_of = self._starts, self._problem_of
        # Common and rare features are brought to one scale, so that few steps are needed.
        scale = 1 / np.sqrt(self._decay + np.bincount(features.indices, minlength=len(start)) / 50)

        def loss(scaled: Vector) -> tuple[float, Vector]:
            weights = scale * scaled
            scores = self._makes @ (self._priors + features @ weights)
            odds = np.exp(scores - np.maximum.reduceat(scores, starts)[problem_of]) + 1e-30
            right = odds * self._are_right
            total, total_right = np.add.reduceat(odds, starts), np.add.reduceat(right, starts)
            surplus = (odds / total[problem_of] - right / total_right[problem_of]) * counts[problem_of]
            return (
                counts @ np.log(total / total_right) + self._decay / 2 * weights @ weights,
                scale * (features.T @ (self._makes.T @ surplus) + self._decay * weights),
            )

        return (
            scale * minimize(loss, start / scale, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
        )


def _differences(problem: Problem) -> list[list[Choice]]:
    """A choice that all the options make teaches nothing."""
    shared = set(problem.options[0]).intersection(*problem.options)
    return [[choice for choice in option if choice not in shared] for option in problem.options]


def _matrix(rows: Iterable[Sequence[int]], width: int) -> csr_matrix:
    """With a one in each of a row's columns."""
    listed = list(rows)
    columns = np.fromiter(chain(*listed), np.int32)
    return csr_matrix(
        (np.ones(len(columns)), columns, np.cumsum([0, *map(len, listed)])), (len(listed), width)
    )
