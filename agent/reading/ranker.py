"""Compares whole readings, and says how likely the best is to be right. `make ranker` trains it."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path

from agent.reading.candidates import Candidate
from agent.reading.doubts import is_always_a_guess, signs_of_doubt
from agent.reading.evidence import Choice, chance_of, score_of, shares

TRAINED = Path(__file__).with_name("ranker.json")
PRIOR_SHARE = 0.7  # the set weights are surer than they should be
Weights = Mapping[str, Mapping[str, float]]  # log-odds, by choice and feature

_SUREST = 7  # log-odds
A_GUESS = 0.6  # the confidence of a reading that always shows doubt


@dataclass(frozen=True)
class Ranked:
    candidate: Candidate
    chance: float  # among the candidates, with those that have the same gist


class Ranker:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def rank(self, candidates: Sequence[Candidate]) -> list[Ranked]:
        """Likeliest first. Of those with one gist, the first that is given stands for all."""
        if len(candidates) == 1:
            return [Ranked(candidates[0], 1)]
        choices = [one.choices for one in candidates]
        scores = {choice: self.score(choice) for choice in {choice for own in choices for choice in own}}
        chances: dict[Hashable, float] = defaultdict(float)
        first: dict[Hashable, Candidate] = {}
        for one, chance in zip(
            candidates, shares([sum(map(scores.__getitem__, own)) for own in choices]), strict=True
        ):
            chances[one.gist] += chance
            first.setdefault(one.gist, one)
        return sorted(
            (Ranked(first[gist], chance) for gist, chance in chances.items()), key=lambda one: -one.chance
        )

    def confidence(self, best: Ranked) -> float:
        """That it is right, given that no candidate may be."""
        chance = chance_of(self.score(doubts_about(best)))
        return min(chance, A_GUESS) if any(map(is_always_a_guess, best.candidate.asked)) else chance

    def score(self, choice: Choice) -> float:
        weights = self._weights.get(choice.name, {})
        return PRIOR_SHARE * choice.prior + sum(map(weights.get, choice.features, repeat(0)))

    def reasons(self, choices: Iterable[Choice], count: int) -> list[tuple[str, float]]:
        """The trained weights that count most."""
        held = (
            (f"{choice.name} / {feature}", weight)
            for choice in choices
            for feature in sorted(choice.features)
            if (weight := self._weights.get(choice.name, {}).get(feature))
        )
        return sorted(held, key=lambda pair: -abs(pair[1]))[:count]


def doubts_about(best: Ranked) -> Choice:
    """What speaks for and against the best reading being right at all."""
    asked = best.candidate.asked
    features = {choice.name for part in asked for choice in part.choices}.union(*map(signs_of_doubt, asked))
    return Choice("right", min(score_of(best.chance), _SUREST), features)


@cache
def trained_ranker() -> Ranker:
    shared = cache(float)  # few of the weights differ
    return Ranker(json.loads(TRAINED.read_text(encoding="utf-8"), parse_float=shared))
