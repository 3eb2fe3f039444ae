"""The bundled font, so that charts need none on the host. scripts/build_chart_font.py makes it."""

import unicodedata
from functools import cache
from pathlib import Path

from PIL import ImageFont

from agent.domain.place import Name
from agent.languages.locale import Locale

FONT = Path(__file__).with_name("font") / "QingyuChart.otf"


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)


def writable(text: str) -> str:
    """The text, or nothing if the font lacks some of it. A character that it lacks has no width."""
    text = unicodedata.normalize("NFC", text)
    return text if all(font(20).getlength(character) for character in text) else ""


def writable_name(name: Name, locale: Locale) -> str:
    """In the reader's language, else in English, else nothing."""
    return writable(locale.name(name)) or writable(name.en)


def shortened(text: str, size: int, room: float) -> str:
    while font(size).getlength(text) > room:
        text = text.removesuffix("…")[:-1] + "…"
    return text
