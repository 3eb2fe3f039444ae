"""How sure a forecast is, and the sea. The clock stands at 10:00 on 14 January 2026 in Shanghai."""

import json
from datetime import UTC, date
from zoneinfo import ZoneInfo

import pytest

from agent.domain.question import Focus, Intent
from agent.languages.locale import Units
from agent.sources.open_meteo.parsing import parse_forecast, parse_sea
from tests.agent.tools.asking import ask, when
from tests.clock import START
from tests.fakes.model_server import call
from tests.fakes.open_meteo import Conditions
from tests.shared_data import SHARED, needs_shared

TOMORROW = when(days=1)


async def test_agreement_is_judged_on_what_was_asked(talk):
    talk.open_meteo.model_weather["gfs_seamless"] = lambda lat, lon, t: Conditions(12, precipitation=0.5)
    lines = await ask(talk, Intent.CERTAINTY, TOMORROW)

    assert lines[0] == "Not sure, as the models disagree: wet in 1 of 3, highs 11–12°C, lows 11–12°C."
    assert lines[2:5] == ["ECMWF: 11°C · 0 mm", "GFS: 12°C · 12 mm", "ICON: 11°C · 0 mm"]
    assert (await ask(talk, Intent.CERTAINTY, TOMORROW, Focus.COLD))[0].startswith("Fairly sure")
    compared = [one.weight for one in talk.open_meteo.requests if "models" in one.query]
    assert compared == [pytest.approx(1.03, abs=0.01)]
    assert talk.core.tools.quota.spent == pytest.approx(talk.open_meteo.spent)


async def test_far_days_are_never_sure_and_count_only_the_models_that_reach_them(talk):
    far = (await ask(talk, Intent.CERTAINTY, when(days=9)))[0]

    assert far.startswith("The models agree, but so far ahead")
    assert "in all 2" in far
    assert "fewer than two models" in (await ask(talk, Intent.CERTAINTY, when(days=15)))[0]
    assert (await ask(talk, Intent.CERTAINTY, when(days=-1)))[0].startswith("It was 11°C yesterday")


async def test_waves_and_water(talk):
    talk.open_meteo.sea = lambda lat, lon, t: {
        "waves": 3.1 if t.day == 15 and t.hour == 20 else 0.8,
        "water": 14,
    }

    assert (await ask(talk, Intent.SEA))[0] == "A slight sea: waves 0.8 m, water 14°C."
    assert (await ask(talk, Intent.SEA, None, Focus.TEMPERATURE))[0] == "The sea is about 14°C, waves 0.8 m."
    rough = await ask(talk, Intent.SEA, TOMORROW, Focus.TEMPERATURE, units=Units.IMPERIAL)
    assert rough[0] == "A rough sea: waves 10.2 ft, water 57°F."
    assert "waves 3.1 m" in (await ask(talk, Intent.SEA, when(days=1, hour=20)))[0]
    assert "My data runs" in (await ask(talk, Intent.SEA, when(days=12)))[0]
    assert [one.weight for one in talk.open_meteo.calls("/v1/marine")] == [1]
    assert talk.core.tools.quota.spent == pytest.approx(talk.open_meteo.spent)

    talk.model.script(call("get_sea", place="Shanghai"), "Waves are near 0.8 m.")
    assert (await talk.say("my knees ache, and my novel is set in Shanghai")).words == "Waves are near 0.8 m."


async def test_inland_says_so(talk):
    assert "inland" in (await ask(talk, Intent.SEA, places=["Munich"]))[0]

    talk.open_meteo.failures.append((400, '{"error":true,"reason":"No data is available for this location"}'))
    assert "inland" in (await ask(talk, Intent.SEA, places=["Vienna"]))[0]


@needs_shared
def test_recorded_replies():
    def recorded(name):
        return json.loads((SHARED / f"recorded/open-meteo-more/{name}.json").read_text())

    assert parse_sea(recorded("marine_baltic"), UTC).current == (0.42, 2.7, 0.04, 16.1)
    berlin = parse_forecast(recorded("archive_berlin_one_day"), ZoneInfo("Europe/Berlin"), START)
    assert berlin.day(date(2026, 9, 14)).summary[:2] == (14.2, 18.8)
