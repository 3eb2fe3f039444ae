"""Kinds of chat, from the message to the cards. It is Wednesday 14 January 2026, 02:00 in Leeds."""

import pytest

from benchmarks.conversations import score
from tests.talk import labels


def turn(text, *about, kind="forecast", **more):
    days = [(place, f"2027-01-{first}", f"2027-01-{last}") for place, first, last in about]
    return {
        "text": text,
        "kind": kind,
        "about": [{"place": p, "from": f, "to": t} for p, f, t in days],
        **more,
    }


def converts(text, shows):
    return turn(text, kind="time", shows=shows)


async def test_kinds_of_conversation_are_answered_rightly():
    """The scorer's clock is Wednesday 13 January 2027, 12:00 UTC."""
    leeds = [
        [turn("not sunday, saturday", ("Leeds", 16, 16)), turn("will it rain sat or sun", ("Leeds", 16, 17))],
        [turn("not this weekend but next", ("Leeds", 23, 24))],
        [turn("weather not in Paris, London", ("London", 13, 13))],
        [
            turn(
                "weather rome friday naples saturday bari sunday",
                ("Rome", 15, 15),
                ("Naples", 16, 16),
                ("Bari", 17, 17),
            )
        ],
        [
            turn(
                "driving from Leeds to Bristol on friday, what's it like when I get there",
                ("Bristol", 15, 15),
            )
        ],
        [
            turn(
                "it poured in York all yesterday and my sister's visiting from Hull on saturday, "
                "will it stay dry for us",
                ("Leeds", 16, 16),
            )
        ],
        [
            turn("weather in cambridge", kind="skip"),
            turn("no the one in england", ("Cambridge, England", 13, 13)),
        ],
        [
            turn("weather in birmingham", kind="skip"),
            turn("i meant alabama", ("Birmingham, Alabama", 13, 13)),
        ],
        [
            turn("weather in Rome", kind="skip"),
            turn("is it warmer there than in london", ("Rome", 13, 13), ("London", 13, 13)),
        ],
        [turn("weather at Mum", kind="skip"), turn("will it rain tomorrow", ("Leeds", 14, 14))],
        [turn("will it rain on friday", ("Leeds", 15, 15)), turn("how cold is it here", ("Leeds", 13, 13))],
        [
            turn("weather in Paris on 15.1.", ("Paris", 15, 15)),
            turn("weather in Paris a week tomorrow", ("Paris", 21, 21)),
        ],
        [
            converts("0900 Toronto in Shanghai", "22:00"),
            converts("3.30pm Toronto in Paris", "21:30"),
            converts("15h30 Paris in Toronto", "09:30"),
            converts("11-1pm Paris in Seoul", "19:00"),
        ],
    ]
    shanghai = [
        [turn("昨天下雨了 明天还下吗", ("Shanghai", 14, 14)), turn("聽日使唔使帶遮", ("Shanghai", 14, 14))],
        [
            turn("beijing mingtian tianqi", ("Beijing", 14, 14)),
            turn("北京农历12月10日天气", ("Beijing", 17, 17)),
        ],
        [converts("北京时间明天差十分八点是巴黎几点", "00:50")],
    ]
    homes = (("Leeds", leeds), ("上海", shanghai))
    scores = await score([{"lang": "", "home": home, "turns": turns} for home, own in homes for turns in own])

    assert [one.detail for one in scores if one.verdict != "right"] == []


async def test_the_scorer_tells_wrong_from_hedged_and_declined():
    turns = [
        turn("weather in Paris tomorrow", ("Paris", 15, 15)),
        turn("weather in Paris tomorrow", ("Rome", 14, 14)),
        turn("weather in Paris and Rome tomorrow", ("Paris", 14, 14)),
        turn("wether in liverpol tomorow", ("Rome", 14, 14)),
        turn("tell me a joke", ("Paris", 14, 14)),
        converts("3pm Toronto in Paris", "22:00"),
    ]
    scores = await score([{"lang": "en", "home": "Leeds", "turns": turns}])

    assert [one.verdict for one in scores] == ["wrong", "wrong", "wrong", "hedged", "declined", "wrong"]


@pytest.fixture
async def at_home(talk):
    await talk.say("/home Leeds")
    return talk


async def test_a_guess_is_labelled_and_one_press_gives_the_other_reading(at_home):
    reply = await at_home.say("my brother is in Toronto, will it be cold on Friday?")
    assert "I took this as: Toronto · Friday" in reply.note

    assert "Leeds" in (await at_home.press(reply, "Leeds · Friday")).cards[0].title


async def test_a_slip_in_a_name_is_mended_in_the_open(at_home):
    reply = await at_home.say("wether in liverpol tomorow")

    assert "Liverpool" in reply.cards[0].title and "I took this as: Liverpool" in reply.note


async def test_every_part_is_answered_or_named(at_home):
    both = await at_home.text("what time is sunset and do I need a coat")
    assert "Sunset" in both and ("coat" in both or "jacket" in both)

    reply = await at_home.say("Weather in Oslo? What time does the museum open?")
    assert "Oslo" in reply.cards[0].title and "“What time does the museum open?”" in reply.note


async def test_a_weekday_that_is_not_the_dates_is_remarked_on(at_home):
    reply = await at_home.say("weather in Paris on Friday 17 January")
    assert "Sat 17 Jan" in reply.cards[0].title and "is a Saturday" in reply.note

    assert "Fri 16 Jan" in (await at_home.press(reply, "Fri 16 Jan")).cards[0].title


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("hello", "Hello!"),
        ("thanks a lot", "welcome"),
        ("what can you do", "/help"),
        ("how many days until 3/2", "3 Feb"),
        ("上海明天两三点会下雨吗", "14:00"),
        ("今天农历几号", "冬月廿六"),
        ("weather at SIN", "Singapore"),
        ("/weather 43,7; -79,4", "Ontario"),
        ("weather in Paris in fahrenheit", "°F"),
    ],
)
async def test_code_answers_without_the_model(at_home, text, shown):
    assert shown in await at_home.text(text)
    assert not at_home.model.requests


async def test_a_postcode_goes_to_the_geocoder(at_home):
    await at_home.say("weather in 75001")

    assert "75001" in str(at_home.open_meteo.calls("/v1/search"))


async def test_a_setting_in_plain_words_waits_for_a_yes(at_home):
    assert labels(await at_home.say("my home is York"))[:2] == ["Confirm", "Cancel"]
    assert "Leeds" in await at_home.text("/home")


async def test_quoted_text_gives_there_its_place(at_home):
    reply = await at_home.say("what's the weather there?", quoted="Landing in Seoul tomorrow")

    assert "Seoul" in reply.cards[0].title and "15 Jan" in reply.cards[0].title


async def test_she_is_where_the_last_message_put_her(at_home):
    await at_home.say("my sister in Toronto keeps bragging. do I need a coat here tomorrow?")

    assert "Toronto" in (await at_home.say("what's she got on Friday?")).cards[0].title
