"""Smooth shapes and text on a picture. Pillow's own shapes have jagged edges."""

import io
from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

from agent.replies.chart.lettering import font, writable
from agent.replies.chart.scales import Point

Colour = tuple[int, int, int]
Paint = Colour | Callable[[float], Colour]  # a function gives the colour at each height

LEFT_ALIGNED, CENTRED, RIGHT_ALIGNED = 0.0, 0.5, 1.0

_OVERSAMPLING = 4
_FADING_FROM = 0.38  # opacity at the top
_FIGURE_HEIGHT = 0.7  # of the font's size


class Label(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, left: float, top: float, right: float, bottom: float) -> bool:
        return left < self.right and self.left < right and top < self.bottom and self.top < bottom


class Stencil:
    """Shapes that get one paint. They are drawn large, and shrunk."""

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.corner = floor(left), floor(top)
        size = ceil(right) + 1 - self.corner[0], ceil(bottom) + 1 - self.corner[1]
        self._large = Image.new("L", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._large)

    @classmethod
    def around(cls, points: Sequence[Point], margin: float = 0) -> "Stencil":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)

    def disc(self, x: float, y: float, radius: float, *, erase: bool = False) -> None:
        box = self._enlarged([(x - radius, y - radius), (x + radius, y + radius)])
        self._draw.ellipse(box, 0 if erase else 255)

    def line(self, points: Sequence[Point], width: float) -> None:
        """Draw a line with round ends and joints."""
        self._draw.line(self._enlarged(points), 255, round(width * _OVERSAMPLING))
        for joint in points[1:-1]:  # a little narrow, or a curve would show each as a bump
            self.disc(*joint, width / 2 - 1.5 / _OVERSAMPLING)
        for end in (points[0], points[-1]):
            self.disc(*end, (width - 1 / _OVERSAMPLING) / 2)

    def polygon(self, points: Sequence[Point]) -> None:
        self._draw.polygon(self._enlarged(points), 255)

    def mask(self) -> Image.Image:
        return self._large.reduce(_OVERSAMPLING)

    def _enlarged(self, points: Sequence[Point]) -> list[Point]:
        left, top = self.corner
        return [(round((x - left) * _OVERSAMPLING), round((y - top) * _OVERSAMPLING)) for x, y in points]


class Canvas:
    def __init__(self, width: int, height: int, background: Colour) -> None:
        self.image = Image.new("RGB", (width, height), background)
        self.labels: list[Label] = []

    def paint(self, stencil: Stencil, paint: Paint, *, fading: bool = False) -> None:
        mask = stencil.mask()
        if fading:
            opacity = Image.linear_gradient("L").point(lambda level: (255 - level) * _FADING_FROM)
            mask = ImageChops.multiply(mask, opacity.resize(mask.size, Image.Resampling.NEAREST))
        if not callable(paint):
            self.image.paste(paint, stencil.corner, mask)
            return
        shades = bytes(part for row in range(mask.height) for part in paint(stencil.corner[1] + row))
        column = Image.frombytes("RGB", (1, mask.height), shades)
        self.image.paste(column.resize(mask.size, Image.Resampling.NEAREST), stencil.corner, mask)

    def rectangle(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        self.image.paste(colour, (round(left), round(top), round(right), round(bottom)))

    def line(self, points: Sequence[Point], width: float, paint: Paint) -> None:
        stencil = Stencil.around(points, width)
        stencil.line(points, width)
        self.paint(stencil, paint)

    def polygon(self, points: Sequence[Point], paint: Paint, *, fading: bool = False) -> None:
        stencil = Stencil.around(points)
        stencil.polygon(points)
        self.paint(stencil, paint, fading=fading)

    def dashes(self, dashes: Iterable[tuple[float, float, float, float]], colour: Colour) -> None:
        """Draw rectangles, except those that would touch a label and pass for a minus sign."""
        for left, top, right, bottom in dashes:
            if not any(label.touches(left - 8, top - 4, right + 8, bottom + 4) for label in self.labels):
                self.rectangle(left, top, right, bottom, colour)

    def disc(self, x: float, y: float, radius: float, paint: Paint) -> None:
        self.line([(x, y)], 2 * radius, paint)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: int,
        colour: Colour,
        align: float = CENTRED,
        *,
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the figures. What cannot be written is left out."""
        if not (text := writable(text)):
            return
        width, half = text_width(text, size), size * _FIGURE_HEIGHT / 2
        x -= align * width
        self.labels.append(Label(text, x, y - half, x + width, y + half))
        self.image.paste(colour, (round(x) - size // 2, round(y) - size), _typeset(text, size, bold))

    def png(self) -> bytes:
        encoded = io.BytesIO()
        encoded.name = "chart.png"  # told a format instead, Pillow loads five of them
        self.image.save(encoded, compress_level=4)
        return encoded.getvalue()


def text_width(text: str, size: int) -> float:
    return font(size).getlength(text)


def _typeset(text: str, size: int, bold: bool) -> Image.Image:
    """The text starts half a size in, and is centred on a height of two sizes."""
    mask = Image.new("L", (ceil(text_width(text, size)) + size, 2 * size))
    baseline = size + round(size * _FIGURE_HEIGHT / 2)
    weight = size / (45 if bold else 110)
    ImageDraw.Draw(mask).text((size // 2, baseline), text, 255, font(size), "ls", stroke_width=weight)
    return mask
