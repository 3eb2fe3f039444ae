"""Each turn of the conversations as the reader's candidates, marked right or wrong."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.domain.question import Intent, Question
from agent.reading.candidates import Candidate
from agent.reading.ranker import Ranker
from agent.reading.reader import Reader
from agent.reading.situation import Speaker
from agent.sources.places.gazetteer import Gazetteer
from scripts.train_ranker.labels import NOW, Judge, Turn

CONVERSATIONS = Path(__file__).with_name("conversations")
FOLDS = 4


@dataclass(frozen=True)
class Example:
    source: str  # its file
    said: tuple[str, ...]  # the home, and the conversation up to this turn
    turn: Turn
    language: str
    fold: int
    candidates: Sequence[Candidate]
    are_right: Sequence[bool]


def examples_in(files: Iterable[Path], gazetteer: Gazetteer) -> Iterator[Example]:
    reader = Reader(gazetteer, Ranker({}))
    judges = (Judge(gazetteer), Judge(gazetteer, trusts_unknown_names=True))  # the second if none is right
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            yield from _examples_of(json.loads(line), file.stem, reader, judges)


def _examples_of(
    conversation: dict[str, Any], source: str, reader: Reader, judges: Sequence[Judge]
) -> Iterator[Example]:
    """Each turn follows a right reading of the one before, so the conversation ends where there is none."""
    language, turns = conversation["lang"], conversation["turns"]
    fold = zlib.crc32(turns[0]["text"].encode()) % FOLDS
    if (home := next(iter(judges[0].meanings(conversation["home"], None, "en")), None)) is None:
        return
    asked: list[Question] = []
    said: list[str] = []
    for turn in turns:
        speaker = Speaker(
            language, home, before=asked[-4:-1], earlier=said[-2:], may_mistype=True, now=home.local(NOW)
        )
        reading = reader.read(turn["text"], asked[-1] if asked else None, speaker=speaker)
        said.append(turn["text"])
        questions = reading.questions
        if turn["kind"] != "skip":
            readings = {questions, *(one.questions for one in reading.candidates)}
            for judge in judges:
                verdicts = {own: judge.is_right(turn, own, home, language) for own in readings}
                if any(verdicts.values()):
                    break
            are_right = [verdicts[one.questions] for one in reading.candidates]
            if reading.candidates:
                yield Example(
                    source, (home.name.en, *said), turn, language, fold, reading.candidates, are_right
                )
            if not any(verdicts.values()):
                return
            questions = next(
                (one.questions for one in reading.candidates if verdicts[one.questions]), questions
            )
        asked += ([one for one in questions if one.intent is not Intent.TIME] or list(questions))[-1:]
