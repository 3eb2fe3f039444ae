import pytest

from agent.domain.subscriptions.rules import Alert, Hazard, WarningAlert
from agent.domain.warnings import Severity
from agent.sources.warnings import service
from tests.fakes.model_server import call
from tests.fakes.warnings import FakeWarnings, Issued, china_alert, eccc_alert, nws_alert
from tests.talk import GROUP, PRIVATE, Talk, labels

MIAMI, SHENZHEN = (25.77, -80.19), (22.55, 114.07)


@pytest.fixture
async def far(clock):
    async with FakeWarnings(clock) as fake:
        yield fake


@pytest.fixture
async def bot(far, tmp_path, clock, monkeypatch):
    monkeypatch.setattr(service, "GLANCE_SECONDS", 20)  # or a busy machine would decide the outcome
    async with Talk(tmp_path, clock) as talk:
        await talk.restart(QINGYU_WARNINGS="nws,eccc,hko,swic", QINGYU_WARNINGS_URL=far.url)
        yield talk


async def test_the_three_states_read_differently(bot, far, clock):
    far.nws, far.broken = [Issued(MIAMI, alert := nws_alert(clock()))], {"eccc": 403}

    warned = await bot.text("/warnings Miami")

    assert warned.startswith("1 official warning is in force.\nMiami, Florida")
    for part in (
        alert["description"],
        alert["areaDesc"],
        "NWS Miami FL",
        "Extreme",
        "until Wed 14 Jan 09:00",
    ):
        assert part in warned
    assert (await bot.text("/warnings Chicago")).startswith("No official warnings are listed.")
    assert (await bot.text("/warnings Toronto")).startswith("I could not check")
    assert (await bot.text("/warnings Tokyo")).startswith("I cannot check official warnings here")
    assert "for Jacksonville alone, not all of Florida" in await bot.text("/warnings Florida")
    await bot.restart()
    assert "switched off" in await bot.text("/warnings Miami")
    assert (await bot.say("/alert warning Miami")).outcome == "refused"


async def test_the_issuers_words_come_in_the_readers_language(bot, far, clock):
    far.swic, far.hko = [Issued(SHENZHEN, china_alert(clock()))], {"WRAIN": ("WRAINR", "ISSUE")}

    english, chinese = await bot.text("/warnings Shenzhen"), await bot.text("/warnings 深圳")

    assert "Issued by Shenzhen Meteorological Observatory" in english
    assert "translates by machine" in english
    assert "🟠 台风（橙色）" in chinese
    assert "\n预计阵风12级，请留在室内。\n" in chinese
    assert "值班员" not in chinese
    assert "信号 · WRAINR" in await bot.text("/预警 香港")


async def test_a_forecast_leads_with_a_severe_warning_and_offers_its_text(bot, far, clock):
    far.nws = [Issued(MIAMI, alert := nws_alert(clock()))]

    forecast = await bot.say("do I need an umbrella in Miami tomorrow")

    assert forecast.text.startswith("⚠️ Official warning: Hurricane Warning (Extreme)")
    assert "Data Source: US National Weather Service" in forecast.cards[0].credit
    assert alert["description"] in (await bot.press(forecast, "Warning text")).text
    assert "warning" not in (await bot.text("weather in Chicago")).lower()
    assert "Miami: ⚠️ Official" in await bot.text("is it warmer in Miami or Chicago")
    await bot.say("/places add Gran = Miami")
    assert "Hurricane Warning" in await bot.text("/weather everyone")


async def test_a_calm_forecast_never_talks_down_a_warning(bot, far, clock):
    far.nws, far.eccc = [Issued(MIAMI, nws_alert(clock()))], [Issued((43.7, -79.4), eccc_alert(clock()))]

    assert "nothing extreme" not in await bot.text("is there a hurricane coming to Miami")
    assert (await bot.text("will it be icy in Toronto tomorrow")).startswith("🟡 Official warning: freezing")
    assert (await bot.text("weather in Toronto")).startswith("Right now")


async def test_long_texts_get_a_button_each(bot, far, clock):
    texts = {"Hurricane Warning": "wind " * 600, "Flood Watch": "water " * 600}
    far.nws = [
        Issued(MIAMI, nws_alert(clock(), event, number, description=text))
        for number, (event, text) in enumerate(texts.items())
    ]

    listed = await bot.say("/warnings Miami")
    flood = (await bot.press(listed, "Flood Watch")).text

    assert labels(listed) == ["📄 Hurricane Warning", "📄 Flood Watch"]
    assert texts["Flood Watch"] in flood
    assert "wind wind" not in flood + listed.text


async def test_a_private_home_is_not_given_away_in_a_group(bot, far, clock):
    far.nws = [Issued(MIAMI, nws_alert(clock()))]
    await bot.say("/home Miami")

    for command in ("/warnings", "/weather"):
        text = await bot.text(command, GROUP)
        assert "Hurricane Warning" in text
        assert "Miami" not in text


async def test_a_question_about_danger_always_says_what_is_known_of_warnings(bot, far, clock):
    async def asked(town):
        bot.model.script(call("get_weather", place=town, about="cyclone"))
        return await bot.text(f"my aunt fusses so, and her novel is set in {town}")

    far.nws, far.broken = [Issued((29.76, -95.36), nws_alert(clock()))], {"eccc": 403}

    assert "No official warnings are listed." in await asked("Miami")
    assert "I could not check official" in await asked("Toronto")
    assert "none of my sources covers" in await asked("Tokyo")
    bot.open_meteo.outage = True
    assert "Hurricane Warning" in await asked("Houston")


async def test_a_question_about_a_storm_says_it_too_even_without_a_forecast(bot, far):
    far.broken = {"eccc": 403}

    assert "No official warnings are listed." in await bot.text("will there be a storm in Miami tomorrow")
    assert "I could not check official" in await bot.text("will there be a storm in Toronto tomorrow")
    assert "none of my sources covers" in await bot.text("will there be a storm in Tokyo tomorrow")
    bot.open_meteo.outage = True
    outage, state = (await bot.say("will there be a storm in Chicago tomorrow")).cards
    assert "unreachable" in outage.text
    assert state.headline == "No official warnings are listed."


async def test_a_model_cannot_say_of_a_forecast_that_there_are_no_warnings(bot, far):
    far.broken = {"nws": 403}
    bot.model.script(call("get_weather", place="Miami"), "There are no warnings for Miami.")

    reply = await bot.say("my aunt fusses so, and her novel is set in Miami")

    assert reply.cards
    assert "no warnings" not in reply.text


async def test_nor_without_looking_at_all(bot):
    bot.model.script(*["There are no warnings for Miami."] * 3)

    assert "There are no warnings" not in await bot.text("my aunt fusses so, and her novel is set in Miami")


async def test_a_place_is_in_its_own_country_whichever_zone_it_keeps(bot, far):
    far.swic_elsewhere = ["th"]
    await bot.say("/home Hanoi")

    assert (await bot.text("/warnings Bangkok")).startswith("No official warnings are listed.")
    for command, chat in (
        ("/warnings Hanoi", PRIVATE),
        ("/warnings 21.1,105.7", PRIVATE),
        ("/warnings", GROUP),
    ):
        assert "none of my sources covers" in await bot.text(command, chat)


async def test_the_model_can_ask_and_cannot_talk_a_warning_down(bot, far, clock):
    far.nws = [Issued(MIAMI, nws_alert(clock()))]
    bot.model.script(call("get_warnings", place="Miami"), "Nothing to worry about.")

    reply = await bot.say("my aunt fusses so, and her novel is set in Miami")

    assert reply.text.startswith("1 official warning is in force.")
    assert "worry" not in reply.text


async def test_one_kind_of_alert_never_becomes_another(bot):
    rules = {
        "/alert warning Miami": WarningAlert(),
        "/alert warnings severe and above Miami": WarningAlert(Severity.SEVERE),
        "/alert warning Red Deer": WarningAlert(),
        "/alert typhoon Shenzhen": WarningAlert(),
        "/alert 预警 深圳 黄色以上": WarningAlert(Severity.MODERATE),
        "/alert rain warning Miami": Alert(Hazard.RAIN),
        "/alert storm Miami 100": Alert(Hazard.STORM, 100),
        "/alert ice Toronto": Alert(Hazard.ICE),
        "/alert freezing rain Ottawa": Alert(Hazard.ICE),
        "/alert 冻雨 贵阳": Alert(Hazard.ICE),
    }
    for command in rules:
        await bot.say(command)
    for command in ("/alert warning Miami 7-9", "/alert warning Miami 50"):
        assert (await bot.say(command)).outcome == "refused"

    assert [one.rule for one in bot.core.services.subscriptions.in_chat(PRIVATE)] == list(rules.values())


async def test_a_subscription_where_nothing_is_heard_says_so(bot):
    assert "I may never hear" in await bot.text("/alert warning Tokyo")


async def test_a_calm_card_admits_a_failed_check(bot, far):
    far.broken = {"eccc": 403}

    assert "I could not check official warnings" in await bot.text("will it snow in Toronto tomorrow")


async def test_a_calm_card_does_not_call_a_slow_check_failed(bot, far, monkeypatch):
    monkeypatch.setattr(service, "GLANCE_SECONDS", 0)
    far.broken = {"eccc": "hang"}

    assert "official" not in await bot.text("weather in Toronto")


async def test_a_mild_warning_that_ends_before_the_day_does_not_lead_it(bot, far, clock):
    far.eccc = [Issued((43.7, -79.4), eccc_alert(clock()))]

    text = await bot.text("will it snow in Toronto on Saturday")

    assert text.startswith("No snow") and "freezing rain warning" in text
