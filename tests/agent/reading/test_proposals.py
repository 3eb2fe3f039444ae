import pytest

from agent.reading.periods import read_when


def daily(time, place=None, days="everyday", **more):
    return "daily", {"time": time, "days": days, "place": place, **more}


def moved(time, place=None):
    return "daily", {"time": time, "change": True, "place": place}


def alert(kind, place=None, **more):
    return "alert", {"kind": kind, "place": place, **more}


def limit(value, unit=""):
    return {"threshold": {"value": value, "unit": unit}}


def hours(span=None, weekdays=False):
    return {"hours": {"hours": span, "weekdays": weekdays}}


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("每天早上七点给我发上海天气", daily("07:00", "上海")),
        ("每晚八点半推送天气", daily("20:30")),
        ("every morning send me the forecast for Leeds", daily("07:00", "Leeds")),
        ("send me the weather every weekday at 5:45", daily("05:45", days="weekdays")),
        ("everyone's weather every morning", daily("07:00", everyone=True)),
        (
            "every Friday at 5, the weekend's weather",
            daily("17:00", days=[5], about=read_when("the weekend")),
        ),
        ("每周五下午五点发周末天气", daily("17:00", days=[5], about=read_when("周末"))),
        ("change my briefing to 6:30", moved("06:30")),
        ("move the Leeds briefing from 7 to 8pm", moved("20:00", "Leeds")),
        ("把简报改到六点", moved("06:00")),
        ("cambia el parte a las 6:30", moved("06:30")),
        ("verschiebe den Wetterbericht auf 6:30", moved("06:30")),
        ("定期配信を6時半に変更して", moved("06:30")),
        ("warn me before it rains", alert("rain")),
        ("要下雪就告诉我", alert("snow")),
        ("alert me when the air quality is bad in Delhi", alert("air", "Delhi")),
        ("tell me if a storm is coming", alert("storm")),
        ("台风来了告诉我", alert("warning")),
        ("warn me about freezing rain", alert("ice")),
        ("warn me when it gets above 30 degrees", alert("heat", **limit(30))),
        ("气温低于5度提醒我", alert("frost", **limit(5))),
        ("低于零下5度通知我", alert("frost", **limit(-5))),
        ("alert me if wind is over 40", alert("wind", **limit(40))),
        ("notify me if gusts go over 30 knots in Sydney", alert("wind", "Sydney", **limit(30, "knots"))),
        ("warn me if it rains between 7 and 9am", alert("rain", **hours((7, 9)))),
        ("早上下雨就提醒我", alert("rain", **hours((6, 12)))),
        ("warn me if it rains on weekdays", alert("rain", **hours(weekdays=True))),
        ("tell me if Sunday changes", ("watch", {"when": read_when("Sunday"), "place": None})),
        ("周日天气有变化告诉我", ("watch", {"when": read_when("周日"), "place": None})),
        ("use 12-hour clock", ("units", {"clock": "12h"})),
        ("wind in mph from now on", ("units", {"wind": "mph"})),
        ("以后用华氏度", ("units", {"units": "imperial"})),
        ("please reply in Chinese", ("language", {"language": "zh"})),
        ("my home is York", ("home", {"place": "York"})),
        ("我住在苏州", ("home", {"place": "苏州"})),
        ("Mum lives in Leeds", ("places", {"add": "Mum", "place": "Leeds"})),
        ("我妈妈住在成都", ("places", {"add": "妈妈", "place": "成都"})),
    ],
)
def test_a_wish_becomes_a_proposal(reader, text, call):
    found = reader.read(text).call
    assert (found.name, found.values) == call and found.proposed


@pytest.mark.parametrize(
    "text",
    [
        *("tell me if it will rain before noon", "告诉我下班的时候会不会下雨", "这周每天的天气"),
        *("这周有没有暴雨预警", "I live in York, will it rain tomorrow?", "weather in Paris in fahrenheit"),
    ],
)
def test_a_question_for_now_is_not_a_proposal(reader, text):
    reading = reader.read(text)
    assert len(reading.questions) == 1 and reading.call is None


@pytest.mark.parametrize(
    "text", ["warn me 2 hours before it rains", "cancel my daily forecast", "不要再每天给我发天气了"]
)
def test_nothing_is_proposed_that_was_not_asked_for(reader, text):
    reading = reader.read(text)
    assert not reading.questions and not (reading.call and reading.call.proposed)
