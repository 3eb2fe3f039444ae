"""Past weather. The clock stands at 10:00 on Wednesday 14 January 2026 in Shanghai."""

from datetime import date

import pytest

from agent.domain.question import Focus, Intent
from tests.agent.tools.asking import ask, when
from tests.fakes.model_server import call
from tests.fakes.open_meteo import Conditions

DRY, WET = Conditions(temperature=12), Conditions(temperature=9, precipitation=2, wind=40)
SNOWY, UNKNOWN = Conditions(temperature=-3, precipitation=1), Conditions(temperature=None, precipitation=None)
YESTERDAY, LAST_WEEK = when(days=-1), when(weeks=-1)


def on(days, conditions=WET, hours=range(14, 17)):
    return lambda lat, lon, t: conditions if t.date() in days and t.hour in hours else DRY


def january(*days):
    return {date(2026, 1, day) for day in days}


async def test_each_focus_is_answered_in_the_past_tense(talk):
    talk.open_meteo.weather = on(january(6, 9, 13))
    for time, focus, headline in [
        (LAST_WEEK, Focus.RAIN, "It rained from 5 Jan to 11 Jan: about 12 mm, on 2 of 7 days."),
        (LAST_WEEK, Focus.SNOW, "It did not snow from 5 Jan to 11 Jan."),
        (LAST_WEEK, Focus.WETTEST, "The wettest was Tue 6 Jan: 6 mm."),
        (YESTERDAY, Focus.GENERAL, "It was 9–12°C yesterday, with about 6 mm of rain."),
        (YESTERDAY, Focus.TEMPERATURE, "The high yesterday was 12°C, and the low was 9°C."),
        (YESTERDAY, Focus.COLD, "It was cool yesterday: 9–12°C."),
        (YESTERDAY, Focus.FROST, "The air stayed above freezing yesterday: low 9°C."),
        (YESTERDAY, Focus.WIND, "The wind reached 40 km/h yesterday, gusts 60 km/h."),
        (when(days=-1, part="morning"), Focus.RAIN, "It did not rain yesterday morning."),
        (when(days=-1, hour=15), Focus.RAIN, "It rained yesterday at 15:00: about 2 mm."),
    ]:
        lines = await ask(talk, Intent.WEATHER, time, focus)
        assert lines[0] == headline
        assert lines[-2] == "Estimates from a weather model, not station records."
    assert len(talk.open_meteo.requests) == 2
    assert (await ask(talk, time=YESTERDAY, focus=Focus.FOG))[0].startswith("My past weather cannot tell")
    assert (await talk.text("上海昨天下雨了吗")).startswith("昨天下过雨：约 6 mm。")


async def test_old_days_come_from_the_archive_with_their_year_and_their_own_clock(talk):
    talk.open_meteo.weather = on({date(1985, 7, 1)}, hours=(0, 23))  # in summer time
    lines = await ask(talk, time=when(year=1985, month=7, day=1), focus=Focus.RAIN, places=["Paris"])

    assert lines[0] == "It rained on 1 Jul 1985: about 4 mm."
    assert lines[1].endswith("France · 1 Jul 1985")
    chinese = await ask(talk, time=when(year=1985, month=7, day=1), places=["Paris"], language="zh")
    assert chinese[0].startswith("1985年7月1日的气温")
    assert [request.path for request in talk.open_meteo.requests] == ["/v1/archive"]


async def test_a_year_has_a_row_a_month_and_costs_its_true_weight(talk):
    talk.open_meteo.weather = on({date(1940, 3, 3), date(1940, 3, 9)})
    lines = await ask(talk, time=when(year=1940), focus=Focus.RAIN)

    assert lines[0].endswith("about 12 mm, on 2 of 366 days.")
    assert lines[4] == "Mar 9–12°C · 12 mm"
    assert talk.core.tools.quota.spent == talk.open_meteo.spent == pytest.approx(15.7, abs=0.05)


async def test_too_long_or_too_early_is_refused_for_nothing(talk):
    assert "12 months or less" in (await ask(talk, time=when({"year": 2001}, {"year": 2005})))[0]
    assert await ask(talk, time=when(year=1939)) == ["My past weather goes back only to 1940."]
    assert talk.open_meteo.requests == []


async def test_rain_still_to_come_is_not_counted_as_fallen(talk):
    talk.open_meteo.weather = on(january(3, 14, 15), hours=(5, 15))
    month = when({"year": 2026, "month": 1, "day": 1}, {"year": 2026, "month": 1, "day": 31})
    lines = await ask(talk, time=month, focus=Focus.RAIN)

    assert lines[0] == "It rained from 1 Jan to 14 Jan: about 6 mm, on 2 of 14 days."
    assert "only the part" in lines[-3]


async def test_days_without_data_are_not_called_dry(talk):
    talk.open_meteo.weather = on(january(6, 7, 13), UNKNOWN, range(24))

    assert "2 days have no data, and are left out." in await ask(talk, time=LAST_WEEK, focus=Focus.RAIN)
    assert (await ask(talk, time=YESTERDAY, focus=Focus.RAIN))[0].startswith("I have no figures")


@pytest.mark.parametrize(
    ("days", "conditions", "focus", "headline", "requests"),
    [
        (january(10, 14), WET, Focus.LAST_RAIN, "It last rained on Sat 10 Jan, 4 days back: about 6 mm.", 1),
        (
            {date(2025, 12, 1)},
            SNOWY,
            Focus.LAST_SNOW,
            "It last snowed on Mon 1 Dec, 44 days back: about 2.1 cm.",
            2,
        ),
        (january(10), SNOWY, Focus.LAST_RAIN, "I found no rain since 14 Jan 2025.", 3),
    ],
)
async def test_the_last_time_looks_no_further_back_than_it_must(
    talk, days, conditions, focus, headline, requests
):
    talk.open_meteo.weather = on(days, conditions)

    assert (await ask(talk, focus=focus))[0] == headline
    assert len(talk.open_meteo.requests) == requests


async def test_in_an_outage_yesterday_comes_from_the_forecast_at_hand(talk):
    await talk.say("/weather Shanghai")
    talk.open_meteo.outage = True
    talk.clock.advance(hours=3)

    lines = await ask(talk, time=YESTERDAY)

    assert lines[0].startswith("It was 11°C yesterday")
    assert "No fresh data is available: this is 3 hours old." in lines
    assert "unreachable" in await talk.text("/weather Shanghai last week")


async def test_places_are_compared(talk):
    lines = await ask(talk, time=YESTERDAY, focus=Focus.WARMEST, places=["Shanghai", "Paris"])

    assert lines[0] == "The warmest was Paris: 28°C."


async def test_a_models_call_reaches_the_past_and_its_figures_are_checked(talk):
    talk.open_meteo.weather = on(january(6, 9))
    for words, is_kept in (("About 12 mm fell.", True), ("About 30 mm fell.", False)):
        talk.model.script(call("get_weather", place="Shanghai", when="last week"), words)
        reply = await talk.say("my knees ache, and my novel is set in Shanghai")

        assert reply.cards[0].headline.startswith("It was 9–12°C from 5 Jan")
        assert bool(reply.words) is is_kept
