from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.domain.errors import UnreadablePeriod
from agent.domain.question import Focus
from agent.reading.script import language_of
from agent.reading.situation import Speaker
from tests.agent.reading.queries import is_talk, meant, reads_as, resolve_period, time, time_of_day, weather
from tests.clock import START


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("New York tomorrow", weather("New York", when="tomorrow")),
        ("明天 上海", weather("上海", when="明天")),
        ("07:30 #1796236", weather("#1796236", when="07:30")),
        ("2026-12-27 31.23,121.47", weather("31.23,121.47", when="2026-12-27")),
        ("sunrise on Sunday", weather(when="Sunday", focus=Focus.SUNRISE)),
        ("nice tomorrow", weather("nice", when="tomorrow")),
        ("Sunrise, Florida, United States", weather("Sunrise, Florida, United States")),
        ("Sunset Park, New York", weather("Sunset Park, New York")),
        ("sunset, Oslo", weather("Oslo", focus=Focus.SUNSET)),
        ("Isle of Man", weather("Isle of Man")),
        ("Oslo and Lima", weather("Oslo", "Lima")),
        ("xyzzy plugh", weather("xyzzy plugh")),
        ("3pm Toronto in Shanghai", time("Shanghai", when="3pm", origin="Toronto")),
        ("3pm Toronto Shanghai", time("Shanghai", when="3pm", origin="Toronto")),
        ("", weather()),
    ],
)
def test_arguments_that_are_not_a_period_or_a_focus_are_the_place(reader, text, query):
    assert meant(reader.read_arguments(text)) == meant(query)


def test_yes_and_no(reader):
    texts = ["Yes, please!", "好的", "no thanks", "不用了", "yes no", "yes but in Oslo", ""]
    assert [text for text in texts if reader.is_yes(text)] == texts[:2]
    assert [text for text in texts if reader.is_no(text)] == texts[2:4]


@pytest.mark.parametrize(
    ("text", "number"),
    [("2", 2), ("the second one", 2), ("第二個", 2), ("#3", 3), ("0", None), ("2.5", None), ("2 days", None)],
)
def test_a_choice_by_number(reader, text, number):
    assert reader.ordinal(text) == number


def test_arguments_that_name_no_place(reader):
    texts = ["here", "current_location", "我这里", "unknown", "Hereford", "my city Oslo"]
    assert [text for text in texts if reader.is_here(text)] == texts[:4]


WORDS = [
    *(
        "weather",
        "rain",
        "in",
        "and",
        "to",
        "than",
        "what time",
        "when",
        "best",
        "run",
        "every day",
        "warn me",
    ),
    *(
        "here",
        "Oslo",
        "OK",
        "PST",
        "#12345",
        "tomorrow",
        "next",
        "Friday",
        "week",
        "hours",
        "days",
        "ago",
        "'s",
    ),
    *(
        "after",
        "at",
        "night",
        "pm",
        "Easter",
        "31",
        "9" * 20,
        "fifth",
        "1.5,2.5",
        "天气",
        "几点",
        "北京",
        "明天",
    ),
    *("下周", "春节", *",?.-:/(%05比和的去市三十点半月号年前到吗²\ud800"),
]
TEXTS = st.one_of(
    st.text(max_size=60),
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(WORDS), max_size=9)),
)


@settings(max_examples=200)
@given(text=TEXTS)
def test_no_text_raises(reader, text):
    previous = weather("Oslo", when="tonight")
    answer = reader.read(text, previous, awaiting_place=True)
    follow_up = reader.read(text, previous, speaker=Speaker(before=answer.questions, earlier=[text]))
    queries = [*answer.questions, *follow_up.questions, *follow_up.guess, *reader.read(text).questions]
    assert all(place.strip() for query in queries for place in query.places)
    for method in (reader.read_arguments, reader.is_yes, reader.ordinal, reader.is_here, language_of):
        method(text)
    reader.mentions(text)
    with suppress(UnreadablePeriod):
        time_of_day(text)
    with suppress(UnreadablePeriod):
        period = resolve_period(text, START)
        assert period.start <= period.end


@pytest.mark.parametrize("unit", ["一", "9", "(", "rain ", "Oslo, "])
def test_the_longest_message_is_declined(reader, unit):
    assert is_talk(reader.read((unit * 4096)[:4096]))


@pytest.mark.parametrize(
    "text",
    [
        "please send a message to the coach and ask what the weather is like at the ground",
        "发个微信问妈妈那边明天下不下雨",
        "say that one more time",
    ],
)
def test_weather_in_a_message_for_someone_else_is_not_asked_about(reader, text):
    assert is_talk(reader.read(text))


def test_a_message_that_is_still_to_be_written_may_need_the_weather(reader):
    reading = reader.read("I have to send an email to the club, will it rain on Saturday?")
    assert reads_as(reading, weather(when="Saturday", focus=Focus.RAIN))
