"""Train the ranker, write its weights, and say how it does on turns that it was not trained on."""

import argparse
import gc
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing

from agent.reading.ranker import TRAINED, Ranker
from agent.reading.reading import SURE, best_of
from agent.sources.places.gazetteer import Gazetteer
from scripts.train_ranker.examples import CONVERSATIONS, Example, examples_in
from scripts.train_ranker.training import train


def verdict(example: Example, ranker: Ranker) -> tuple[bool, bool]:
    """Whether it is read rightly, and whether doubt is shown. Leaving a question alone counts as doubt."""
    reading = best_of(example.candidates, ranker)
    is_right = example.are_right[example.candidates.index(reading.best.candidate)]
    if not (reading.questions or reading.guess):
        return is_right, not is_right
    return is_right, not reading.questions or reading.confidence < SURE


def report(examples: Sequence[Example], rankers: Sequence[Ranker], lists_misses: bool) -> Iterator[str]:
    verdicts = defaultdict(list)
    for one in examples:
        is_right, shows_doubt = verdict(one, rankers[one.fold])
        verdicts[one.source, one.language].append((is_right, shows_doubt))
        if lists_misses and not is_right:
            yield f"{'hedged' if shows_doubt else 'wrong'}: {' → '.join(one.said)}"
    for (source, language), own in sorted(verdicts.items()):
        right = [shows_doubt for is_right, shows_doubt in own if is_right]
        yield (
            f"{source}, {language}: {len(right) / len(own):.1%} of {len(own)} right, "
            f"{own.count((False, False)) / len(own):.1%} confidently wrong; "
            f"{sum(right) / len(right):.0%} of the right ones show doubt"
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.train_ranker", description=__doc__)
    parser.add_argument("--misses", action="store_true", help="also list the turns that were misread")
    options = parser.parse_args()
    gc.disable()  # every example is kept to the end, so collecting would only take time
    with closing(Gazetteer()) as gazetteer:
        examples = list(examples_in(sorted(CONVERSATIONS.glob("*.jsonl")), gazetteer))
        training = train(examples)
        weights = json.dumps(training.weights, ensure_ascii=False, indent=0, sort_keys=True)
        TRAINED.write_text(weights + "\n", encoding="utf-8")
        print(*report(examples, training.held_out, options.misses), sep="\n")


if __name__ == "__main__":
    main()
