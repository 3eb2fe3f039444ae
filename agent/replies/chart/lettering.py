"""What can be written in a picture on a machine without fonts."""

import unicodedata
from functools import cache, lru_cache

from PIL import ImageFont

# The only Chinese that a date needs, as strokes on a grid of 20 by 20: x, y, x, y, ...
STROKES: dict[str, tuple[tuple[float, ...], ...]] = {
    "一": ((1, 10, 19, 10),),
    "二": ((4, 5, 16, 5), (1, 16, 19, 16)),
    "三": ((3, 3, 17, 3), (4, 10, 16, 10), (1, 17, 19, 17)),
    "四": (
        (2, 19, 2, 3, 18, 3, 18, 19), (2, 17, 18, 17),
        (8, 3, 7.5, 9, 5, 12.5), (12, 3, 12, 11, 13, 12, 16, 12),
    ),
    "五": ((3, 2, 17, 2), (9, 2, 6, 18), (3.5, 9.5, 14.5, 9.5, 14, 18), (1, 18, 19, 18)),
    "六": ((9, 1, 11, 4.5), (1, 6.5, 19, 6.5), (7, 11, 5, 15, 2, 18.5), (12.5, 11, 15.5, 14.5, 18, 18.5)),
    "日": ((4, 19, 4, 2, 16, 2, 16, 19), (4, 9.5, 16, 9.5), (4, 17.5, 16, 17.5)),
    "月": (
        (2, 19, 4.2, 15.5, 5, 11, 5, 2, 16, 2, 16, 18, 15, 19, 12.5, 19),
        (5, 7.3, 16, 7.3), (5, 12.6, 16, 12.6),
    ),
    "周": (
        (1, 19, 2.6, 16, 3, 12, 3, 1.5, 18, 1.5, 18, 18, 17, 19, 15.5, 19),
        (7, 5.5, 14, 5.5), (10.5, 3.5, 10.5, 9), (6, 9, 15, 9), (7, 17, 7, 12.3, 14, 12.3, 14, 16, 7, 16),
    ),
}  # fmt: skip
GRID = 20

_WITHOUT_DECOMPOSITION = str.maketrans(
    dict(zip("øØłŁđĐðıħĦʻʼ–", "oOlLdDdihH''-", strict=True))
    | {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "þ": "th", "Þ": "Th"}
)


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """The one that is embedded in Pillow."""
    loaded = ImageFont.load_default(size)
    assert isinstance(loaded, ImageFont.FreeTypeFont)
    return loaded


def writable(text: str) -> str:
    """The text with its accents dropped, or nothing if some of it would still be an empty box."""
    decomposed = unicodedata.normalize("NFD", text).translate(_WITHOUT_DECOMPOSITION)
    plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    return plain if all(character in STROKES or _has_glyph(character) for character in plain) else ""


@lru_cache(maxsize=512)
def _has_glyph(character: str) -> bool:
    drawn, box = (bytes(font(20).getmask(sample)) for sample in (character, "\uffff"))
    return character.isprintable() and drawn != box
