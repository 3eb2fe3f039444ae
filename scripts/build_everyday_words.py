"""Write the lists of everyday words, from SCOWL for English and jieba's dictionary for Chinese."""

import argparse
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from agent.domain.folding import fold, is_han
from agent.languages import languages
from agent.reading.everyday import FILE_NAME
from agent.sources.places.gazetteer import Gazetteer

_SCOWL_SIZES = (10, 20, 35)  # up to its "small" dictionary
_LEAST_COUNT = 25  # in jieba's corpus
_PEOPLE_PER_MENTION = 400  # a town's name that is met more often than this suggests is an everyday word


def english(share: Path) -> Iterator[str]:
    for kind in ("english", "american", "british"):
        for size in _SCOWL_SIZES:
            words = (share / f"dict/scowl/{kind}-words.{size}").read_text(encoding="latin-1").split()
            yield from (fold(word) for word in words if word.isalpha() and word.islower())


def chinese(gazetteer: Gazetteer) -> Iterator[str]:
    """Those of two characters, of which the longer ones are mostly made."""
    dictionary = Path(find_spec("jieba").origin).with_name("dict.txt")
    for word, count, kind in map(str.split, dictionary.read_text(encoding="utf-8").splitlines()):
        if len(word) == 2 and all(map(is_han, word)) and int(count) >= _LEAST_COUNT:
            population = gazetteer.prominence(word)
            is_town = population is not None and population > int(count) * _PEOPLE_PER_MENTION
            if not (is_town or gazetteer.is_qualifier(word) or (kind == "ns" and population is None)):
                yield fold(word)


def write(code: str, words: Iterable[str]) -> None:
    lines = (" ".join(own) for _, own in groupby(sorted(set(words)), key=lambda word: word[0]))
    (languages()[code].folder / FILE_NAME).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where Debian's scowl is")
    share = parser.parse_args().share
    write("en", english(share))
    shutil.copy(share / "doc/scowl/copyright", languages()["en"].folder / "everyday-copyright.txt")
    with closing(Gazetteer()) as places:
        write("zh", chinese(places))
