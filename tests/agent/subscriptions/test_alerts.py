import logging
from datetime import timedelta
from zoneinfo import ZoneInfo

from tests.fakes.open_meteo import Conditions

SHANGHAI = ZoneInfo("Asia/Shanghai")


def during(*spans, **readings):
    """Weather with these readings in each (day, from hour, until hour), and mild otherwise."""

    def weather(latitude, longitude, t):
        holds = any(t.day == day and start <= t.hour < end for day, start, end in spans)
        return Conditions(**readings) if holds else Conditions()

    return weather


async def test_rain_is_announced_once_two_hours_ahead_as_a_forecast(bot):
    bot.open_meteo.weather = during((14, 14, 17), precipitation=2)
    await bot.ask("/alert rain Shanghai")
    await bot.run_for(hours=9)

    assert bot.times(SHANGHAI) == ["14 12:00"]
    assert bot.texts()[0].startswith("Rain is forecast from 14:00 until 17:00, totalling about 6 mm.")
    assert "not an official warning" in bot.texts()[0]


async def test_a_drifting_forecast_and_a_restart_give_one_alert(bot):
    bot.clock.advance(hours=4)
    await bot.ask("/alert rain Shanghai")
    for start in (17, 19, 18):
        bot.open_meteo.weather = during((14, start, start + 1), precipitation=2)
        await bot.run_for(minutes=90)
        await bot.restart()
    await bot.run_for(hours=2)

    assert bot.times(SHANGHAI) == ["14 15:00"]


async def test_a_second_spell_gets_its_own_alert(bot):
    bot.open_meteo.weather = during((14, 12, 13), (14, 14, 15), (14, 20, 21), precipitation=1)
    await bot.ask("/alert rain Shanghai")
    await bot.run_for(hours=11)

    assert bot.times(SHANGHAI) == ["14 10:30", "14 18:00"]


async def test_a_total_passes_over_spells_that_bring_less(bot):
    bot.open_meteo.weather = during((14, 12, 14), (14, 18, 24), precipitation=2)
    await bot.ask("/alert rain Shanghai 10 total")
    await bot.run_for(hours=11)

    assert bot.times(SHANGHAI) == ["14 16:00"]
    assert "totalling about 12 mm" in bot.texts()[0]


async def test_an_alert_for_some_days_is_silent_on_the_others(bot):
    bot.open_meteo.weather = during((14, 14, 17), precipitation=2)
    today = bot.clock().astimezone(SHANGHAI)
    await bot.ask(f"/alert rain Shanghai {today:%A}", 1)
    await bot.ask(f"/alert rain Shanghai {today + timedelta(days=1):%A}", 2)
    await bot.run_for(hours=9)

    assert [bot.times(SHANGHAI, chat) for chat in (1, 2)] == [["14 12:00"], []]


async def test_the_night_is_quiet_unless_its_hours_were_asked_for(bot):
    bot.clock.advance(hours=12)
    bot.open_meteo.weather = during((15, 0, 1), (15, 5, 9), precipitation=1)
    await bot.ask("/alert rain Shanghai", 1)
    await bot.ask("/alert rain Shanghai 5-6", 2)
    await bot.ask("/alert rain Shanghai 17-19", 3)
    await bot.run_for(hours=10)

    assert [bot.times(SHANGHAI, chat) for chat in (1, 2, 3)] == [["15 07:00"], ["15 05:00"], []]
    assert "from now until 09:00" in bot.texts()[-1]


async def test_frost_comes_the_evening_before_and_once_for_a_run_of_nights(bot):
    bot.open_meteo.weather = during((15, 3, 7), (16, 4, 6), temperature=-4)
    await bot.ask("/alert 霜冻 上海")
    await bot.run_for(hours=46)

    assert bot.times(SHANGHAI) == ["14 18:00"]
    assert bot.texts()[0].startswith("预计从 明天 03:00 到 07:00 有霜冻，最低 -4°C。")


async def test_each_kind_keeps_to_its_own_threshold(bot):
    bot.open_meteo.weather = during((14, 11, 12), precipitation=1, temperature=-1, gusts=55, us_aqi=180)
    kinds = ("rain", "snow", "wind", "wind 50", "air", "air 200", "heat", "frost -5")
    for chat, kind in enumerate(kinds, 1):
        await bot.ask(f"/alert {kind} Shanghai", chat)
    await bot.tick()

    assert sorted(kinds[sent.chat - 1] for _, sent in bot.posts) == ["air", "snow", "wind 50"]
    assert (len(bot.open_meteo.calls()), len(bot.open_meteo.calls("/v1/air-quality"))) == (1, 1)


async def test_a_check_that_met_an_outage_is_made_again(bot):
    bot.open_meteo.weather = during((14, 12, 13), precipitation=1)
    await bot.ask("/alert rain Shanghai")
    bot.open_meteo.outage = True
    await bot.tick()
    bot.open_meteo.outage = False
    bot.clock.advance(minutes=5)
    await bot.tick()

    assert bot.times(SHANGHAI) == ["14 10:05"]


async def test_checks_slow_down_and_say_so_before_they_pass_their_share(bot, caplog):
    await bot.restart(QINGYU_WEATHER_QUOTA="100")
    for place in ("Shanghai", "Paris", "Toronto", "Sydney NSW"):
        await bot.ask(f"/alert rain {place}")
    with caplog.at_level(logging.WARNING):
        await bot.run_for(hours=18)
        until_evening = bot.open_meteo.spent
        await bot.run_for(hours=3.5)  # to 23:30 UTC

    assert until_evening < bot.open_meteo.spent <= 70
    assert "Checking every 90 minutes" in caplog.text


async def test_air_alerts_cost_so_little_that_they_slow_nothing(bot, caplog):
    await bot.restart(QINGYU_WEATHER_QUOTA="100")
    for place in ("Shanghai", "Paris", "Toronto", "Sydney NSW"):
        await bot.ask(f"/alert air {place}")
    await bot.run_for(hours=21.5)

    assert 0 < bot.open_meteo.spent <= 70
    assert "Checking every" not in caplog.text


async def test_a_watched_day_gives_one_message_for_each_material_change_and_then_ends(bot):
    await bot.ask("/watch Friday Shanghai")
    await bot.tick()
    for readings in ({"temperature": 17}, {"precipitation": 2}, {"precipitation": 2.2}, {"temperature": 9}):
        bot.open_meteo.weather = during((16, 12, 16), **readings)
        await bot.run_for(hours=1)
    bot.clock.advance(days=3)
    await bot.tick()

    assert [text.splitlines()[0] for text in bot.texts()] == [
        "The forecast for Friday has changed: wet after all.",
        "The forecast for Friday has changed: dry after all, colder than it looked.",
    ]
    assert "No subscriptions" in await bot.ask("/subscriptions")


async def test_the_furthest_day_that_can_be_watched_has_a_forecast(bot):
    assert "to Tue 27 Jan" in await bot.ask("/watch 28 January Shanghai")
    await bot.ask("/watch 27 January Shanghai")
    await bot.tick()
    bot.open_meteo.weather = during((27, 12, 16), temperature=25)
    await bot.run_for(minutes=30)

    assert "warmer" in bot.texts()[0]
