import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from agent.domain.errors import OutOfRange
from agent.domain.period import DayPart, Grain, Period
from agent.domain.place import Name
from agent.domain.question import Focus
from agent.domain.weather import codes
from agent.domain.weather.facts import ABOUT_AIR, WeatherFacts
from agent.domain.weather.forecast import midnight
from agent.domain.weather.ranking import RANKED_AS
from agent.languages.locale import Locale, Units
from agent.replies.weather import briefing_card, weather_cards
from agent.replies.weather.readings import condition
from agent.sources.open_meteo.parsing import parse_forecast
from tests.agent.forecasts import (
    BEIJING,
    BERLIN,
    DELHI,
    SHANGHAI,
    TODAY,
    TOMORROW,
    TORONTO,
    TROMSO,
    days,
    facts_for,
    facts_from,
    hours,
    recorded,
    right_now,
)
from tests.agent.replies.weather.scenes import EN, ZH, answer_on, at, between, card_for, steady, wet_afternoon
from tests.clock import START
from tests.fakes.open_meteo import Conditions
from tests.shared_data import SHARED, needs_shared

FOCUSES = [focus for focus in list(Focus)[: list(Focus).index(Focus.DATE)] if focus not in ABOUT_AIR]
RECORDED = sorted(path.name for path in (SHARED / "recorded" / "open-meteo").glob("forecast_*.json"))


def headlines(*facts):
    return [card.headline for card in weather_cards(facts, EN)]


def assert_well_formed(card, locale):
    assert card.headline[-1] in ".。"
    assert not re.search(r"None|nan|[{}]|  |: *[.,]|：。|· *$|^ |-0°", card.text, re.MULTILINE), card.text
    assert all(link.label in card.credit for link in card.links)
    assert len(card.text) <= 900
    if locale.language == "zh":
        assert not re.search(r"[a-z]{4}", card.headline + "".join(card.lines)), card.text


def test_today_shows_the_current_reading_and_the_day():
    card = card_for(wet_afternoon, TODAY, locale=ZH)
    assert card.text.splitlines() == [
        "现在阴，8°C。今天 14:00–17:00 有中雨，其余时间阴，8–12°C。",
        "🌧 上海，中国 · 1月14日 周三",
        "体感 6°C · 湿度 84% · 东北风 18 km/h",
        "今天：降水 6 mm（80%）",
        "数据：Open-Meteo.com",
    ]
    assert [link.url for link in card.links] == ["https://open-meteo.com/"]


def test_advice_in_imperial_units():
    card = card_for(wet_afternoon, TOMORROW, Focus.UMBRELLA, locale=Locale(units=Units.IMPERIAL))
    assert card.text.splitlines() == [
        "Take an umbrella tomorrow: moderate rain 14:00–17:00.",
        "🌧 Shanghai, China · Thu 15 Jan",
        "Moderate rain · 46–54°F · feels like 43–50°F",
        "Rain 0.24 in (80%)",
        "Humidity 84% · NE wind 11 mph",
        "Weather data by Open-Meteo.com",
    ]


def test_a_city_that_stands_for_a_country_says_so():
    card = card_for(steady(), place=replace(BEIJING, stands_for=Name("China", zh="中国")))
    assert "Beijing, for China" in card.title


def test_all_30_codes_have_a_name_of_their_own_in_both_languages():
    known = {*codes.SKY, *codes.FOG, *codes.WET}
    english, chinese = ({condition(code, locale) for code in known} for locale in (EN, ZH))
    assert len(english | chinese) == 2 * 30
    for code in known:
        assert condition(code, EN) in answer_on(card_for(steady(code=code), TOMORROW, forecast_days=2))
    assert card_for(steady(code=4), TOMORROW).headline == "Tomorrow: 15°C."


def test_an_hourly_caption_stands_without_its_picture():
    card = card_for(wet_afternoon, right_now, Focus.HOURLY, now=at(11))
    assert card.headline == "In the next 24 hours: moderate rain 14:00–17:00, otherwise overcast, 8–12°C."
    assert card.lines[:2] == ("11:00–14:00 ☁️ 8–12°C · 18 km/h", "14:00–17:00 🌧 12°C · 6 mm (80%) · 18 km/h")
    assert len(card.lines) == 8


def test_an_outlook_lists_seven_days_and_marks_one_without_a_forecast():
    card = card_for(between(0, 24, on=20, temperature=None, precipitation=None), right_now, Focus.OUTLOOK)
    assert (card.lines[0], card.lines[6:]) == ("Wed 14 ☀️ 15°C · sunny", ("Tue 20 no forecast",))


def test_with_no_day_given_sunrise_is_the_next_one():
    early, late = (card_for(steady(), right_now, Focus.SUNRISE, now=at(hour)) for hour in (5, 10))
    assert (early.headline[:14], late.headline[:17]) == ("Sunrise today ", "Sunrise tomorrow ")
    assert f"{late.moment:%d %H:%M}." == f"15 {late.headline[-6:]}"


@pytest.mark.parametrize(
    ("month", "headline", "sky"),
    [
        (12, "The sun does not rise today: it is polar night.", "clear"),
        (6, "The sun does not set today: it is polar day.", "sunny"),
    ],
)
def test_polar_days(month, headline, sky):
    there = {"place": TROMSO, "now": datetime(2026, month, 21, 20, tzinfo=UTC)}
    card = card_for(steady(), right_now, Focus.SUNSET, **there)
    assert (card.headline, card.lines, card.moment) == (headline, (), None)
    assert card_for(steady(), TOMORROW, **there).headline == f"Tomorrow: {sky}, 15°C."


def test_rain_across_a_clock_change_ends_on_the_new_clock():
    now = datetime(2026, 3, 7, 17, tzinfo=UTC)
    card = card_for(between(0, 3, precipitation=1), TOMORROW, Focus.RAIN, TORONTO, now)
    assert card.headline == "Rain tomorrow: light rain 00:00–03:00."
    assert "Rain 2 mm (80%)" in card.lines


@pytest.mark.parametrize(
    ("pollen", "headline"),
    [
        ({"birch": 120, "grass": 0}, "Pollen right now: birch 120 grains/m³."),
        ({"grass": 0}, "No pollen right now."),
        ({}, "I have no pollen figures"),
    ],
)
def test_a_question_about_pollen_is_answered_in_the_first_line(pollen, headline):
    assert card_for(steady(pollen=pollen), right_now, Focus.POLLEN, BERLIN).headline.startswith(headline)


def test_a_calm_forecast_is_no_all_clear_for_a_typhoon():
    assert "follow the official ones" in card_for(steady(), right_now, Focus.STORM).text


def test_air_in_europe_has_its_own_index_and_pollen():
    card = card_for(
        steady(european_aqi=65, us_aqi=90, pollen={"birch": 120, "grass": 0}), right_now, Focus.AIR, BERLIN
    )
    assert card.text.splitlines() == [
        "The air right now is poor: European AQI 65.",
        "🟠 Berlin · Wed 14 Jan 03:00",
        "PM2.5 6 μg/m³ · PM10 12 μg/m³ · US AQI 90",
        "Pollen: birch 120 grains/m³",
        "People with heart or lung trouble, children and the old should go easy outdoors.",
        "Air data by CAMS and Open-Meteo.com",
    ]


def test_air_for_part_of_an_hour_is_that_hours():
    def half_an_hour(now):
        return Period(now.replace(hour=15, minute=30), now.replace(hour=16), Grain.HOURS)

    assert "US AQI 160" in card_for(between(15, 16, us_aqi=160), half_an_hour, Focus.AIR).headline


def test_air_in_china_says_that_the_index_is_not_chinas():
    card = card_for(steady(us_aqi=160), right_now, Focus.AIR, locale=ZH)
    assert card.headline == "现在空气质量为“不健康”：美国 AQI 160。"
    assert "与中国 AQI 的标准不同" in card.lines[-1]


def test_places_are_compared_on_one_card_each_on_its_own_date():
    facts = [
        facts_for(wet_afternoon, TOMORROW, Focus.COLDEST),
        facts_for(between(0, 7, temperature=-9), TOMORROW, Focus.COLDEST, TORONTO),
        facts_for(steady(temperature=None), TOMORROW, Focus.COLDEST, DELHI),
    ]
    (card,) = weather_cards(facts, EN)
    assert card.headline == "Toronto is colder tomorrow: low -9°C; Shanghai 8°C."
    assert card.lines[0:4:2] == ("Shanghai, China · Thu 15 Jan", "Toronto, Canada · Wed 14 Jan")


@pytest.mark.parametrize(
    ("focus", "other", "headline"),
    [
        (Focus.WARMEST, steady(temperature=31), "Beijing is hotter right now: 31°C; Shanghai 8°C."),
        (Focus.COLD, steady(), "Shanghai is colder right now: 8°C; Beijing 15°C."),
        (Focus.TEMPERATURE, steady(temperature=8.2), "Nothing to choose between them right now: 8°C."),
        (Focus.RAIN, steady(), "Rain in Shanghai today, none in Beijing: 6 mm (80%)."),
        (
            Focus.RAIN,
            steady(precipitation=1),
            "Beijing is wetter today: rain 14 mm (80%); Shanghai 6 mm (80%).",
        ),
    ],
)
def test_with_no_time_given_places_are_compared_as_they_are(focus, other, headline):
    pair = facts_for(wet_afternoon, right_now, focus), facts_for(other, right_now, focus, BEIJING)
    assert headlines(*pair) == [headline]


def test_two_days_at_one_place_are_ranked_only_when_asked():
    ranked = [facts_for(between(12, 15, on=18, temperature=20), days(day), Focus.WARMEST) for day in (3, 4)]
    assert headlines(*ranked) == ["Sunday is warmer: high 20°C; Saturday 15°C."]
    assert len(headlines(*(replace(facts, focus=Focus.RAIN) for facts in ranked))) == 2


def test_unrelated_facts_get_a_card_each_and_repeats_get_one():
    shanghai, beijing = facts_for(steady()), facts_for(steady(), place=BEIJING)
    again = facts_for(steady(), now=at(10, 1))
    assert len(weather_cards([shanghai, beijing, again, replace(shanghai, focus=Focus.WIND)], EN)) == 3


@pytest.mark.parametrize(
    ("weather", "opening"),
    [
        (steady(), "Today: sunny, 15°C."),
        (wet_afternoon, "Take an umbrella today: moderate rain 14:00–17:00."),
        (between(1, 4, precipitation=1), "Today: sunny after light rain earlier"),
        (between(9, 12, temperature=-1, precipitation=1), "Snow today: light snow 09:00–12:00"),
        (between(0, 8, temperature=-2), "Frost today: down to -2°C"),
        (between(13, 16, temperature=36), "Very hot today: 15–36°C"),
        (steady(wind=45), "Very windy today"),
        (between(0, 24, on=13, temperature=20), "Today is 5°C colder than yesterday"),
        (between(0, 24, on=13, temperature=19), "Today: sunny"),
    ],
)
def test_a_briefing_leads_with_what_matters(weather, opening):
    card = briefing_card(facts_for(weather, TODAY, now=at(7, 30), current="", daily="", forecast_days=2), EN)
    assert card.headline.startswith(opening)
    assert card.title.endswith("Shanghai, China · Wed 14 Jan")


def test_a_briefing_keeps_the_lesser_news_too():
    weather = between(0, 24, on=13, temperature=25, usual=wet_afternoon)
    card = briefing_card(facts_for(weather, TODAY, now=at(7, 30)), ZH)
    assert (card.headline, card.lines[0]) == (
        "今天要带伞：14:00–17:00 有中雨。",
        "今天气温比昨天低 13°C：最高 12°C，昨天 25°C。",
    )


@needs_shared
@pytest.mark.parametrize("name", RECORDED)
def test_every_recorded_reply_answers_every_question(name):
    reply = recorded(name)
    place = replace(BERLIN, zone=reply["timezone"])
    forecast = parse_forecast(reply, ZoneInfo(place.zone), START)
    now = midnight(forecast.dates[0], forecast.zone).replace(hour=4)
    for focus in FOCUSES:
        for period in (right_now, days(0, 3)):
            facts = WeatherFacts.gather(place, focus, now, period(now), forecast)
            assert_well_formed(weather_cards([facts], EN)[0], EN)


@needs_shared
def test_daily_rows_answer_when_the_reply_has_no_hours():
    place, now = replace(BERLIN, zone="America/Anchorage"), datetime(2026, 1, 20, 20, tzinfo=UTC)
    reply = recorded("forecast_alaska_daily_imperial.json")
    (card,) = weather_cards(
        [facts_from(reply, right_now, place=place, now=now)], Locale(units=Units.IMPERIAL)
    )
    assert card.headline == "Today: freezing fog, 20–27°F."
    assert card.lines == ("Feels like 13–22°F · 3% chance of rain or snow", "N wind 4 mph")


def maybe(values):
    return st.one_of(values, values, values, st.none())


any_hour = st.builds(
    Conditions,
    temperature=maybe(st.integers(-40, 45)),
    humidity=maybe(st.integers(0, 100)),
    precipitation=maybe(st.sampled_from([0, 0, 0.1, 3, 20])),
    chance=maybe(st.integers(0, 100)),
    code=maybe(st.sampled_from([0, 2, 3, 4, 45, 51, 57, 65, 75, 80, 99])),
    wind=maybe(st.integers(0, 120)),
    uv=maybe(st.integers(0, 12)),
)
any_period = st.sampled_from(
    [
        right_now, TODAY, TOMORROW, days(-1), days(15), days(0, 16), days(-3, 30), days(2, 3, DayPart.NIGHT),
        hours(0, 18, 30, DayPart.NIGHT), hours(1, 2.5, 2.5), hours(0, 9, 57), hours(15, 23, 40),
    ]
)  # fmt: skip


@settings(max_examples=15, phases=[Phase.generate])  # shrinking a whole forecast takes minutes
@given(
    st.lists(any_hour, min_size=1, max_size=5),
    any_period,
    st.sampled_from([SHANGHAI, TORONTO, DELHI, replace(TROMSO, name=BERLIN.name)]),
    st.integers(0, 48 * 60),
    st.sampled_from([EN, ZH, Locale(units=Units.IMPERIAL)]),
)
def test_any_weather_gives_a_well_formed_card(pattern, period, place, minutes, locale):
    now = datetime(2026, 3, 7, tzinfo=UTC) + timedelta(minutes=minutes)  # Toronto's clocks change on the 8th
    base = facts_for(
        lambda time: pattern[time.hour // 2 % len(pattern)], TODAY, place=place, now=now, forecast_days=16
    )
    assert_well_formed(briefing_card(base, locale), locale)
    for focus in FOCUSES:
        try:
            facts = WeatherFacts.gather(place, focus, base.now, period(base.now), base.forecast)
        except OutOfRange:
            continue
        assert_well_formed(weather_cards([facts], locale)[0], locale)
        if focus in RANKED_AS:
            (comparison,) = weather_cards([facts, replace(facts, place=BEIJING)], locale)
            assert_well_formed(comparison, locale)


def test_the_details_leave_out_the_figures_of_the_first_line():
    card = card_for(steady(temperature=2, feels_like=-2), TOMORROW, Focus.COLD)

    assert card.headline == "Very cold tomorrow: 2°C, feels like -2°C."
    assert card.lines[0] == "Sunny · 0% chance of rain"


def test_rain_on_several_days_is_added_up():
    assert card_for(wet_afternoon, days(1, 3), Focus.RAIN).headline.endswith("About 18 mm altogether.")


def test_hours_of_thunder_are_not_told_as_a_moment():
    weather = between(15, 19, precipitation=6, code=95, usual=between(2, 10, precipitation=1))

    assert "with thunderstorms 15:00–19:00" in card_for(weather, TOMORROW, Focus.RAIN).text


def test_a_nights_cloud_is_not_counted_in_hours_of_sun():
    assert "daylight" not in card_for(steady(code=3), hours(0, 15, 29), Focus.CLOUD).headline


def test_one_time_that_was_asked_about_is_called_good_not_best():
    card = card_for(steady(), hours(1, 14, 14), Focus.BEST_WINDOW)

    assert card.headline.startswith("Tomorrow 14:00–16:00 is a good time")
