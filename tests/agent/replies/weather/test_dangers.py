from dataclasses import replace

import pytest

from agent.domain.place import Name, Place
from agent.domain.question import Focus
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.wind import WindUnit
from agent.languages.locale import Locale, Units
from agent.replies.weather import briefing_card, weather_cards
from agent.replies.weather.dangers import DISASTERS, danger_line
from tests.agent.forecasts import BEIJING, SHANGHAI, TODAY, TOMORROW, days, facts_for, hours, right_now
from tests.agent.replies.weather.scenes import EN, ZH, answer_on, at, between, card_for, steady, wet_afternoon

DUBAI = Place("#292223", Name("Dubai"), 25.08, 55.31, "Asia/Dubai")
HARBIN = Place("#2037013", Name("Harbin"), 45.75, 126.65, "Asia/Shanghai")
SINGAPORE = Place("#1880252", Name("Singapore"), 1.29, 103.85, "Asia/Singapore")
TYPHOON = between(0, 24, on=15, precipitation=16, wind=100, gusts=150)


@pytest.mark.parametrize(
    ("readings", "headline"),
    [
        ({"gusts": 95}, "Damaging gusts tomorrow 12:00–18:00: up to 95 km/h."),
        ({"wind": 70, "gusts": None}, "Gales tomorrow 12:00–18:00: up to 70 km/h."),
        ({"precipitation": 9}, "Very heavy rain tomorrow 12:00–18:00: 54 mm in 24 hours."),
        ({"precipitation": 3, "temperature": -2}, "Very heavy snow tomorrow 12:00–18:00: 13 cm in 24 hours."),
        ({"code": 73, "wind": 45}, "Wind-driven snow tomorrow 12:00–18:00: wind up to 45 km/h."),
        ({"code": 66, "precipitation": 1}, "Freezing rain tomorrow 12:00–18:00: up to 1 mm an hour."),
        ({"code": 99}, "Thunderstorms with heavy hail tomorrow 12:00–18:00."),
        ({"temperature": 41, "feels_like": 46}, "Extreme heat tomorrow 12:00–18:00: up to 41°C."),
        ({"temperature": 35, "feels_like": 44}, "Dangerous heat tomorrow 12:00–18:00: feeling like 44°C."),
        ({"temperature": -22, "feels_like": -31}, "Dangerous cold tomorrow 12:00–18:00: feeling like -31°C."),
    ],
)
def test_each_hazard_is_told_with_its_figure_and_hours(readings, headline):
    assert card_for(between(12, 18, on=15, **readings), TOMORROW).headline == f"⚠️ {headline}"


def test_hazardous_air_leads_the_air_card():
    card = card_for(between(12, 18, us_aqi=320), TOMORROW, Focus.AIR)

    assert card.headline == "⚠️ Hazardous air tomorrow 12:00–18:00: US AQI up to 320."


def test_danger_leads_whatever_was_asked():
    base = facts_for(TYPHOON, TOMORROW)
    for focus in Focus:
        facts = WeatherFacts.gather(SHANGHAI, focus, base.now, base.asked, base.forecast)
        (card,) = weather_cards([facts], EN)
        assert "384 mm" in card.headline and "150 km/h" in card.headline, focus
    assert answer_on(card_for(TYPHOON, TOMORROW, Focus.UMBRELLA)).startswith("Take an umbrella")


def test_danger_leads_a_briefing_and_a_comparison():
    today = facts_for(between(12, 20, precipitation=2, gusts=150), TODAY, Focus.WARMEST)
    calm = facts_for(steady(), TODAY, Focus.WARMEST, BEIJING)
    gusts = "force gusts today 12:00–20:00: up to 150 km/h."

    assert briefing_card(today, EN).headline == f"⚠️ Hurricane-{gusts}"
    assert weather_cards([calm, today], EN)[0].headline == f"⚠️ In Shanghai, hurricane-{gusts}"


def test_a_list_of_places_names_every_hazard_briefly():
    assert danger_line(facts_for(TYPHOON, TOMORROW), EN) == (
        "⚠️ Extreme rain (384 mm in 24 hours), hurricane-force gusts (up to 150 km/h)"
    )
    assert danger_line(facts_for(TYPHOON, TODAY), EN) is None


@pytest.mark.parametrize(("hourly", "grade"), [(4.9, "中雨"), (5, "暴雨"), (10, "大暴雨"), (25, "特大暴雨")])
def test_chinese_names_the_rain_by_its_total(hourly, grade):
    card = card_for(between(8, 18, on=15, precipitation=hourly, code=63), TOMORROW, locale=ZH)

    assert f"有{grade}" in card.headline and f"有{grade}" in answer_on(card)


def test_rain_across_midnight_is_added_up():
    night = between(18, 24, on=14, precipitation=7, usual=between(0, 6, on=15, precipitation=7))

    assert card_for(night, TOMORROW).headline == "⚠️ Very heavy rain today 18:00–06:00: 84 mm in 24 hours."


@pytest.mark.parametrize(
    ("weather", "place"),
    [
        (wet_afternoon, SHANGHAI),
        (steady(temperature=-15), HARBIN),
        (steady(temperature=-24, feels_like=-31), HARBIN),
        (steady(temperature=38, feels_like=45), DUBAI),
        (between(15, 17, code=95, precipitation=12, gusts=45), SINGAPORE),
        (steady(precipitation=1.5), SHANGHAI),
    ],
)
def test_an_ordinary_week_raises_no_alarm(weather, place):
    assert "⚠️" not in card_for(weather, days(0, 7), place=place).text


@pytest.mark.parametrize(
    ("weather", "place"),
    [
        (steady(temperature=38), SHANGHAI),
        (steady(temperature=46), DUBAI),
        (between(12, 16, on=15, temperature=39, usual=steady(temperature=32)), SINGAPORE),
        (steady(temperature=-33, feels_like=-42), HARBIN),
        (between(15, 17, code=95, gusts=70), SINGAPORE),
    ],
)
def test_what_is_beyond_a_places_climate_does(weather, place):
    assert card_for(weather, TOMORROW, place=place).headline.startswith("⚠️")


def test_only_hours_that_are_ahead_and_asked_about_count():
    morning = between(2, 8, gusts=120, precipitation=20)

    for period in (TODAY, days(-1), hours(1, 14, 18), right_now):
        assert "⚠️" not in card_for(morning, period).text
    assert card_for(morning, right_now, Focus.COAT, now=at(21)).headline.startswith("⚠️")
    assert card_for(morning, hours(1, 1, 1)).headline.startswith("⚠️")


def test_a_danger_is_told_in_the_readers_units_and_clock():
    locale = Locale(units=Units.IMPERIAL, wind=WindUnit.KNOTS, twelve_hour=True)
    card = card_for(between(14, 24, on=15, gusts=100), TOMORROW, locale=locale)

    assert " ".join(card.headline.split()) == "⚠️ Damaging gusts tomorrow 2:00 pm–midnight: up to 54 kn."


@pytest.mark.parametrize("focus", DISASTERS)
def test_a_calm_forecast_is_never_an_all_clear(focus):
    card = card_for(steady(), right_now, focus)

    assert "cannot rule out" in card.headline or "no all-clear" in card.headline
    assert "official warnings" in card.text and "no rain or snow" in card.text


def test_a_question_about_a_hurricane_looks_days_ahead():
    card = card_for(between(6, 12, on=18, gusts=150), right_now, Focus.CYCLONE)

    assert card.headline == "⚠️ Hurricane-force gusts on Sunday 06:00–12:00: up to 150 km/h."
    assert answer_on(card).startswith("The forecast over the next 7 days has gusts up to 150 km/h")
    assert "I cannot rule out a typhoon or hurricane" in answer_on(card)


def test_in_calm_weather_what_the_forecast_shows_comes_before_what_it_cannot():
    assert card_for(steady(), right_now, Focus.CYCLONE).headline == (
        "The forecast shows nothing extreme over the next 7 days, but that is no all-clear. "
        "I cannot rule out a typhoon or hurricane: my forecast does not track them."
    )


@pytest.mark.parametrize("focus", DISASTERS)
def test_a_disaster_over_many_days_fits_a_caption_with_all_its_hazards(focus):
    card = card_for(steady(precipitation=16, gusts=150, code=99, temperature=41), days(0, 16), focus)

    assert len(card.text) <= 1024
    assert all(hazard in card.text for hazard in ("384 mm", "150 km/h", "heavy hail", "41°C"))


def test_hail_that_is_forecast_is_not_denied():
    assert "no hail" not in card_for(between(14, 16, code=99), TOMORROW, Focus.HAIL).text


def test_dense_fog_is_judged_by_visibility():
    card = card_for(between(5, 9, visibility=100), TOMORROW)

    assert card.headline == "⚠️ Dense fog tomorrow 05:00–09:00: visibility down to 100 m."


@pytest.mark.parametrize("period", [hours(1, 6, 12), hours(1, 13, 15), hours(1, 16, 16)])
def test_a_hazard_keeps_its_own_hours_and_peak_whatever_hours_were_asked(period):
    storm = between(17, 18, on=15, gusts=130, usual=between(11, 18, on=15, gusts=80))

    assert card_for(storm, period).headline == "⚠️ Hurricane-force gusts tomorrow 11:00–18:00: up to 130 km/h."


def test_a_hazard_that_outlasts_the_day_says_so():
    overnight = between(10, 24, on=15, gusts=80, usual=between(0, 8, on=16, gusts=80))

    assert "tomorrow 10:00 until Friday 08:00" in card_for(overnight, TOMORROW).headline
    assert "goes on after that" in card_for(steady(us_aqi=320), hours(1, 7, 9), Focus.AIR).headline


def test_the_hazards_of_one_storm_share_its_hours():
    card = card_for(between(15, 18, on=15, precipitation=22, code=95, gusts=80), TOMORROW)

    assert card.headline == (
        "⚠️ Tomorrow 15:00–18:00: very heavy rain (66 mm in 24 hours), severe gusts (up to 80 km/h), "
        "thunderstorms (up to 22 mm an hour)."
    )


@pytest.mark.parametrize(
    ("weather", "focus", "said"),
    [
        (between(11, 18, gusts=98), Focus.STORM, "Stormy tomorrow, though no thunder"),
        (TYPHOON, Focus.UMBRELLA, "will not hold in gusts of 150 km/h"),
        (steady(temperature=26, precipitation=3), Focus.COAT, "Take a raincoat tomorrow"),
        (between(5, 9, visibility=100), Focus.DANGER, "Take care tomorrow: the forecast has dense fog."),
        (between(5, 9, temperature=-2, code=45), Focus.FROST, "Roads may be icy"),
    ],
)
def test_the_answer_does_not_talk_down_the_weather(weather, focus, said):
    assert said in answer_on(card_for(weather, TOMORROW, focus))


def test_unhealthy_air_is_no_good_time_to_be_outside():
    air = facts_for(between(0, 15, us_aqi=180), TOMORROW, Focus.AIR).air
    facts = replace(facts_for(steady(), TOMORROW, Focus.BEST_WINDOW), air=air)

    assert weather_cards([facts], EN)[0].headline.startswith("The best time is tomorrow 15:00–17:00")


def test_one_time_that_was_asked_about_is_not_called_the_best():
    card = card_for(steady(precipitation=1, gusts=50), hours(1, 14, 14), Focus.BEST_WINDOW)

    assert card.headline == "Tomorrow 14:00–16:00 is not a good time: wet and too windy."


def test_a_briefing_tells_a_hazard_once():
    text = briefing_card(facts_for(between(12, 18, gusts=98), TODAY), EN).text

    assert "Damaging gusts" in text and "Very windy" not in text


def test_a_days_total_does_not_hide_that_the_rain_goes_on():
    overnight = between(10, 24, on=15, precipitation=20, usual=between(0, 8, on=16, precipitation=20))

    assert card_for(overnight, TOMORROW).headline.endswith("280 mm in 24 hours, and it goes on after that.")


def test_an_hour_of_hail_does_not_split_its_thunderstorm():
    storm = between(16, 17, code=99, usual=between(15, 18, code=95))

    assert "Thunderstorms tomorrow 15:00–18:00" in card_for(storm, hours(1, 17, 18)).headline


def test_the_calm_before_a_typhoon_is_not_recommended_outright():
    card = card_for(between(12, 24, on=15, gusts=150), TOMORROW, Focus.BEST_WINDOW)

    assert answer_on(card).startswith("If you have to go out, the best time is")
