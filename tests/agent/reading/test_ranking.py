"""Readings that no single rule gives, and what the ranker may not overrule."""

import re
from datetime import UTC, date, datetime

import pytest

from agent.domain.question import Focus, Intent
from agent.domain.resolving import period_of
from agent.reading.reading import SURE
from agent.reading.situation import Speaker
from tests.process import ROOT

WEDNESDAY = datetime(2027, 1, 13, 12, tzinfo=UTC)


def last_reading(reader, *texts):
    asked = []
    for at, text in enumerate(texts):
        speaker = Speaker(before=asked[:-1], earlier=texts[:at][-2:], now=WEDNESDAY)
        reading = reader.read(text, asked[-1] if asked else None, speaker=speaker)
        asked += reading.questions[-1:]
    return reading


def days_by_place(reading):
    found = {}
    for target in (target for question in reading.questions for target in question.targets):
        period = period_of(target.when, WEDNESDAY)
        last = max(period.start.date(), date.fromordinal(period.end.date().toordinal() - 1))
        found.setdefault(target.place, set()).update(range(period.start.day, last.day + 1))
    return found


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["how hot is Lima on Friday", "would Cusco be any cooler than that?"],
            {"Lima": {15}, "Cusco": {15}},
        ),
        (["大连明天天气", "青岛呢", "这两个地方哪个更冷"], {"大连": {14}, "青岛": {14}}),
        (
            ["we fly to Oslo on the 20th and come back on the 23rd, will it snow those days"],
            {"Oslo": {20, 21, 22, 23}},
        ),
        (["我20号飞首尔，23号回来，那几天冷吗"], {"首尔": {20, 21, 22, 23}}),
        (["下周一飞台北，待三天，会很冷吗"], {"台北": {18, 19, 20}}),
        (["weather in Prague on Friday", "Vienna two days later"], {"Vienna": {17}}),
        (["book me a hotel in Lyon for Monday", "is it going to snow there then?"], {"Lyon": {18}}),
        (["we sail to Calais tomorrow, is it windy at both ends?"], {None: {14}, "Calais": {14}}),
        (["Oslo on Friday and stay through Sunday, will it rain"], {"Oslo": {15, 16, 17}}),
        (["rain in Bern fri to mon", "and Basel on the sunday?"], {"Basel": {17}}),
        (["rain in Bern on Friday", "and Basel?", "the first one on Sunday"], {"Bern": {17}}),
        (["阿拉斯加明天多少度"], {"阿拉斯加": {14}}),
        (["重庆明天见得着太阳不"], {"重庆": {14}}),
        (["斯洛伐克明天冷伐"], {"斯洛伐克": {14}}),
        (["青岛后天冷吗"], {"青岛": {15}}),
        (["下周一二下雨吗"], {None: {18, 19}}),
        (["what does the weekend look like in Leeds"], {"Leeds": {16, 17}}),
    ],
)
def test_the_wording_picks_among_the_readings(reader, texts, expected):
    reading = last_reading(reader, *texts)
    assert days_by_place(reading) == expected, reading.explanation


@pytest.mark.parametrize(
    ("texts", "origin", "places"),
    [
        (["the class is at 9am Boston time, what is that for me?"], "Boston", ()),
        (["墨尔本几点啦", "他说那边明早7点到机场，我们这边是几点"], "墨尔本", ()),
        (["墨西哥城现在几点", "他们下午五点下班是我们几点"], "墨西哥城", ()),
        (["6am Monday in Nagoya is when for me"], "Nagoya", ()),
        (["it is on at 9pm Bogotá time, whats that in Madrid"], "Bogotá", ("Madrid",)),
        (["3pm Lima in Oslo", "and 5pm Lima time?"], "Lima", ("Oslo",)),
        (["at 11 am in Madrid what's the time in Bogota"], "Madrid", ("Bogota",)),
    ],
)
def test_a_conversion_finds_both_its_clocks(reader, texts, origin, places):
    (question,) = last_reading(reader, *texts).questions
    assert (question.origin.removesuffix(" time"), question.places) == (origin, places)


@pytest.mark.parametrize(
    ("first", "second", "focus"),
    [
        ("will there be hail tomorrow", "is it safe to be in the field tomorrow at 4pm", Focus.DANGER),
        ("will it rain on sunday", "which day is best this week", Focus.BEST_WINDOW),
        ("今天穿什么", "晚上八点能跑步吗", Focus.BEST_WINDOW),
    ],
)
def test_a_whole_question_does_not_keep_what_the_last_one_asked(reader, first, second, focus):
    assert [one.focus for one in last_reading(reader, first, second).questions] == [focus]


def test_a_whole_question_about_another_day_does_not_keep_the_hours(reader):
    (question,) = last_reading(
        reader, "is it safe to drive tomorrow morning", "can we picnic on saturday"
    ).questions
    assert not question.when.phrases[0].has_time


def test_a_region_after_the_question_only_picks_the_town(reader):
    (question,) = reader.read("圣保罗现在几点 巴西的").questions
    assert (question.intent, question.places) == (Intent.TIME, ("圣保罗, 巴西",))


def test_days_after_warnings_ask_for_the_weather(reader):
    assert last_reading(reader, "深圳有预警吗", "深圳未来七天").questions[0].intent is Intent.WEATHER


@pytest.mark.parametrize(
    ("text", "name"), [("蔵王の明日の天気", "蔵王"), ("weather in Disney world", "Disney world")]
)
def test_a_plain_question_keeps_a_name_that_is_unknown(reader, text, name):
    assert reader.read(text).questions[0].places == (name,)


def test_a_follow_up_is_less_sure_than_the_guess_that_it_leans_on(reader):
    sure = last_reading(reader, "rain in Lima tomorrow", "what about Oslo", "and on Friday?")
    unsure = last_reading(reader, "rain in Lima tomorrow", "what about Ely", "and on Friday?")
    assert unsure.confidence < SURE <= sure.confidence


def test_every_question_in_the_manual_is_read_without_doubt(reader):
    manual = (ROOT / "docs/using.md").read_text(encoding="utf-8")
    table = manual[manual.index("| To learn |") :].partition("\n\n")[0]
    readings = {text: reader.read(text) for text in re.findall("`(.+?)`", table)}

    assert len(readings) > 20
    assert [text for text, one in readings.items() if not one.questions or one.confidence < SURE] == []
