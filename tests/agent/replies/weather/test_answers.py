"""The first line, for each kind of question."""

import pytest

from agent.domain.period import DayPart
from agent.domain.question import Focus
from tests.agent.forecasts import TODAY, TOMORROW, days, hours, right_now
from tests.agent.replies.weather.scenes import ZH, answer_on, at, between, card_for, steady, wet_afternoon

AFTERNOON, TONIGHT = hours(1, 12, 18, DayPart.AFTERNOON), hours(0, 18, 30, DayPart.NIGHT)
DRY = steady()
DAWN_RAIN = between(4, 7, precipitation=1)
SATURDAY_RAIN = between(9, 12, on=17, precipitation=1)
SNOW = between(14, 16, temperature=-2, precipitation=1)
FROST = between(5, 6, temperature=-2)
NOON_SUN = between(12, 13, uv=7, usual=between(10, 15, uv=4))
UNKNOWN = steady(
    temperature=None, humidity=None, precipitation=None, wind=None, uv=None, us_aqi=None, european_aqi=None
)

# fmt: off
ANSWERS = [
    (Focus.GENERAL, between(5, 6, code=45), TOMORROW, "Tomorrow: sunny, 15°C."),
    (Focus.GENERAL, DRY, TONIGHT, "Tonight: clear, 15°C."),
    (Focus.GENERAL, DAWN_RAIN, TODAY, "Right now: sunny, 15°C. Today: sunny after light rain earlier, 15°C."),
    (Focus.GENERAL, DAWN_RAIN, days(-1), "Yesterday: light rain 04:00–07:00, otherwise sunny, 15°C."),
    (Focus.GENERAL, steady(precipitation=1), days(3), "On Saturday: light rain all day, 15°C."),
    (Focus.GENERAL, wet_afternoon, hours(1, 15, 15), "Tomorrow at 15:00: moderate rain, 12°C."),
    (Focus.GENERAL, SATURDAY_RAIN, days(0, 7), "Over the next 7 days: 15°C, rain on Saturday."),
    (Focus.GENERAL, wet_afternoon, days(3, 2, DayPart.MORNING),
     "In the mornings on Saturday and Sunday: 8°C, dry throughout."),
    (Focus.TEMPERATURE, wet_afternoon, TOMORROW, "Tomorrow: 8–12°C, feels like 6–10°C."),
    (Focus.UMBRELLA, wet_afternoon, right_now, "Take an umbrella today: moderate rain 14:00–17:00."),
    (Focus.UMBRELLA, DAWN_RAIN, TODAY, "No umbrella needed for the rest of today: sunny, 0% chance of rain."),
    (Focus.UMBRELLA, steady(chance=29), TOMORROW, "No umbrella needed tomorrow: sunny, 29% chance of rain."),
    (Focus.UMBRELLA, steady(chance=30), TOMORROW,
     "An umbrella may come in handy tomorrow: sunny, 30% chance of rain."),
    (Focus.UMBRELLA, steady(chance=50), TOMORROW, "Take an umbrella tomorrow: sunny, 50% chance of rain."),
    (Focus.UMBRELLA, between(9, 10, precipitation=0.2, code=51, chance=20), TOMORROW,
     "An umbrella may come in handy tomorrow: light drizzle 09:00–10:00, 20% chance of rain."),
    (Focus.RAIN, wet_afternoon, right_now, "It is dry right now. Rain today: moderate rain 14:00–17:00."),
    (Focus.RAIN, between(9, 12, precipitation=1), right_now, "It is raining: light rain 10:00–12:00."),
    (Focus.RAIN, SATURDAY_RAIN, days(0, 7), "Rain on Saturday: light rain 09:00–12:00."),
    (Focus.RAIN, between(14, 15, precipitation=9, usual=between(9, 17, precipitation=1)), TOMORROW,
     "Rain tomorrow: light rain 09:00–17:00, with heavy rain around 14:00."),
    (Focus.RAIN, SNOW, TOMORROW, "Snow rather than rain tomorrow: light snow 14:00–16:00."),
    (Focus.SNOW, SNOW, TOMORROW, "Snow tomorrow: light snow 14:00–16:00, 1.4 cm of snow."),
    (Focus.SNOW, wet_afternoon, TOMORROW, "No snow tomorrow: moderate rain, 8–12°C."),
    (Focus.STORM, between(16, 18, code=95), TOMORROW, "Thunder tomorrow: thunderstorms 16:00–18:00."),
    (Focus.FOG, between(5, 6, code=45), TOMORROW, "Foggy tomorrow: fog 05:00–06:00."),
    (Focus.FOG, between(5, 6, code=45), TODAY, "No fog for the rest of today: sunny."),
    (Focus.SUN, between(0, 12, code=3), TOMORROW, "Some sun tomorrow: sunshine in 5 of 10 daylight hours."),
    (Focus.CLOUD, between(0, 12, code=3), TOMORROW,
     "Overcast at times tomorrow: no sun in 5 of 10 daylight hours."),
    (Focus.CLOUD, steady(code=1), TOMORROW, "Not overcast tomorrow: mostly sunny."),
    (Focus.WIND, between(15, 16, wind=40), TOMORROW,
     "Very windy tomorrow: NE wind 40 km/h (force 6), gusts 60 km/h, strongest around 15:00,"
            " easing around 16:00."),
    (Focus.HUMIDITY, wet_afternoon, right_now, "Humid right now: humidity 84%."),
    (Focus.COLD, wet_afternoon, TOMORROW, "Cold tomorrow: 8–12°C, feels like 6–10°C."),
    (Focus.HOT, steady(temperature=29, feels_like=33), right_now, "Hot right now: 29°C, feels like 33°C."),
    (Focus.COAT, wet_afternoon, hours(1, 6, 12, DayPart.MORNING),
     "Wear a warm coat tomorrow morning: it feels like 6°C at its coldest."),
    (Focus.COAT, FROST, TOMORROW, "Take a jacket tomorrow: it feels like 15°C at its coldest."),
    (Focus.COAT, steady(temperature=17), TOMORROW,
     "No coat needed tomorrow: it feels like 17°C at its coldest."),
    (Focus.FROST, FROST, right_now, "Frost tonight: down to -2°C around 05:00."),
    (Focus.FROST, FROST, TODAY, "No frost or ice for the rest of today: down to 15°C."),
    (Focus.FROST, steady(temperature=3), TONIGHT, "Ground frost is possible tonight: down to 3°C."),
    (Focus.FROST, between(1, 2, precipitation=1, usual=FROST), TONIGHT,
     "Roads may be icy tonight: down to -2°C around 05:00."),
    (Focus.SUNSCREEN, NOON_SUN, TOMORROW, "Wear sunscreen tomorrow: UV index up to 7 around 12:00."),
    (Focus.SUNSCREEN, steady(uv=2.4), TOMORROW, "No sunscreen needed tomorrow: UV index up to 2."),
    (Focus.UV, NOON_SUN, right_now, "UV is high today: UV index up to 7 around 12:00, 4 at present."),
    (Focus.LAUNDRY, between(1, 3, precipitation=1), TOMORROW,
     "Washing will dry outside tomorrow: no rain in daylight, humidity 60%, 15°C."),
    (Focus.LAUNDRY, steady(humidity=90), TOMORROW,
     "Washing will dry only slowly tomorrow: humidity 90%, 15°C."),
    (Focus.LAUNDRY, wet_afternoon, TOMORROW, "Dry the washing indoors tomorrow: moderate rain 14:00–17:00."),
    (Focus.LAUNDRY, SATURDAY_RAIN, days(3, 2), "Washing will dry outside on Sunday: no rain."),
    (Focus.RAIN_START, SATURDAY_RAIN, right_now,
     "The rain starts on Saturday around 09:00: light rain, 3 mm (80%), ending on Saturday around 12:00."),
    (Focus.RAIN_START, DRY, right_now, "No rain over the next 7 days: sunny, 0% chance of rain."),
    (Focus.RAIN_STOP, between(0, 2, on=15, precipitation=1, usual=between(0, 24, on=14, precipitation=1)),
     TODAY, "The rain stops tomorrow around 02:00: 16 mm (80%) until then."),
    (Focus.RAIN_STOP, between(12, 14, usual=steady(precipitation=1)), right_now,
     "The rain stops today around 12:00, but starts again today around 14:00."),
    (Focus.RAIN_STOP, steady(precipitation=1), right_now, "The forecast shows no end to the rain."),
    (Focus.BEST_WINDOW, between(13, 15, usual=steady(precipitation=1)), days(3),
     "The best time is on Saturday 13:00–15:00: sunny, 15°C, NE wind 10 km/h."),
    (Focus.BEST_WINDOW, between(9, 11, on=18, usual=steady(temperature=2)), days(0, 7),
     "The best time is on Sunday 09:00–11:00: sunny, 15°C, NE wind 10 km/h."),
    (Focus.BEST_WINDOW, between(20, 23, usual=steady(temperature=5)), TOMORROW,
     "The best time is tomorrow 07:00–09:00: sunny, 5°C, NE wind 10 km/h."),
    (Focus.BEST_WINDOW, between(11, 13, wind=30, usual=steady(wind=50)), TOMORROW,
     "No good time tomorrow: even the best, 11:00–13:00, is too windy."),
    (Focus.WARMEST, between(12, 15, on=18, temperature=20), right_now,
     "Over the next 7 days, Sunday is the warmest: high 20°C."),
    (Focus.WARMEST, between(12, 15, temperature=20), TOMORROW, "Tomorrow it is warmest around 12:00: 20°C."),
    (Focus.DRIEST, SATURDAY_RAIN, days(3, 2), "Sunday is drier: 0% chance of rain; Saturday 3 mm (80%)."),
    (Focus.WETTEST, DRY, right_now, "No rain over the next 7 days."),
    (Focus.VERSUS_YESTERDAY, between(0, 24, on=13, temperature=21, usual=FROST), right_now,
     "Today is 6°C colder than yesterday: high 15°C; yesterday 21°C."),
    (Focus.VERSUS_YESTERDAY, FROST, TOMORROW, "Tomorrow is about as warm as today: high 15°C; today 15°C."),
    (Focus.AIR, steady(us_aqi=100), right_now, "The air right now is moderate: US AQI 100."),
    (Focus.AIR, between(18, 19, us_aqi=151), TOMORROW,
     "The air tomorrow is unhealthy: US AQI 151 at worst, around 18:00."),
]
IN_CHINESE = [
    (Focus.UMBRELLA, wet_afternoon, AFTERNOON, "明天下午要带伞：14:00–17:00 有中雨。"),
    (Focus.GENERAL, DAWN_RAIN, TODAY, "现在晴，15°C。今天小雨转晴，15°C。"),
    (Focus.GENERAL, FROST, days(3), "周六晴，-2～15°C。"),
    (Focus.FROST, FROST, right_now, "今晚有霜冻：最低 -2°C（05:00 前后）。"),
    (Focus.TEMPERATURE, DRY, hours(1, 15, 15), "明天 15:00 左右 15°C，体感 15°C。"),
]
# fmt: on


@pytest.mark.parametrize(("focus", "weather", "period", "headline"), ANSWERS, ids=[row[3] for row in ANSWERS])
def test_the_first_line_answers_with_its_reason(focus, weather, period, headline):
    assert answer_on(card_for(weather, period, focus)) == headline


@pytest.mark.parametrize(("focus", "weather", "period", "headline"), IN_CHINESE)
def test_the_first_line_in_chinese(focus, weather, period, headline):
    assert answer_on(card_for(weather, period, focus, locale=ZH)) == headline


@pytest.mark.parametrize("focus", sorted({row[0] for row in ANSWERS}))
def test_without_readings_it_cannot_tell_and_shows_no_zero(focus):
    card = card_for(UNKNOWN, TOMORROW, focus, forecast_days=2)
    assert card.headline.startswith("I cannot tell")
    assert not any(zero in card.text for zero in ("0°", "0%", "0 mm", "0 km/h"))


def test_late_in_the_day_advice_looks_past_midnight():
    card = card_for(between(1, 3, precipitation=1), right_now, Focus.UMBRELLA, now=at(22))
    assert card.headline == "Take an umbrella in the next 12 hours: light rain tomorrow 01:00–03:00."
    assert card_for(NOON_SUN, right_now, Focus.SUNSCREEN, now=at(22)).headline.startswith(
        "Wear sunscreen tomorrow"
    )


def test_a_shower_in_the_current_reading_alone_counts():
    def shower(time):
        return steady(code=80)(time) if (time.hour, time.minute) == (10, 15) else DRY(time)

    card = card_for(shower, right_now, Focus.RAIN, now=at(10, 20))
    assert card.headline == "It is raining: light showers 10:00–11:00."


def test_a_best_window_has_the_length_asked_for_and_lies_ahead():
    assert (
        "today 11:00–15:00"
        in card_for(DRY, TODAY, Focus.BEST_WINDOW, now=at(10, 40), window_hours=4).headline
    )
    late = card_for(DRY, TODAY, Focus.BEST_WINDOW, now=at(21), window_hours=4)
    assert late.headline == "No stretch of 4 h is left today."
