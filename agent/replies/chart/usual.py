"""The usual weather through a month or a season: bands for the highs and lows, and bars for wet days."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import date

from agent.domain.weather.usual import YEARS, Spread, UsualFacts
from agent.languages.locale import Locale
from agent.replies import units
from agent.replies.chart import sheet as at
from agent.replies.chart.canvas import LEFT_ALIGNED, RIGHT_ALIGNED, Canvas, Colour, text_width
from agent.replies.chart.icons import WATER, Icon
from agent.replies.chart.lettering import shortened, writable_name
from agent.replies.chart.scales import Scale, temperature_scale

_TOP, _WARMEST_Y, _COLDEST_Y, _WET_TOP, _WET_BASE, _DATE_Y = 100, 130, 510, 590, 690, 722
_HIGHS: tuple[Colour, Colour] = ((232, 110, 40), (252, 224, 200))  # the line, and the band
_LOWS: tuple[Colour, Colour] = ((58, 134, 232), (205, 226, 250))
_LABELS = 5
_DISC_ROOM = 80  # pixels on each side of the actual temperatures


def draw_usual(facts: UsualFacts, locale: Locale) -> Canvas:
    months = dict.fromkeys((day.year, day.month) for day in facts.days)
    days = [date(*month, day + 1) for month in months for day in range(monthrange(*month)[1])]
    normals = [facts.normal_on(day) for day in days]
    actual = [value for value in (facts.actual or ())[:2] if value is not None]
    extremes = [value for normal in normals for value in (normal.low.least, normal.high.most)]
    height_of = temperature_scale([*extremes, *actual], _COLDEST_Y, _WARMEST_Y)
    x_of = Scale(-0.5, len(days) - 0.5, at.LEFT, at.RIGHT)
    first, last = days.index(facts.days[0]), days.index(facts.days[-1])
    labelled = [int((number + 0.5) * len(days) / _LABELS) for number in range(_LABELS)]
    clear_of_actual = [
        number
        for number in labelled
        if not actual or abs(x_of(number) - x_of((first + last) / 2)) > _DISC_ROOM
    ]

    canvas = Canvas(at.WIDTH, at.HEIGHT, at.PAPER)
    if not facts.is_whole_months:
        canvas.rectangle(x_of(first - 0.5), _TOP, x_of(last + 0.5), _WET_BASE, at.SHADE)
    _frame(canvas, facts, locale)
    curves = (([one.high for one in normals], _HIGHS, -26), ([one.low for one in normals], _LOWS, 28))
    for spreads, (_, band), _ in curves:
        _band(canvas, spreads, x_of, height_of, band)
    for spreads, (ink, _), shift in curves:
        canvas.line([(x_of(n), height_of(spread.mean)) for n, spread in enumerate(spreads)], 6, ink)
        for number in clear_of_actual:
            mean = spreads[number].mean
            label = f"{units.whole(units.degrees(mean, locale.units))}°"
            canvas.text(label, x_of(number), height_of(mean) + shift, at.LARGE, at.INK, bold=True)
    for value in actual:
        x, y = x_of((first + last) / 2), height_of(value)
        label = f"{units.whole(units.degrees(value, locale.units))}°"
        radius = text_width(label, at.NORMAL) / 2 + 8
        canvas.disc(x, y, radius, at.INK)
        canvas.text(label, x, y, at.NORMAL, at.PAPER, bold=True)

    wetness = Scale(0, 100, _WET_BASE, _WET_TOP)
    for number, normal in enumerate(normals):
        canvas.rectangle(x_of(number - 0.4), wetness(normal.wet), x_of(number + 0.4), _WET_BASE, at.RAIN)
    for number in labelled:
        day, wet = days[number], normals[number].wet
        canvas.text(units.percent(wet), x_of(number), wetness(wet) - 24, at.NORMAL, WATER)
        canvas.text(locale.day(day, "day_and_month"), x_of(number), _DATE_Y, at.NORMAL, at.GREY)
    return canvas


def _band(canvas: Canvas, spreads: Sequence[Spread], x_of: Scale, height_of: Scale, colour: Colour) -> None:
    upper = [(x_of(number), height_of(spread.most)) for number, spread in enumerate(spreads)]
    lower = [(x_of(number), height_of(spread.least)) for number, spread in enumerate(spreads)]
    canvas.polygon([*upper, *reversed(lower)], colour)


def _frame(canvas: Canvas, facts: UsualFacts, locale: Locale) -> None:
    years = f"{YEARS[0]}-{YEARS[-1]}"
    room = at.RIGHT - at.MARGIN - text_width(f"   {years}", at.TITLE)
    name = shortened(writable_name(facts.place.name, locale), at.TITLE, room)
    canvas.text(name, at.MARGIN, at.TITLE_Y, at.TITLE, at.INK, LEFT_ALIGNED, bold=True)
    canvas.text(years, at.RIGHT, at.TITLE_Y, at.LARGE, at.GREY, RIGHT_ALIGNED)
    for y in (_TOP, _WET_BASE):
        canvas.rectangle(at.LEFT, y, at.RIGHT, y + 2, at.RULE)
    unit = units.degree_unit(locale.units)
    canvas.text(unit, at.MARGIN, (_WARMEST_Y + _COLDEST_Y) / 2, at.SMALL + 2, at.GREY, LEFT_ALIGNED)
    Icon(canvas, at.MARGIN + 10, _WET_BASE - 24, 26).drop(WATER)
    canvas.text("%", at.MARGIN + 25, _WET_BASE - 23, at.SMALL + 2, WATER, LEFT_ALIGNED)
    canvas.text(f"{facts.credit.name} · CC BY 4.0", at.MARGIN, at.CREDIT_Y, at.SMALL, at.GREY, LEFT_ALIGNED)
