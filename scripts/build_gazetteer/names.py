"""The keys that each place is found by, and how much each weighs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from babel.core import Locale, get_global
from babel.languages import get_official_languages
from english_words import get_english_words_set  # type: ignore[import-untyped]

from agent.domain.folding import has_han
from agent.sources.places.gazetteer import local_key
from agent.sources.places.ranking import CLEAR_LEAD, SURE_LEAD, NameRole, kilometres
from agent.sources.places.spelling import key_of
from scripts.build_gazetteer.entries import Feature

Index = dict[str, dict[Feature, tuple[NameRole, float]]]

_FOREIGN_NAMES_FROM = 100_000  # the weight from which a town is also found by its names in other languages
_OWN_SCRIPT_FROM = 15_000  # people
_TRANSLATED_REGIONS_FROM = 1_000_000  # a lesser one's foreign name is too often a word, as "lugar" is
_ALL_SCRIPTS_FROM = 1_000_000
_WIDELY_NAMED = 8  # other names
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
# The first word of a letter's Unicode name, where it is not the English name of its script.
_LETTERS_OF = {"Beng": "BENGALI", "Kore": "HANGUL", "Jpan": "HIRAGANA"}
_GENERIC = re.compile(
    r"( ?((north|south|east|west)(ern)?|far|upper|lower|central|centre|capital|federal|national|coast"
    r"|islands?|lakes|rivers|plateau|delta|highlands|mountain|unity|maritime|littoral"
    r"|region|district|state|province))+"
    r"|([东南西北中]{1,2}[部方央]?|首都|山地|高原|海岸|沿海|滨海|湖泊|河流|群岛|三角洲|团结|联邦)(大区|地区|[省州区])?"
)
_CHINESE_TITLE = re.compile(r"(?<=..)(特别市|广域市|自治区|共和国|大区|[市省州县府邦区])$")


def index_names(towns: list[Feature], areas: list[Feature], meanings: dict[str, list[Feature]]) -> Index:
    index: Index = defaultdict(dict)
    for entry in (*towns, *areas):
        for role, names in (
            (NameRole.MAIN, _main_names(entry)),
            (NameRole.CODE, entry.codes),
            (NameRole.ALTERNATE, _alternates(entry)),
        ):
            for key in filter(None, map(key_of, names)):
                # Whoever writes 丽水 more likely means Zhejiang's than Korea's.
                is_at_home = entry.country_code == "CN" and has_han(key)
                index[key].setdefault(entry, (role, entry.weight * (3 if is_at_home else 1)))
    for entry in (*towns, *areas):
        _add_translations(index, entry)
    for key, holders in index.items():
        _yield_to_towns(key, holders)
        _demote_obscure(holders)
        _demote_alternates(holders)
    for key, entries in meanings.items():
        top = max((weight for _, weight in index[key].values()), default=0) * (SURE_LEAD + 1)
        index[key].update(dict.fromkeys(entries, (NameRole.MAIN, top or entries[0].weight)))
    return index


def _add_translations(index: Index, entry: Feature) -> None:
    """One that is an English word, or another town's own name, counts only for readers of its language."""
    is_lesser_region = entry.seat and entry.country and entry.population < _TRANSLATED_REGIONS_FROM
    for language, name in entry.translations.items():
        for key in dict.fromkeys(map(key_of, (name, name.translate(_UMLAUTS), name.replace("・", "")))):
            holders = index.get(key, {})
            bearers = {other: weight for other, (role, weight) in holders.items() if role is NameRole.MAIN}
            is_its_seats = entry.country and entry.seat in holders
            if len(key) < 2 or entry in bearers or is_its_seats or (is_lesser_region and key.isascii()):
                continue
            is_word = key.isascii() and _is_plain_english(key)
            is_taken = bearers and (entry.seat or max(bearers.values()) * 30 > entry.weight)
            if not is_word:
                index[key][entry] = (NameRole.ALTERNATE if is_taken else NameRole.MAIN, entry.weight)
            if is_word or (is_taken and not entry.seat):
                index[local_key(language, key)][entry] = (NameRole.MAIN, entry.weight)


def _main_names(entry: Feature) -> Iterator[str]:
    yield from (entry.en, entry.zh or "", *entry.names)
    if entry.country_code == "TW" and entry.zh and not entry.seat:
        yield from (entry.zh + title for title in "区镇乡")  # the sources do not say which it is
    if entry.en.startswith("The ") and entry.population > 100_000:
        yield entry.en.removeprefix("The ")
    if entry.seat and entry.country and not entry.region:
        yield from (f"{entry.en} state", f"{entry.en} province")
        if entry.zh and entry.country_code != "CN":
            short = _CHINESE_TITLE.sub("", entry.zh)
            yield from (short, f"{short}州", f"{short}省")


def _alternates(entry: Feature) -> Iterator[str]:
    if entry.seat and entry.country and not entry.region:
        yield f"state of {entry.en}"
    for name in entry.alternates:
        key = key_of(name)
        if has_han(key):
            if len(key) > 1:
                yield from (name, _CHINESE_TITLE.sub("", key) if key.endswith("市") else "")
        elif not key.isascii():
            if len(key) > 1 and _is_in_a_wanted_script(key, entry):
                yield name
        elif (
            (entry.weight >= _FOREIGN_NAMES_FROM or entry.seat or _is_respelling(key, entry))
            and len(key) > 3
            # Names in lower case are machine transliterations, and names in capitals are codes.
            and name[0].isupper()
            and not name.isupper()
            and not _is_plain_english(key)
        ):
            yield name


def _is_in_a_wanted_script(key: str, entry: Feature) -> bool:
    script = unicodedata.name(key[0], "?").split()[0]
    if script == "LATIN" or entry.population < _OWN_SCRIPT_FROM:
        return False
    return entry.population >= _ALL_SCRIPTS_FROM or script in _scripts_of(entry.country_code)


@cache
def _scripts_of(country_code: str) -> frozenset[str]:
    languages = get_official_languages(country_code, regional=True, de_facto=True)
    tags = (get_global("likely_subtags").get(language, language).split("_") for language in languages)
    codes = {part for tag in tags for part in tag if len(part) == 4}
    return frozenset(_LETTERS_OF.get(code) or Locale("en").scripts.get(code, code).upper() for code in codes)


def _is_respelling(key: str, entry: Feature) -> bool:
    """As "Tuebingen" is of "Tübingen", and "Stratford" of "Stratford-upon-Avon"."""
    main = key_of(entry.en)
    return main.startswith(f"{key} ") or re.sub(r"(?<=[aou])e", "", key) == main


def _yield_to_towns(key: str, holders: dict[Feature, tuple[NameRole, float]]) -> None:
    """An area's name only qualifies others if it is also its town's (São Paulo) or a mere word (Central)."""
    towns = [entry for entry, (role, _) in holders.items() if role is NameRole.MAIN and not entry.seat]
    for area, (role, _) in holders.items():
        if role is NameRole.CODE:
            holders[area] = (role, 1)
        elif area.seat and (_GENERIC.fullmatch(key) or any(_speaks_for(town, area) for town in towns)):
            holders[area] = (role, 0)


def _speaks_for(town: Feature, area: Feature) -> bool:
    if town is area.seat:
        return True
    is_large = town.population * 30 >= area.population
    return (
        is_large
        and area.country is not None
        and (
            area in (town.parent, town.region)
            or (town.country is area.country and kilometres(town, area) <= 100)
        )
    )


def _demote_obscure(holders: dict[Feature, tuple[NameRole, float]]) -> None:
    """A suburb that no other language has a name for yields to the town that it was named after."""
    towns = [entry for entry, (role, _) in holders.items() if role is NameRole.MAIN and not entry.seat]
    if any(len(town.alternates) >= _WIDELY_NAMED for town in towns):
        for town in towns:
            if len(town.alternates) <= 1 and not town.names:
                holders[town] = (NameRole.MAIN, holders[town][1] / CLEAR_LEAD)


def _demote_alternates(holders: dict[Feature, tuple[NameRole, float]]) -> None:
    best_main = max((weight for role, weight in holders.values() if role is NameRole.MAIN), default=0)
    for entry, (role, weight) in holders.items():
        if role is NameRole.ALTERNATE:
            holders[entry] = (role, min(weight, best_main or weight) / 10)


def _is_plain_english(key: str) -> bool:
    words = _dictionary()
    return all(word in words or word.removesuffix("s") in words for word in key.split())


@cache
def _dictionary() -> frozenset[str]:
    """This list writes proper nouns with a capital."""
    return frozenset(word for word in get_english_words_set(["web2"]) if word.islower())
