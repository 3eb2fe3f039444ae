"""How well the figure check tells a model's wrong answers from its right ones. `-v` lists its mistakes."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from agent.model.figures import agrees
from benchmarks.table import Row, print_table

DATA = Path(__file__).with_name("data")
SETS = {"tuning set": "figure_answers.toml", "held-out set": "figure_answers_held_out.toml"}
LEAST_CAUGHT = 0.98
MOST_DROPPED = 0.05


@dataclass(frozen=True)
class Labelled:
    words: str
    facts: str
    is_right: bool

    @property
    def is_shown(self):
        return agrees(self.words, self.facts)


def answers(file):
    turns = tomllib.loads((DATA / file).read_text(encoding="utf-8"))["turn"]
    return [
        Labelled(words, turn["facts"], label == "right")
        for turn in turns
        for label in ("right", "wrong")
        for words in turn[label]
    ]


def _dropped(labelled):
    count = sum(not answer.is_shown for answer in labelled)
    return count / len(labelled), f"{count} of {len(labelled)} ({count / len(labelled):.1%})"


def measure() -> list[Row]:
    rows = []
    for name, file in SETS.items():
        labelled = answers(file)
        share, text = _dropped([answer for answer in labelled if not answer.is_right])
        rows.append(
            Row(f"Wrong answers caught, {name}", text, f"≥ {LEAST_CAUGHT:.0%}", share >= LEAST_CAUGHT)
        )
        share, text = _dropped([answer for answer in labelled if answer.is_right])
        rows.append(
            Row(f"Right answers dropped, {name}", text, f"≤ {MOST_DROPPED:.0%}", share <= MOST_DROPPED)
        )
    return rows


if __name__ == "__main__":
    print_table(measure())
    if "-v" in sys.argv:
        for answer in (answer for file in SETS.values() for answer in answers(file)):
            if answer.is_shown != answer.is_right:
                print("dropped:" if answer.is_right else "missed: ", repr(answer.words))
