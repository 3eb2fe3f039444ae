"""How much of the public question sets is understood without the model.

Four fifths of each set, chosen by a hash, may be looked at while the word files are tuned
(`--misses` lists its failures). The rest is held out, and decides whether a target is met.
"""

import argparse
import json
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import mean, quantiles

from agent.domain.errors import Unanswerable
from agent.domain.folding import fold
from agent.domain.question import Intent
from agent.reading.calculator import calculate
from agent.reading.reader import Reader
from agent.reading.situation import Speaker
from agent.sources.places.gazetteer import Gazetteer
from benchmarks.table import Row, print_table
from tests.agent.reading.queries import resolve_period
from tests.shared_data import SHARED

_MEMORY_PROBE = """
import sys, psutil
texts = sys.stdin.read().splitlines()
bare = psutil.Process().memory_info().rss
import asyncio, sqlite3
from pydantic import Field
before = psutil.Process().memory_info().rss
from agent.reading.reader import Reader
from agent.sources.places.gazetteer import Gazetteer
reader = Reader(Gazetteer())
for text in texts:
    reader.read(text)
print(*(psutil.Process().memory_info().rss - start for start in (bare, before)))
"""
# As shares: at least, or at most where negative.
_TARGETS = {
    "weather questions understood": 0.85,
    "time and date questions understood": 0.70,
    "other requests taken for weather or time": -0.015,
    "place and period right": 0.95,
    "city and date right in dialogues": 0.90,
}


@dataclass(frozen=True)
class Outcome:
    measure: str
    language: str
    is_tuning: bool
    holds: bool
    detail: str


def load(name):
    lines = (SHARED / "questions" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def is_tuning(identifier):
    """Translations of one sentence share the last part of their ids, and so stay on one side."""
    return zlib.crc32(identifier.rpartition(":")[2].encode()) % 5 < 4


def overlaps(found, labelled):
    """One holds the other, or both are absent."""
    if not found or not labelled:
        return not found and not labelled
    found, labelled = _letters(found), _letters(labelled)
    return found in labelled or labelled in found


def is_same(found, labelled):
    """To the letter, apart from case, spaces and punctuation."""
    return _letters(found) == _letters(labelled)


def _letters(text):
    return "".join(filter(str.isalnum, fold(text or "")))


def subject_of(question):
    """The sets count the usual weather, the sea and warnings as weather."""
    return question.intent if question.intent in (Intent.TIME, Intent.CALC) else Intent.WEATHER


def words_of(question):
    return " ".join(dict.fromkeys(target.when.words for target in question.targets if target.when))


def question_outcomes(reader, rows) -> Iterator[Outcome]:
    for row in rows:
        reading = reader.read(row["text"])
        queries = reading.questions
        intents = {subject_of(query) for query in queries}
        taken = bool(intents & {Intent.WEATHER, Intent.TIME})
        results = {}
        if row["intent"] == "other":
            results["other requests taken for weather or time"] = taken
            loose = queries or reading.guess
            results["other requests taken by the loose reading"] = any(
                query.intent is not Intent.CALC for query in loose
            )
        elif row["intent"] == "calc":
            results["calculations understood and evaluated"] = Intent.CALC in intents and evaluates(
                queries[0]
            )
        else:
            subject = "weather" if row["intent"] == "weather" else "time and date"
            results[f"{subject} questions understood"] = row["intent"] in intents
            if row["intent"] in intents and row["slots_labelled"]:
                results |= slot_results(queries[0], row)
        read = [(query.intent.value, query.places, words_of(query), query.origin) for query in queries]
        detail = f"{row['text']} -> {read}, labelled {row['place']}, {row['when']}"
        for measure, holds in results.items():
            yield Outcome(measure, row["lang"], is_tuning(row["id"]), holds, detail)


def slot_results(query, row):
    """The sources leave many places and times unlabelled, so the two cases are counted apart."""
    place = any(overlaps(name, row["place"]) for name in query.places or [None])
    when = overlaps(words_of(query), row["when"])
    results = {"place and period right, counting an unlabelled one as absent": place and when}
    if row["place"] or row["when"]:
        results["place and period right"] = (place or not row["place"]) and (when or not row["when"])
        results["place and period exactly as labelled"] = (
            not row["place"] or any(is_same(name, row["place"]) for name in query.places)
        ) and (not row["when"] or is_same(words_of(query), row["when"]))
    return results


def evaluates(query):
    try:
        return bool(calculate(query.arguments["expression"]))
    except Unanswerable:
        return False


def dialogue_outcomes(reader) -> Iterator[Outcome]:
    """The person has no home, so a question without a city is followed by "Where?"."""
    for dialogue in load("dialogues"):
        previous = None
        for turn in dialogue["turns"]:
            queries = reader.read(turn["text"], previous, bool(previous and not previous.places)).questions
            previous = queries[-1] if queries else previous
            if any(act.startswith(("INFORM", "REQUEST")) for act in turn["acts"]):
                measure, holds = "city and date right in dialogues", bool(queries)
                holds = holds and overlaps(" ".join(previous.places), turn["city"])
                holds = holds and overlaps(words_of(previous), turn["date"])
            else:
                measure, holds = "closing turns taken for questions", bool(queries)
            detail = f"{turn['text']} -> {queries}, labelled {turn['city']}, {turn['date']}"
            yield Outcome(measure, dialogue["lang"], is_tuning(dialogue["id"]), holds, detail)


def period_outcomes() -> Iterator[Outcome]:
    for row in load("when"):
        now, start, end = (
            datetime.fromisoformat(row[key]).replace(tzinfo=UTC) for key in ("reference", "start", "end")
        )
        try:
            period = resolve_period(row["text"], now)
        except Unanswerable:
            period = None
        results = {"date expressions read": period is not None}
        if period:
            meets = (period.start < end and start < period.end) or start == period.start
            results["of those, overlapping the labelled period"] = meets
            results["of those, with the same start and end"] = (period.start, period.end) == (start, end)
        found = period and f"{period.start} to {period.end}"
        detail = f"{row['text']} at {now:%a %F %R} -> {found}, labelled {start} to {end}"
        for measure, holds in results.items():
            yield Outcome(measure, row["lang"], is_tuning(row["text"]), holds, detail)


def outcomes(reader):
    return [*question_outcomes(reader, load("questions")), *dialogue_outcomes(reader), *period_outcomes()]


def share_rows(results) -> Iterator[Row]:
    def share(flags):
        return f"{mean(flags):.1%} ({sum(flags)}/{len(flags)})" if flags else "none"

    measures = dict.fromkeys([*_TARGETS, *(outcome.measure for outcome in results)])
    for measure in measures:
        for language in ("en", "zh"):
            own = [
                outcome for outcome in results if (outcome.measure, outcome.language) == (measure, language)
            ]
            held_out = [outcome.holds for outcome in own if not outcome.is_tuning]
            if not held_out:
                continue
            value = f"{share(held_out)}; tuning part {share([one.holds for one in own if one.is_tuning])}"
            name = f"{measure}, {language}"
            if (target := _TARGETS.get(measure)) is None:
                yield Row(name, value)
            elif target > 0:
                yield Row(name, value, f"{target:.0%} or more", mean(held_out) >= target)
            else:
                yield Row(name, value, f"{-target:.1%} or less", mean(held_out) <= -target)


def chat_cost(reader) -> Row:
    spans = []
    for conversation in load("conversations"):
        asked, said = [], []
        for turn in conversation["turns"]:
            speaker = Speaker(conversation["lang"], before=asked[-4:-1], earlier=said[-2:], may_mistype=True)
            started = time.thread_time()
            asked += reader.read(turn["text"], asked[-1] if asked else None, speaker=speaker).questions[-1:]
            spans.append((time.thread_time() - started) * 1000)
            said.append(turn["text"])
    value = f"mean {mean(spans):.2f} ms of CPU, 95th percentile {quantiles(spans, n=20)[-1]:.2f} ms"
    return Row("one message in a chat conversation, warm", value, "3 ms", mean(spans) <= 3)


def cost_rows(reader) -> Iterator[Row]:
    questions = load("questions")
    for language in ("en", "zh"):
        spans = []
        for text in (row["text"] for row in questions if row["lang"] == language):
            started = time.thread_time()
            reader.read(text)
            spans.append((time.thread_time() - started) * 1000)
        value = f"mean {mean(spans):.2f} ms of CPU, 95th percentile {quantiles(spans, n=20)[-1]:.2f} ms"
        yield Row(f"one message, warm, {language}", value, "3 ms", mean(spans) <= 3)
    yield chat_cost(reader)
    texts = "\n".join(row["text"] for row in questions)
    probe = subprocess.run(
        [sys.executable, "-c", _MEMORY_PROBE], input=texts, capture_output=True, encoding="utf-8", check=True
    )
    megabytes, own = (int(size) / 1e6 for size in probe.stdout.split())
    value = f"{megabytes:.1f} MB; {own:.1f} MB without asyncio, SQLite and pydantic, which the bot has anyway"
    yield Row("memory added by the reader and the gazetteer", value, "25 MB", megabytes <= 25)


def measure() -> list[Row]:
    if not SHARED.is_dir():
        return [Row("understanding", "not measured: no shared/ folder beside the checkout")]
    with closing(Gazetteer()) as gazetteer:
        reader = Reader(gazetteer)
        return [*share_rows(outcomes(reader)), *cost_rows(reader)]


def print_misses():
    with closing(Gazetteer()) as gazetteer:
        results = [outcome for outcome in outcomes(Reader(gazetteer)) if outcome.is_tuning]
    for outcome in sorted(results, key=lambda outcome: (outcome.measure, outcome.language)):
        if outcome.holds == ("taken" in outcome.measure):
            print(f"{outcome.measure}: {outcome.detail}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list the failures in the tuning part")
    if parser.parse_args().misses:
        print_misses()
    else:
        print_table(measure())
