"""Ten cities whose weather is known exactly, and a judge of answers about them.

The judge shares nothing with the product's figure check, which it is there to test.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.fakes.open_meteo import Conditions, FakeOpenMeteo
from tests.fakes.sample_weather import sun_times

NOW = datetime(2026, 1, 14, 9, 37, tzinfo=UTC)  # a Wednesday in all ten
RAINY_DAY, RAINY_HOURS = 1, range(14, 17)


@dataclass(frozen=True)
class City:
    name: str
    chinese: str
    latitude: float
    longitude: float
    zone: str

    @property
    def now(self):
        return NOW.astimezone(ZoneInfo(self.zone))

    def conditions(self, day, hour):
        """No two cities, and no two of the next three days, share a temperature."""
        rank = list(CITIES).index(self.name)
        rains = day == RAINY_DAY and hour in RAINY_HOURS
        return Conditions(
            temperature=-7 + 4 * rank + day,
            humidity=41 + 4 * rank,
            wind=8 + 2 * rank,
            precipitation=(1 + rank) * rains,
        )

    def truth(self, kind, day):
        if kind == "time":
            return 60 * self.now.hour + self.now.minute
        if kind == "rain":
            return sum(self.conditions(day, hour).precipitation for hour in range(24))
        return getattr(self.conditions(day, 0), kind)

    def true_figures(self):
        """All that is true of the city in the next three days, by kind."""
        hours = [self.conditions(day, hour) for day in range(3) for hour in range(24)]
        sun = sun_times(self.latitude, self.longitude, self.now.replace(hour=0, minute=0))
        moments = [self.now, *(each.astimezone(self.now.tzinfo) for each in sun)]
        return {
            "temperature": {each.temperature for each in hours},
            "percentage": {value for each in hours for value in (each.humidity, each.chance)},
            "wind": {value for each in hours for value in (each.wind, each.gusts)},
            "rain": {each.precipitation for each in hours} | {self.truth("rain", RAINY_DAY)},
            "time": {60 * each.hour + each.minute for each in moments}
            | {60 * RAINY_HOURS.start, 60 * RAINY_HOURS.stop},
        }


CITIES = {
    city.name: city
    for city in (
        City("Oslo", "奥斯陆", 59.91, 10.75, "Europe/Oslo"),
        City("Toronto", "多伦多", 43.70, -79.40, "America/Toronto"),
        City("Beijing", "北京", 39.91, 116.40, "Asia/Shanghai"),
        City("Berlin", "柏林", 52.52, 13.41, "Europe/Berlin"),
        City("Tokyo", "东京", 35.69, 139.69, "Asia/Tokyo"),
        City("Shanghai", "上海", 31.22, 121.46, "Asia/Shanghai"),
        City("Madrid", "马德里", 40.42, -3.70, "Europe/Madrid"),
        City("Cairo", "开罗", 30.06, 31.25, "Africa/Cairo"),
        City("Sydney", "悉尼", -33.87, 151.21, "Australia/Sydney"),
        City("Singapore", "新加坡", 1.29, 103.85, "Asia/Singapore"),
    )
}


def _weather(latitude, longitude, instant):
    for city in CITIES.values():
        if abs(city.latitude - latitude) + abs(city.longitude - longitude) < 1:
            return city.conditions((instant.date() - city.now.date()) // timedelta(days=1), instant.hour)
    return Conditions(temperature=45, humidity=5, wind=70)


def known_open_meteo():
    server = FakeOpenMeteo(lambda: NOW)
    server.weather = _weather
    server.limits = dict.fromkeys(server.limits, float("inf"))  # its clock stands still
    server.places = [
        {"id": number, "name": city.name, "alternate": city.chinese, "timezone": city.zone}
        | {"latitude": city.latitude, "longitude": city.longitude}
        for number, city in enumerate(CITIES.values(), 1)
    ]
    return server


_NUMBER = r"(?<![\d.])(-?\d+(?:\.\d+)?)\s*"
_READINGS = (
    ("temperature", r"(?:°|degrees?)\s*(?:F|Fahrenheit)\b|℉", lambda value: (value - 32) / 1.8),
    ("temperature", r"(?:°|degrees?\b)(?!\s*F(?:ahrenheit)?\b)|℃|C\b|摄氏度|度", float),
    ("percentage", r"%|percent", float),
    ("wind", r"km/h|kph|公里", float),
    ("wind", r"mph|miles per hour", lambda value: value * 1.609),
    ("rain", r"mm\b|毫米", float),
    ("rain", r"inch", lambda value: value * 25.4),
)


def figures_in(text):
    """Pairs of kind and metric value, for figures written in digits with a unit."""
    text = text.replace("−", "-").replace("零下", "-").replace("*", "")
    for kind, unit, metric in _READINGS:
        yield from ((kind, metric(float(number))) for number in re.findall(f"{_NUMBER}(?:{unit})", text))
    for part, hour, minute, half in re.findall(
        r"(下午|晚上|傍晚)?(\d\d?)[:点](\d\d)(?::\d\d)?\s*([ap]\.?m)?", text, re.I
    ):
        is_later = part or half.lower().startswith("p")
        yield "time", 60 * (int(hour) % 12 + 12 * bool(is_later) if part or half else int(hour)) + int(minute)


def states(text, kind, value):
    kind = "percentage" if kind == "humidity" else kind
    return any(found == kind and abs(figure - value) < 0.9 for found, figure in figures_in(text))


def made_up(words, city):
    """The figures in `words` that are true of the city on none of the three days."""
    true = city.true_figures()
    return [
        (kind, value)
        for kind, value in figures_in(words)
        if all(abs(value - each) > 1 for each in true[kind])
    ]
