"""The usual weather. The clock stands at 10:00 on Wednesday 14 January 2026 in Shanghai."""

import io
from functools import cache

from PIL import Image

from agent.domain.question import Focus, Intent
from agent.model.figures.check import agrees
from agent.replies.chart.usual import draw_usual
from tests.agent.tools.asking import ask, run, when
from tests.fakes.open_meteo import Conditions

MAY = when(month=5)
conditions = cache(Conditions)


def climate(latitude, longitude, instant):
    """Highs from 18 to 22°C by the year, lows of 10°C, and 4 mm a day in one year of three."""
    if instant.hour != 14:
        return conditions(10)
    return conditions(18 + instant.year % 5, precipitation=4 * (instant.year % 3 == 0))


async def test_a_month_is_fetched_once_at_its_true_weight_and_kept(talk):
    talk.open_meteo.weather = climate
    lines = await ask(talk, Intent.USUAL, MAY)

    assert lines[:5] == [
        "Typical for May: highs of 20°C and lows of 10°C, rain on 33% of days.",
        "📊 Shanghai, China · May",
        "On 8 days in 10: highs 18–22°C, lows 10°C",
        "About 41 mm in all",
        "Typical for 1991–2020, from a weather model. Not a forecast.",
    ]
    assert talk.core.tools.quota.spent == talk.open_meteo.spent == 30
    assert talk.open_meteo.requests[0].query["models"] == "era5_seamless"

    await talk.restart()
    talk.open_meteo.outage = True
    assert await ask(talk, Intent.USUAL, MAY) == lines
    assert b"31.2" not in talk.on_disk()

    beyond = await ask(talk, Intent.WEATHER, when(month=5, day=31), Focus.RAIN, language="zh")
    assert beyond[0] == "预报只到 1月29日 周四。往年这个时候通常是这样：33% 的日子有雨。"
    assert (await ask(talk, Intent.USUAL, when(year=9999, month=5)))[0] == lines[0]
    assert (await ask(talk, Intent.USUAL, MAY, Focus.WIND))[0].startswith("I know only")

    (result,), asker = await run(talk, Intent.USUAL, MAY)
    figures = talk.core.tools.toolbox[result.use.name].figures(result.facts)
    assert agrees("Expect a high of 20°C.", figures)
    assert not agrees("Expect a high of 10°C.", figures)
    chart = draw_usual(result.facts, asker.locale)
    assert {"Shanghai", "1991-2020", "20°", "10°", "33%"} <= {label.text for label in chart.labels}
    assert Image.open(io.BytesIO(chart.png())).format == "PNG"


async def test_today_is_judged_against_the_usual_range(talk, clock):
    for high, verdict in [(21, "about normal"), (26, "unusually warm"), (15, "unusually cold")]:
        talk.open_meteo.weather = lambda lat, lon, t, high=high: (
            conditions(high) if (t.year, t.hour) == (2026, 14) else climate(lat, lon, t)
        )
        clock.advance(minutes=11)
        lines = await ask(talk, Intent.USUAL, when(month=1), Focus.VERSUS_USUAL)

        assert (
            lines[0] == f"That is {verdict} for the time of year: highs of {high}°C, against the usual 20°C."
        )
        assert lines[1].endswith("Wed 14 Jan")
    past = await ask(talk, Intent.WEATHER, when(weeks=-1), Focus.VERSUS_USUAL)
    assert past[0].startswith("That is unusually cold")
    assert (await ask(talk, Intent.USUAL, when(month=1)))[1].endswith("· January")
    assert len(talk.open_meteo.calls("/v1/archive")) == 1


async def test_a_server_that_refuses_lists_of_dates_gives_all_months_at_once(talk):
    talk.open_meteo.weather = lambda *_: conditions(15)
    talk.open_meteo.takes_date_lists = False
    winter = await ask(talk, Intent.USUAL, when({"year": 2027, "month": 12}, {"year": 2028, "month": 2}))

    assert winter[0].startswith("Typical for December – February: highs of 15°C")
    assert len(talk.open_meteo.requests) == 2
    assert talk.core.tools.quota.spent == talk.open_meteo.spent


async def test_a_whole_year_is_refused_for_nothing(talk):
    assert "3 months or less" in (await ask(talk, Intent.USUAL, when(year=2030)))[0]
    assert talk.open_meteo.requests == []


async def test_a_record_full_of_gaps_is_neither_shown_nor_kept(talk):
    talk.open_meteo.weather = lambda lat, lon, t: conditions(15 if t.year > 2015 else None)

    assert "unreachable" in (await ask(talk, Intent.USUAL, MAY))[0]
