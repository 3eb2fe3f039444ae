"""A hazard leads a reply whichever tool it comes from."""

import pytest

from agent.sources import side_air
from tests.fakes.model_server import call
from tests.fakes.open_meteo import Conditions
from tests.simulation import Simulation


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    for wait in ("GLANCE_SECONDS", "BRIEFING_SECONDS"):
        monkeypatch.setattr(side_air, wait, 20)  # or a busy machine would decide the outcome


async def test_hazardous_air_leads_whatever_was_asked_and_is_credited(talk):
    talk.open_meteo.weather = lambda *_: Conditions(us_aqi=320)
    await talk.say("/home Shanghai")

    for question in ("do I need an umbrella tomorrow", "/weather everyone", "is it warmer in Delhi or Paris"):
        (card,) = (await talk.say(question)).cards
        assert "azardous air" in card.headline, question
        assert card.credit.count("CAMS") == 1
        assert "15°C" in card.text


async def test_hazardous_air_leads_a_briefing(tmp_path, clock):
    async with Simulation(tmp_path, clock) as bot:
        bot.open_meteo.weather = lambda *_: Conditions(us_aqi=320)
        await bot.ask("/daily 10:30 Shanghai")
        await bot.run_for(hours=1)

        assert [text.startswith("⚠️ Hazardous air today") for text in bot.texts()] == [True]


async def test_wind_leads_answers_about_the_sea_how_sure_and_how_normal(talk):
    talk.open_meteo.weather = lambda *_: Conditions(gusts=150)
    talk.open_meteo.sea = lambda *_: {"waves": 0.8}

    for question, answer in {
        "how high are the waves in Miami tomorrow": "A slight sea",
        "how sure is the forecast for Miami tomorrow": "Fairly sure",
        "is this normal in Miami": "about normal",
    }.items():
        text = await talk.text(question)
        assert text.startswith("⚠️ Hurricane-force gusts"), text
        assert answer in text


async def test_a_calm_answer_about_a_disaster_over_16_days_is_short(talk):
    (card,) = (await talk.say("any floods in Miami in the next 16 days")).cards

    assert card.title.endswith("Tue 13 Jan – Wed 28 Jan")
    assert len(card.lines) < 7


async def test_a_models_words_never_stand_above_a_hazard(talk):
    talk.open_meteo.weather = lambda *_: Conditions(gusts=150)
    talk.model.script(call("get_weather", place="Miami"), "Nothing to worry about.")

    assert (await talk.text("my aunt fusses so, and her novel is set in Miami")).startswith("⚠️")
