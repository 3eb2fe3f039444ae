"""Whole conversations, in which the hours, the days and the measure must be those that were asked about."""

from datetime import UTC, datetime

import pytest

from tests.clock import FakeClock
from tests.fakes.open_meteo import Conditions
from tests.talk import labels


@pytest.fixture
def clock():
    return FakeClock(datetime(2027, 1, 13, 12, tzinfo=UTC))


@pytest.fixture
async def last_of(talk):
    async def reply_to(conversation, weather=None):
        talk.open_meteo.weather = (lambda _, __, time: weather(time)) if weather else talk.open_meteo.weather
        await talk.say("/home Leeds")
        return [await talk.say(text) for text in conversation.split(" → ")][-1]

    return reply_to


@pytest.mark.parametrize(
    ("conversation", "times"),
    [
        ("kick off is 2pm saturday, 90 mins, will it rain", ["Sat 16 Jan 14:00–15:30"]),
        ("dinner at 8 on saturday, will it snow", ["Sat 16 Jan 20:00"]),
        ("milking at 5 tomorrow how cold", ["Thu 14 Jan 05:00"]),
        ("will it be dry saturday 2-4", ["Sat 16 Jan 14:00–16:00"]),
        ("weather tuesday 7-8.30", ["Tue 19 Jan 07:00–08:30"]),
        ("rain tomorrow between 3 and 5 → and from 11 to 1", ["Thu 14 Jan 11:00–13:00"]),
        ("weather saturday 10am → an hour later? → and 2 hours after that", ["Sat 16 Jan 13:00"]),
        ("weather next friday → and 2 days earlier?", ["Wed 20 Jan"]),
        ("weather tomorrow at 7 → no pm", ["Thu 14 Jan 19:00"]),
        ("明天晚上八点天气 → 不对，九点", ["周四 21:00"]),
        ("周五早上8点送娃 晚上9点接娃 要带伞吗", ["周五 08:00", "周五 21:00"]),
        ("明天早上8点和下午5点各多少度", ["周四 08:00", "周四 17:00"]),
        ("周五晚上下雨还是上午下雨", ["周五 18:00–06:00", "周五 06:00–12:00"]),
        ("明天7点出门6点回家要带伞吗", ["周四 07:00", "周四 18:00"]),
        (
            "I leave at 7 and get back at 6 tomorrow, will I need an umbrella",
            ["Thu 14 Jan 07:00", "Thu 14 Jan 18:00"],
        ),
        ("weather tomorrow 2-4pm → an hour later", ["Thu 14 Jan 15:00–17:00"]),
        ("weather this week → will the wind drop tomorrow", ["Thu 14 Jan"]),
        ("weather tomorrow 10 to 12 → and from 16 to 18?", ["Thu 14 Jan 16:00–18:00"]),
        ("weather 20, 21 and 22 jan", ["Wed 20 Jan – Fri 22 Jan"]),
        ("weather on 27 january → and the weekend before", ["Sat 23 Jan – Sun 24 Jan"]),
        ("weather on 15 january → and a week later", ["Fri 22 Jan"]),
        ("did it rain last week → and in December?", ["31 Dec 2026"]),
        ("what's Melbourne like in winter", ["June – August"]),
        ("what's Lisbon like in winter → and Sydney?", ["June – August"]),
        ("悉尼夏天天气怎么样", ["12月 – 2月"]),
        ("weather until next tuesday → and on the friday", ["Fri 15 Jan"]),
        ("weather in Lisbon from 21 to 24 january → and Porto on saturday?", ["Sat 23 Jan"]),
        (
            "周一郑州，周二西安，周三周四兰州，天气怎么样",
            ["18日 周一", "19日 周二", "20日 周三 – 1月21日 周四"],
        ),
        ("weather in Lisbon from 21 to 23 january → just the first night", ["Thu 21 Jan 18:00–06:00"]),
        (
            "when does it get dark today → will I be scraping the car in the morning",
            ["Thu 14 Jan 06:00–12:00"],
        ),
        ("weather on friday → and the weekend after that", ["Sat 16 Jan – Sun 17 Jan"]),
        ("weather on friday → my aunt is in Lima, what's the time there", ["UTC-5"]),
        ("聽日三點九落唔落雨", ["15:45"]),
    ],
)
async def test_every_time_that_was_asked_about_has_its_card(last_of, conversation, times):
    titles = [card.title for card in (await last_of(conversation)).cards]

    assert len(titles) == len(times) and all(map(str.endswith, titles, times)), titles


async def test_an_hour_that_may_be_morning_or_evening_offers_the_other(talk, last_of):
    reply = await last_of("will it snow on saturday at 8")
    other = await talk.press(reply, "I meant 20:00")

    assert reply.cards[0].title.endswith("08:00") and other.cards[0].title.endswith("Sat 16 Jan 20:00")
    assert not any("I meant" in label for label in labels(await talk.say("snow on saturday at 8am?")))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("my flight leaves London at 1pm and takes 12 hours, what time is it in Tokyo when I land", "10:00"),
        ("上海下午1点起飞 飞12个小时 到伦敦当地几点", "17:00"),
        ("北京8点开会 开两个小时 结束时伦敦几点", "02:00"),
    ],
)
async def test_the_end_of_a_flight_or_a_meeting_takes_in_its_length(last_of, text, shown):
    assert shown in (await last_of(text)).cards[0].headline


def by_day(time):
    """Each day from today is 4 km/h windier and 2°C warmer. The nights are 6°C colder."""
    day = time.day - 13
    return Conditions(10 + 2 * day - 6 * (time.hour < 6), wind=10 + 4 * day, gusts=20 + 4 * day)


@pytest.mark.parametrize(
    ("conversation", "answer"),
    [
        ("will it be windier tomorrow than today", "Tomorrow is windier: wind up to 14 km/h; today 10 km/h."),
        ("which day is least windy this week", "today is the calmest"),
        ("is saturday or sunday less windy", "Saturday is calmer"),
        ("这周哪天风最小", "今天风最小"),
        ("这周哪天最不冷", "日最暖和"),
        ("will the wind stay under 12 km/h tomorrow", "The wind goes above 12 km/h tomorrow"),
        ("will the wind stay under 10 knots tomorrow", "Only gusts go above 10 kn tomorrow"),
        ("will the wind go over 30 km/h tomorrow", "The wind does not go above 30 km/h tomorrow"),
        ("will it drop below 10 degrees tomorrow", "It drops below 10°C at times tomorrow: 6–12°C."),
        ("will it drop below 10 degrees tomorrow → and sunday?", "It stays above 10°C on Sunday"),
        ("will it be over 20 tomorrow?", "It stays below 20°C tomorrow"),
        ("will it get above freezing tomorrow", "It stays above 0°C tomorrow"),
        ("which is the least cold day this week", "Sunday is the warmest"),
        ("周六和周日哪天风小", "风更小"),
        ("明天要带伞吗 → 明天会不会低于6度", "明天不会低于 6°C"),
        ("will it be windy tomorrow → it's not going to rain tomorrow is it", "No rain tomorrow"),
        ("明天下雨吗 → 不是问下雨，是问冷不冷", "明天比较冷"),
        ("明天气压多少 → 明天刮什么风 几级", "14 km/h"),
    ],
)
async def test_the_first_line_answers_what_was_asked(last_of, conversation, answer):
    assert answer in (await last_of(conversation, by_day)).cards[0].headline


async def test_a_question_about_the_time_and_the_weather_gets_both(last_of):
    clock, weather = (await last_of("time and weather in Tokyo")).cards

    assert "21:00 in Tokyo" in clock.headline and "°C" in weather.headline


async def test_when_the_wind_drops_is_told(last_of):
    reply = await last_of("when will the wind drop", lambda time: Conditions(gusts=55 * (time.day == 13)))

    assert "easing" in reply.cards[0].headline


@pytest.mark.parametrize(
    ("text", "weather", "named"),
    [
        (
            "is it safe to drive tomorrow",
            Conditions(-6, precipitation=0.2, code=71),
            "snow and a risk of ice",
        ),
        ("is it safe to drive tomorrow", Conditions(code=45), "has fog"),
        ("is it safe for the baby outside tomorrow", Conditions(-18), "a felt temperature of -18°C"),
        ("明天带宝宝出门安全吗", Conditions(36), "体感 36°C"),
        ("can we put the gazebo up on saturday", Conditions(gusts=70), "gusts 70 km/h"),
        ("is there a storm coming tomorrow", Conditions(gusts=70), "Stormy tomorrow"),
        ("can I hang the washing out tomorrow", Conditions(gusts=70), "may blow away"),
    ],
)
async def test_weather_just_short_of_a_hazard_is_not_talked_down(last_of, text, weather, named):
    assert named in (await last_of(text, lambda _: weather)).cards[0].headline


async def test_home_is_a_labelled_guess_right_after_a_place_that_was_not_found(last_of):
    reply = await last_of("weather in Qwxzton on saturday → and on sunday?")

    assert "Leeds" in reply.cards[0].title and reply.note.startswith("I took this as: Leeds")


async def test_here_is_not_where_a_relative_was_said_to_be(last_of):
    reply = await last_of("婆婆在宁波说她那边出太阳了。我这儿明天能晒被子不")

    assert "利兹" in reply.cards[0].title
