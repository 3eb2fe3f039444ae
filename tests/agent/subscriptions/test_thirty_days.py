"""Toronto skips 02:30 on 8 March 2026, and Sydney repeats it on 5 April."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.clock import FakeClock
from tests.fakes.open_meteo import Conditions
from tests.simulation import Simulation

TORONTO, SYDNEY = ZoneInfo("America/Toronto"), ZoneInfo("Australia/Sydney")
START = datetime(2026, 3, 7, 5, 30, tzinfo=UTC)
DRY, WET = Conditions(), Conditions(precipitation=1.5)


def days_from(first):
    return [first + timedelta(days=number) for number in range(30)]


async def test_no_briefing_is_missed_or_doubled_and_each_spell_has_one_alert(tmp_path):
    chance = random.Random(8)
    spells = {day: chance.randrange(11, 18) for day in days_from(date(2026, 3, 7)) if chance.random() < 0.5}
    drift = 0

    def weather(latitude, longitude, t):
        return WET if t.date() in spells and 0 <= t.hour - spells[t.date()] - drift < 2 else DRY

    async with Simulation(tmp_path, FakeClock(START)) as bot:
        bot.open_meteo.weather = weather
        commands = (
            "/daily 07:30 Toronto",
            "/daily 02:30 Toronto",
            "/daily 02:30 Sydney",
            "/alert rain Toronto",
        )
        for chat, command in enumerate(commands, 1):
            await bot.ask(command, chat)
        for _ in range(30 * 24):
            drift = chance.choice((-1, 0, 1))
            if chance.random() < 0.015:
                await bot.restart()
            await bot.run_for(hours=1, step=timedelta(hours=1))

    skipped = date(2026, 3, 8)
    assert bot.times(TORONTO, 1) == [f"{day:%d} 07:30" for day in days_from(date(2026, 3, 7))]
    assert bot.times(TORONTO, 2) == [
        f"{day:%d} {'03' if day == skipped else '02'}:30" for day in days_from(date(2026, 3, 7))
    ]
    assert bot.times(SYDNEY, 3) == [f"{day:%d} 02:30" for day in days_from(date(2026, 3, 8))]
    assert [at.astimezone(TORONTO).date() for at, sent in bot.posts if sent.chat == 4] == list(spells)
