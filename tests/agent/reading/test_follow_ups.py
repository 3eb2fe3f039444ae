import pytest

from agent.domain.question import Focus, Intent, Question
from tests.agent.reading.queries import is_talk, meant, reads_as, time, weather

RAIN_IN_OSLO = weather("#3143244", when="Sunday morning", focus=Focus.RAIN)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("and tomorrow?", weather("#3143244", when="tomorrow morning", focus=Focus.RAIN)),
        ("in the evening?", weather("#3143244", when="Sunday evening", focus=Focus.RAIN)),
        ("what about 3/15?", weather("#3143244", when="3/15 morning", focus=Focus.RAIN)),
        ("3/15呢", weather("#3143244", when="3/15 morning", focus=Focus.RAIN)),
        ("现在呢", weather("#3143244", focus=Focus.RAIN)),
        ("那北京呢", weather("北京", when="Sunday morning", focus=Focus.RAIN)),
        ("what about here?", weather(when="Sunday morning", focus=Focus.RAIN)),
        ("and will it be breezy?", weather("#3143244", when="Sunday morning", focus=Focus.WIND)),
        ("what time is it there", time("#3143244")),
        ("现在几点", time()),
        ("will it stay dry on Monday for us", weather(when="Monday", focus=Focus.RAIN)),
        ("is it evening in Lima", time("Lima")),
    ],
)
def test_what_is_not_restated_is_kept(reader, text, query):
    assert reads_as(reader.read(text, RAIN_IN_OSLO), query)


@pytest.mark.parametrize(
    "text",
    [
        "thanks",
        "cool",
        "nice",
        "see you tomorrow",
        "I am off tomorrow",
        "Paris is lovely",
        "and Bob?",
        "我明天没空",
    ],
)
def test_talk_after_an_answer_is_no_follow_up(reader, text):
    assert is_talk(reader.read(text, RAIN_IN_OSLO))


@pytest.mark.parametrize(
    ("text", "before", "when"),
    [
        ("air quality in Delhi", "this week", None),
        ("外面几度", "明天", None),
        ("will it be cold outside", "tomorrow", "tomorrow"),
        ("上海和北京哪个冷", "this week", None),
        ("when will it stop raining in Springfield, IL", "in 3 hours", None),
        ("when will it stop raining", "in 3 hours", None),
        ("when will it start raining", "Sunday morning", "Sunday"),
        ("and is it raining in Delhi?", "this week", "this week"),
        ("那后天呢", "明天下午", "后天 下午"),
        ("and Sunday?", "tomorrow from 3 to 5pm", "Sunday 3 to 5pm"),
        ("and tomorrow?", "tonight", "tomorrow"),
        ("and tomorrow?", "tonight at 8", "tomorrow night at 8"),
        ("and tomorrow?", "this afternoon", "tomorrow afternoon"),
        ("and next week?", "tomorrow morning", "next week"),
        ("and Toronto?", "in 3 hours", "in 3 hours"),
        ("when will it next rain", "Friday", None),
        ("北京那边冷不冷", "上个月", None),
        ("will it be windy?", "in 3 hours", "in 3 hours"),
    ],
)
def test_a_period_is_kept_only_by_a_question_that_leans_on_the_last(reader, text, before, when):
    (question,) = reader.read(text, weather("Oslo", when=before)).questions
    assert meant(question).when == meant(weather(when=when)).when


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("and tomorrow?", ("Oslo", "Lima")),
        ("which is warmer tomorrow?", ("Oslo", "Lima")),
        ("is it raining there?", ("Oslo", "Lima")),
        ("do I need an umbrella tomorrow?", ()),
        ("warmest day this week", ()),
    ],
)
def test_several_places_are_kept_only_by_a_fragment_or_a_comparison(reader, text, places):
    previous = weather("Oslo", "Lima", focus=Focus.COLDEST)
    assert [query.places for query in reader.read(text, previous).questions] == [places]


def test_a_conversion_keeps_both_clocks(reader):
    previous = time("Shanghai", when="3pm", origin="Toronto")
    assert reads_as(reader.read("and 5pm?", previous), time("Shanghai", when="5pm", origin="Toronto"))


def test_a_calculation_is_no_context(reader):
    sum_ = Question(Intent.CALC, arguments={"expression": "1 + 1"})
    assert reader.read("and tomorrow?", sum_).questions == reader.read("and tomorrow?").questions


@pytest.mark.parametrize(
    ("text", "place"),
    [("Smallville", "Smallville"), ("nice", "nice"), ("I'm in Leeds.", "Leeds"), ("我在海淀", "海淀")],
)
def test_the_answer_to_where_completes_the_request(reader, text, place):
    answer = reader.read(text, weather(when="Friday", focus=Focus.RAIN), awaiting_place=True)
    assert reads_as(answer, weather(place, when="Friday", focus=Focus.RAIN))


@pytest.mark.parametrize("text", ["never mind", "no", "hello", "what can you do", "算了"])
def test_not_every_answer_to_where_is_a_place(reader, text):
    assert reader.read(text, weather(), awaiting_place=True).questions == ()


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("北京天气怎么样？现在几点了？", (weather("北京"), time("北京"))),
        ("北京天气怎么样 现在几点", (weather("北京"), time("北京"))),
        ("现在几点了？顺便告诉我今天是星期几。", (time(), time(when="今天", focus=Focus.WEEKDAY))),
        ("what's the time and weather in Oslo", (time("Oslo"), weather("Oslo"))),
        (
            "weather in Oslo today and in Rome tomorrow",
            (
                Question(
                    Intent.WEATHER,
                    (*weather("Oslo", when="today").targets, *weather("Rome", when="tomorrow").targets),
                ),
            ),
        ),
    ],
)
def test_two_questions_give_two_queries(reader, text, queries):
    assert reads_as(reader.read(text), *queries)


def test_half_a_message_is_not_answered_as_if_it_were_all(reader):
    text = "What's the weather in Oslo? What time does the museum open?"
    assert reads_as(reader.read(text), weather("Oslo"))
    assert reader.read(text).unread == "What time does the museum open?"
