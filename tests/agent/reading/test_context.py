"""Words that read one way alone, and another beside their neighbours or after an earlier question."""

from datetime import UTC, date, datetime

import pytest

from agent.domain.question import Focus, Intent
from agent.domain.resolving import period_of
from agent.reading.reading import SURE
from agent.reading.script import language_of
from agent.reading.situation import Speaker
from tests.agent.reading.queries import reads_as, time, weather

WEDNESDAY = datetime(2027, 1, 13, 12, tzinfo=UTC)


def last_of(reader, messages):
    question = None
    for text in messages:
        question = reader.read(text, question).questions[-1]
    return question


@pytest.mark.parametrize(
    ("messages", "day"),
    [
        (["青岛下个礼拜天咋样"], 24),
        (["rain in Leeds fri", "sun"], 17),
        (["rain in Leeds fri", "any sun?"], 15),
        (["rain in Leeds on Friday", "sun?"], 15),
        (["大连18号到21号天气", "最后一天冷吗"], 21),
        (["大连18号到21号天气", "第一天呢"], 18),
        (["Oslo this weekend", "will it snow on the last day?"], 17),
        (["Oslo for the next 3 days", "and the last day?"], 15),
        (["did it hail in Leeds on Jan 4", "the glazier comes the 20th, ok there then?"], 20),
        (["保定1月21日天气", "二十二呢"], 22),
        (["周五去成都，第一天冷吗"], 15),
        (["明天最后一天上班，会下雨吗"], 14),
        (["tomorrow is the last day of school, will it rain?"], 14),
        (["听说西安昨天下雪了 是真的吗"], 12),
    ],
)
def test_the_one_day_that_is_meant(reader, messages, day):
    period = period_of(last_of(reader, messages).when, WEDNESDAY)
    assert (period.start.date(), (period.end - period.start).days) == (date(2027, 1, day), 1)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("is it tomorrow already in Tokyo", time("Tokyo", focus=Focus.DATE)),
        ("is it still the 3rd in Denver?", time("Denver", focus=Focus.DATE)),
        ("纽约现在还是5号吗", time("纽约", focus=Focus.DATE)),
        ("伦敦现在是不是半夜", time("伦敦")),
        ("local time?", time("Lima")),
        ("当地时间", time("Lima")),
        ("那里和东京现在几点", time("Lima", "东京")),
        ("time now: Oslo, Toronto, Singapore", time("Oslo", "Toronto", "Singapore")),
        ("女儿在悉尼 我晚上9点找她 她那边几点", time("悉尼", when="晚上9点", origin="here")),
        ("比赛是那边周五下午3点 上海的朋友几点能看", time("上海", when="周五下午3点", origin="Lima")),
    ],
)
def test_a_question_for_a_clock_after_one_about_the_weather(reader, text, query):
    assert reads_as(reader.read(text, weather("Lima", when="tomorrow")), query)


def test_what_has_usually_happened_by_a_feast_is_not_the_past(reader):
    assert last_of(reader, ["清明杭州一般回暖了吗"]).intent is Intent.USUAL


def test_a_feast_is_no_airport(reader):
    assert last_of(reader, ["weather in Hanoi", "and at Tet?"]).places == ("Hanoi",)


def test_a_small_town_of_three_letters_is_a_guess(reader):
    reading = reader.read("what about Ely", weather("Lima", when="tomorrow"))
    assert reading.questions[0].places == ("Ely",)
    assert reading.confidence < SURE


def test_the_other_town_of_a_name_is_a_guess(reader):
    assert reader.read("what time is it in the other Perth").confidence < SURE


def test_a_bare_number_after_an_hour_is_an_hour(reader):
    question = last_of(reader, ["rain in Leeds tomorrow at 6pm", "what about 8?"])
    assert period_of(question.when, WEDNESDAY).start == datetime(2027, 1, 14, 20, tzinfo=UTC)


def test_the_one_before_the_last_keeps_its_day(reader):
    speaker = Speaker(before=[weather("大连", when="明天")])
    reading = reader.read("大连那个下午呢", weather("青岛", when="周六"), speaker=speaker)
    assert reads_as(reading, weather("大连", when="明天下午"))


def test_the_length_of_an_outing_is_no_day_passed_over(reader):
    reading = reader.read("when can I walk for three hours in Leeds on Sunday")
    assert reading.questions[0].hours == 3
    assert reading.confidence >= SURE


def test_short_words_among_unknown_ones_keep_the_language():
    assert language_of("salamat po kuya che", "en") == "en"
    assert language_of("va a llover hoy", "en") == "es"
