"""A Chinese name to show, chosen among alternates that carry no language tag."""

import re
from functools import cache

from babel import Locale
from opencc import OpenCC
from pypinyin import lazy_pinyin
from rapidfuzz import fuzz

from agent.domain.folding import fold
from agent.sources.places.spelling import key_of
from scripts.build_gazetteer.entries import Atlas, Feature

_ALL_HAN = re.compile(r"[\u3400-\u9fff]{2,}(?:[·-][\u3400-\u9fff]+)*")
_TITLE = re.compile(r"(?<=..)(特别市|广域市|直辖市|市)$")
_KANJI_LEFT_OVER = str.maketrans("戸姫", "户姬")
_WRITTEN_IN_HAN = frozenset({"CN", "TW", "HK", "MO", "JP", "KR", "KP"})


def choose_chinese_names(world: Atlas) -> None:
    cities = {
        (zone, key_of(zone.rpartition("/")[2])): names["city"]
        for zone, names in Locale("zh").time_zones.items()
        if "city" in names
    }
    for town in world.towns:
        if town.country_code in ("JP", "KR"):
            town.alternates += [_from_japanese(name) for name in town.alternates if _ALL_HAN.fullmatch(name)]
        town.zh = town.zh or cities.pop((town.zone, key_of(town.en)), None) or _best_alternate(town)
    _share_with_namesakes(world.towns)


def _share_with_namesakes(towns: list[Feature]) -> None:
    """Names go by sound, so 因弗内斯, listed for Inverness in Florida, also serves the better known one."""
    best_known: dict[str, Feature] = {}
    for town in sorted(towns, key=lambda town: -town.weight):
        if town.country_code not in _WRITTEN_IN_HAN:
            first = best_known.setdefault(key_of(town.en), town)
            if town.zh and len(first.alternates) > len(town.alternates):
                first.zh = first.zh or town.zh
                first.names.append(town.zh)


def _best_alternate(town: Feature) -> str | None:
    written = [name for name in town.alternates if _ALL_HAN.fullmatch(name)]
    if town.country_code in ("JP", "KR"):
        written = [_from_japanese(name) for name in written]
    forms = [_TITLE.sub("", _simplified(name)) for name in written]
    spelt = key_of(town.en).replace(" ", "")

    def merit(form: str) -> tuple[float, int, str]:
        sound = fuzz.ratio("".join(lazy_pinyin(form)), spelt) / 100
        if town.country_code in ("CN", "TW"):
            return sound, -len(form), form
        # The mainland's form is the one that GeoNames holds in simplified characters.
        is_mainland = form in written or f"{form}市" in written
        is_titled = form.endswith(("县", "区", "郡", "府", "州", "省", "都", "町", "村", "镇"))
        return 2 * is_mainland + 0.4 * forms.count(form) + sound - is_titled, -len(form), form

    usable = [form for form in forms if town.country_code in _WRITTEN_IN_HAN or is_everyday(form)]
    best = max(usable, key=merit, default=None)
    is_another_name = best and town.country_code == "CN" and merit(best)[0] < 0.6
    return None if is_another_name and town.region and town.region.en not in ("Tibet", "Xinjiang") else best


def is_everyday(name: str) -> bool:
    """GB 2312 has no Japanese or Cantonese characters."""
    return "?" not in name.replace("·", "").encode("gb2312", "replace").decode("gb2312")


def _simplified(name: str) -> str:
    return "".join(character if character in "·-" else fold(character) for character in name)


def _from_japanese(name: str) -> str:
    return fold(_japanese().convert(name)).translate(_KANJI_LEFT_OVER)


@cache
def _japanese() -> OpenCC:
    return OpenCC("jp2t")
