import sqlite3
from contextlib import closing
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.fakes.open_meteo import Conditions
from tests.fakes.telegram import ANN

SHANGHAI = ZoneInfo("Asia/Shanghai")


async def test_a_briefing_leads_with_what_matters_and_can_be_followed_up(bot):
    bot.open_meteo.weather = lambda lat, lon, t: Conditions(
        precipitation=3 * (t.day == 14 and 14 <= t.hour < 17)
    )
    await bot.ask("/daily 10:30 上海")
    await bot.run_for(hours=1)

    assert bot.times(SHANGHAI) == ["14 10:30"]
    assert "14:00–17:00" in bot.texts()[0].splitlines()[0]
    assert "上海，中国 · 1月15日" in await bot.ask("那明天呢")


async def test_weekdays_leave_out_the_weekend(bot):
    await bot.ask("/daily 10:00 Shanghai weekdays")
    await bot.run_for(days=6, step=timedelta(hours=12))

    assert bot.times(SHANGHAI) == ["15 10:00", "16 10:00", "19 10:00", "20 10:00"]


@pytest.mark.parametrize(("minutes_late", "sent"), [(90, 1), (91, 0), (3 * 24 * 60 + 45, 1)])
async def test_after_downtime_one_is_sent_if_at_most_90_minutes_late(bot, minutes_late, sent):
    await bot.ask("/daily 11:00 Shanghai")
    bot.clock.advance(minutes=60 + minutes_late)
    await bot.restart()
    await bot.tick()
    await bot.tick()

    assert [text.endswith("it was due at 11:00.") for text in bot.texts()] == [True] * sent


async def test_a_crash_between_posting_and_moving_on_doubles_nothing(bot):
    await bot.ask("/daily 10:30 Shanghai")
    with closing(sqlite3.connect(bot.state / "store.db", isolation_level=None)) as store:
        due = store.execute("SELECT due FROM subscriptions").fetchone()
        await bot.run_for(minutes=30)
        store.execute("UPDATE subscriptions SET due = ?", due)
    await bot.restart()
    await bot.tick()

    assert len(bot.posts) == 1


async def test_in_a_group_it_goes_to_its_topic_and_anyone_can_follow_it_up(bot):
    bot.telegram.admins.add((-5, ANN))
    await bot.ask("/daily 10:30 Shanghai", -5, sender=ANN, topic=77)
    await bot.run_for(minutes=30)

    assert [(sent.chat, sent.topic) for _, sent in bot.posts] == [(-5, 77)]
    assert "Shanghai, China · Thu 15 Jan" in await bot.ask("/ask and tomorrow?", -5, sender=8, topic=77)


async def test_a_groups_briefing_is_in_the_groups_language(bot):
    bot.telegram.admins.add((-5, ANN))
    for command in ("/language en", "/language group zh", "/daily 10:30 Shanghai"):
        await bot.ask(command, -5, sender=ANN)
    await bot.run_for(minutes=30)

    assert "上海" in bot.texts()[0]


async def test_an_outage_is_admitted(bot):
    await bot.ask("/daily 10:30 Shanghai")
    bot.open_meteo.outage = True
    await bot.run_for(minutes=30)

    assert "no briefing for Shanghai" in bot.texts()[0] and "unreachable" in bot.texts()[0]


@pytest.mark.parametrize("cause", ["blocked", "access withdrawn", "forgotten"])
async def test_it_ends_when_it_is_no_longer_wanted(bot, cause):
    await bot.ask("/daily 10:30 Shanghai")
    if cause == "blocked":
        bot.telegram.blocked.add(ANN)
    elif cause == "access withdrawn":
        await bot.restart(QINGYU_ALLOW="telegram:999")
    else:
        await bot.ask("/forget confirm")
    await bot.run_for(minutes=30)
    bot.telegram.blocked.clear()
    await bot.restart(QINGYU_ALLOW="*")

    assert bot.posts == []
    assert "No subscriptions" in await bot.ask("/subscriptions")
