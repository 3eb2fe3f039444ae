"""What the hourly and the daily chart share: the frame, the colours and the rows under the temperature."""

from bisect import bisect
from collections.abc import Sequence
from functools import cache

from agent.domain.weather import thresholds
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.hours import Summary
from agent.languages.locale import Locale
from agent.replies import units
from agent.replies.chart.canvas import LEFT_ALIGNED, RIGHT_ALIGNED, Canvas, Colour, Paint, text_width
from agent.replies.chart.icons import ICE, WATER, Icon
from agent.replies.chart.lettering import shortened, writable_name
from agent.replies.chart.scales import Scale, temperature_scale

# A chat shows a picture about 400 pixels wide, and Discord at most 300 high.
WIDTH, HEIGHT = 1080, 850
MARGIN, LEFT, RIGHT = 28, 112, 1052
TITLE_Y, DATE_Y, TIME_Y, TOP, ICON_Y = 50, 112, 152, 176, 222
WARMEST_Y, COLDEST_Y = 322, 450
RAIN_TOP, RAIN_BASE, CHANCE_Y, WIND_Y, GUSTS_Y, BOTTOM, CREDIT_Y = 546, 622, 654, 714, 762, 788, 820
TITLE, LARGE, NORMAL, SMALL = 46, 36, 30, 26
ROOMY = 90  # a narrower column gets smaller type and shorter labels

PAPER = (255, 255, 255)
SHADE = (234, 238, 249)
RULE = (216, 222, 234)
INK = (28, 37, 56)
GREY = (96, 108, 130)
FAINT = (136, 147, 167)
RAIN = (84, 157, 240)
SNOW = (150, 205, 232)
WARNING = (208, 74, 32)

MISSING = "-"

_DEGREES = (-20, 0, 8, 15, 22, 29, 38)
_HUES = (
    (112, 88, 214),
    (58, 134, 232),
    (34, 178, 190),
    (110, 190, 90),
    (246, 186, 40),
    (244, 124, 44),
    (214, 48, 60),
)


def _hue(celsius: float) -> Colour:
    above = min(max(bisect(_DEGREES, celsius), 1), len(_DEGREES) - 1)
    share = min(max(Scale(_DEGREES[above - 1], _DEGREES[above], 0, 1)(celsius), 0), 1)
    red, green, blue = (
        round(a + (b - a) * share) for a, b in zip(_HUES[above - 1], _HUES[above], strict=True)
    )
    return red, green, blue


class Sheet(Canvas):
    def __init__(self, facts: WeatherFacts, locale: Locale, temperatures: Sequence[float]) -> None:
        super().__init__(WIDTH, HEIGHT, PAPER)
        self._locale = locale
        self.height_of = temperature_scale(temperatures, COLDEST_Y, WARMEST_Y)
        celsius_at = self.height_of.inverse()
        self.warmth: Paint = cache(lambda y: _hue(celsius_at(y)))
        self._title(facts)
        self._legend()
        if credit := facts.forecast.credit:
            self.text(f"{credit.name} · CC BY 4.0", MARGIN, CREDIT_Y, SMALL, GREY, LEFT_ALIGNED)
        fetched = facts.forecast.fetched.astimezone(facts.forecast.zone)
        colour = WARNING if facts.age else FAINT
        self.text(
            f"{fetched:%Y-%m-%d} {self._locale.clock(fetched)}", RIGHT, CREDIT_Y, SMALL, colour, RIGHT_ALIGNED
        )

    def rules(self) -> None:
        """Draw the lines between the rows. Call it after any shading."""
        for y in (TOP, RAIN_BASE, (CHANCE_Y + WIND_Y) / 2, BOTTOM):
            self.rectangle(LEFT, y, RIGHT, y + 2, RULE)

    def freezing_line(self) -> None:
        """Draw a dashed line at freezing, if that is in range. Call it after the labels."""
        y = self.height_of(thresholds.FROST)
        if WARMEST_Y - 10 <= y <= COLDEST_Y + 10:
            self.dashes(((x, y - 1, x + 10, y + 1) for x in range(LEFT, RIGHT - 10, 20)), ICE)

    def degrees(self, celsius: float) -> str:
        return f"{units.whole(units.degrees(celsius, self._locale.units))}°"

    def amount(self, mm: float) -> str:
        return units.rainfall(mm, self._locale).split()[0]

    def rain_bar(self, left: float, right: float, top: float, *, snowy: bool) -> None:
        self.rectangle(left, min(top, RAIN_BASE - 4), right, RAIN_BASE, SNOW if snowy else RAIN)

    def chance_and_wind(self, left: float, right: float, summary: Summary) -> None:
        x, roomy = (left + right) / 2, right - left > ROOMY
        size = NORMAL if roomy else SMALL
        if summary.chance is None:
            self.text(MISSING, x, CHANCE_Y, size, FAINT)
        else:
            chance = units.percent(summary.chance) if roomy else str(units.whole(summary.chance))
            colour = WATER if summary.chance >= thresholds.RAIN_POSSIBLE else FAINT
            self.text(chance, x, CHANCE_Y, size, colour, bold=summary.chance >= thresholds.RAIN_LIKELY)

        strong = max(summary.wind or 0, summary.gusts or 0) >= thresholds.WIND
        colour = WARNING if strong else GREY
        if summary.gusts is None:
            self.text(MISSING, x, GUSTS_Y, size, FAINT)
        else:
            self.text(self._speed(summary.gusts), x, GUSTS_Y, size, colour, bold=strong)
        if summary.wind is None:
            self.text(MISSING, x, WIND_Y, size, FAINT)
            return
        speed = self._speed(summary.wind)
        if summary.direction is None or speed == "0":
            self.text(speed, x, WIND_Y, size, colour, bold=strong)
        elif roomy:
            Icon(self, x - text_width(speed, size) / 2 - 3, WIND_Y, 28).arrow(summary.direction, colour)
            self.text(speed, x + 17, WIND_Y, size, colour, bold=strong)
        else:
            Icon(self, x, WIND_Y - 14, 21).arrow(summary.direction, colour)
            self.text(speed, x, WIND_Y + 16, size, colour, bold=strong)

    def _speed(self, kmh: float) -> str:
        return str(units.whole(self._locale.wind_unit.from_kmh(kmh)))

    def _title(self, facts: WeatherFacts) -> None:
        place = facts.place
        # Where the name cannot be written the caption has it. Coordinates could give away a private home.
        name = shortened(writable_name(place.name, self._locale), TITLE, RIGHT - MARGIN)
        self.text(name, MARGIN, TITLE_Y, TITLE, INK, LEFT_ALIGNED, bold=True)
        x = MARGIN + text_width(name and f"{name}  ", TITLE)
        around = [
            writable_name(part, self._locale)
            for part in (place.region, place.country)
            if part and part.en != place.name.en
        ]
        for whereabouts in (self._locale.formats["between_places"].join(filter(None, around)), *around[-1:]):
            if x + text_width(whereabouts, NORMAL) <= RIGHT:
                self.text(whereabouts, x, TITLE_Y + 5, NORMAL, GREY, LEFT_ALIGNED)
                return

    def _legend(self) -> None:
        chosen = self._locale.units
        for label, y, colour in (
            (units.degree_unit(chosen), (WARMEST_Y + COLDEST_Y) / 2, GREY),
            (units.depth_unit(chosen), RAIN_BASE - 22, WATER),
            (units.speed_unit(self._locale), WIND_Y, GREY),
        ):
            self.text(label, MARGIN, y, SMALL + 2, colour, LEFT_ALIGNED)
        self.text(self._locale.say("gusts"), MARGIN, GUSTS_Y, SMALL, GREY, LEFT_ALIGNED)
        Icon(self, MARGIN + 10, CHANCE_Y - 1, 26).drop(WATER)
        self.text("%", MARGIN + 25, CHANCE_Y, SMALL + 2, WATER, LEFT_ALIGNED)
