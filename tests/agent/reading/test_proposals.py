import pytest

from agent.domain.response import CommandCall
from agent.reading.periods import read_when


def daily(time, place=None, days="everyday", **more):
    return "daily", {"time": time, "days": days, "place": place, **more}


def moved(time, place=None, **more):
    return "daily", {"time": time, "change": True, "place": place, **more}


def alert(kind, place=None, **more):
    return "alert", {"kind": kind, "place": place, **more}


def limit(value, unit=""):
    return {"threshold": {"value": value, "unit": unit}}


def total(value, unit):
    return {"threshold": {"value": value, "unit": unit, "is_total": True}}


def hours(span=None, weekdays=False, **more):
    return {"hours": {"hours": span, "weekdays": weekdays, **more}}


def calls(reading):
    assert reading.call.proposed
    return [(one.name, one.values) for one in (reading.call, *reading.call.also)]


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
        ("every evening at 8 send me tomorrow's weather", daily("20:00", about=read_when("tomorrow"))),
        ("每天晚上九点告诉我明天的天气", daily("21:00", about=read_when("明天"))),
        ("每周五晚上八点发周六上午的天气", daily("20:00", days=[5], about=read_when("周六上午"))),
        ("每個禮拜天晚上八點傳下週天氣給我", daily("20:00", days=[7], about=read_when("下週"))),
        ("send me the weather at 7 every day except sunday", daily("07:00", days=[1, 2, 3, 4, 5, 6])),
        ("send me the weather every morning at 5 friday to monday", daily("05:00", days=[1, 5, 6, 7])),
        ("每天早上七点发天气，周末除外", daily("07:00", days="weekdays")),
        ("schick mir jeden Tag um 7 das Wetter außer sonntags", daily("07:00", days=[1, 2, 3, 4, 5, 6])),
        ("日曜以外毎日7時に天気を送って", daily("07:00", days=[1, 2, 3, 4, 5, 6])),
        ("每周一三五早上七点发天气", daily("07:00", days=[1, 3, 5])),
        ("change my briefing from 7 to 6.30", moved("06:30", either_half=True)),
        ("move my briefing to 8 in the evening", moved("20:00")),
        ("change my briefing to 6:30", moved("06:30", either_half=True)),
        ("move the Leeds briefing from 7 to 8pm", moved("20:00", "Leeds")),
        ("把简报改到六点", moved("06:00", either_half=True)),
        ("cambia el parte a las 6:30", moved("06:30", either_half=True)),
        ("verschiebe den Wetterbericht auf 6:30", moved("06:30", either_half=True)),
        ("定期配信を6時半に変更して", moved("06:30", either_half=True)),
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
        ("warn me if we get more than 25mm of rain", alert("rain", **total(25, "mm"))),
        ("warn me if more than 2 inches of snow", alert("snow", **total(2, "in"))),
        ("warn me if rain is over 5mm an hour", alert("rain", **limit(5, "mm"))),
        ("warn me about heavy rain", alert("rain", **limit(4, "mm"))),
        ("有暴雨提醒我 小雨就不用了", alert("rain", **total(50, "mm"))),
        ("tell me if gusts go over 40mph", alert("wind", **limit(40, "mph"))),
        (
            "warn me about rain between 3 and 4 on school days",
            alert("rain", **hours((15, 16), weekdays=True)),
        ),
        ("工作日下午三点到五点下雨就提醒我", alert("rain", **hours((15, 17), weekdays=True))),
        ("warn me about snow on mondays and tuesdays", alert("snow", **hours(days=[1, 2]))),
        ("let me know if we get more than 10mm of rain in a day", alert("rain", **total(10, "mm"))),
        (
            "we train on Tuesdays and Thursdays at 6pm, warn me if it rains",
            alert("rain", **hours((18, 20), days=[2, 4])),
        ),
        ("warn me 2 hours before it rains", alert("rain")),
        ("有霜冻提前一天通知我", alert("frost")),
        ("change my wind alert to 70", alert("wind", change=True, **limit(70))),
        ("把霜冻提醒改成零下2度", alert("frost", change=True, **limit(-2))),
        ("tell me if Sunday changes", ("watch", {"when": read_when("Sunday"), "place": None})),
        ("周日天气有变化告诉我", ("watch", {"when": read_when("周日"), "place": None})),
        ("use 12-hour clock", ("units", {"clock": "12h"})),
        ("wind in mph from now on", ("units", {"wind": "mph"})),
        ("以后用华氏度", ("units", {"units": "imperial"})),
        ("stop using fahrenheit", ("units", {"units": "metric"})),
        ("不要用12小时制", ("units", {"clock": "24h"})),
        ("my home is York not Leeds", ("home", {"place": "York"})),
        ("把群的默认地点改成南京", ("home", {"whose": "group", "place": "南京"})),
        ("please reply in Chinese", ("language", {"language": "zh"})),
        ("my home is York", ("home", {"place": "York"})),
        ("我住在苏州", ("home", {"place": "苏州"})),
        ("Mum lives in Leeds", ("places", {"add": "Mum", "place": "Leeds"})),
        ("我妈妈住在成都", ("places", {"add": "妈妈", "place": "成都"})),
    ],
)
def test_a_wish_becomes_a_proposal(reader, text, call):
    assert calls(reader.read(text)) == [call]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("send me the weather every day at 7am and 7pm", [daily("07:00"), daily("19:00")]),
        ("mándame el tiempo todos los días a las 7 y a las 19", [daily("07:00"), daily("19:00")]),
        (
            "send me the weather on weekdays at 7 and weekends at 9",
            [daily("07:00", days="weekdays"), daily("09:00", days=[6, 7])],
        ),
        ("工作日早上7点、周末9点给我发天气", [daily("07:00", days="weekdays"), daily("09:00", days=[6, 7])]),
        ("每天早七点和晚六点各发一次天气", [daily("07:00"), daily("18:00")]),
        ("warn me of rain or snow in York", [alert("rain", "York"), alert("snow", "York")]),
        ("低于0度或者高于35度提醒我", [alert("frost", **limit(0)), alert("heat", **limit(35))]),
        (
            "my mum lives in York and my dad lives in Bristol",
            [("places", {"add": "mum", "place": "York"}), ("places", {"add": "dad", "place": "Bristol"})],
        ),
    ],
)
def test_a_wish_for_several_things_proposes_all_of_them(reader, text, wanted):
    assert calls(reader.read(text)) == wanted


@pytest.mark.parametrize(
    "text",
    [
        *("tell me when it stops raining", "雨停了告诉我", "不下雨的时候提醒我", "warn me if it's foggy"),
        *("alert me if the wind drops below 10 mph", "风小于三级的时候告诉我", "降温超过8度提醒我"),
        *("降水概率超过60%提醒我", "湿度低于30%提醒我", "紫外线超过8提醒我", "温差超过10度提醒我"),
        *("warn me if it's not windy", "avísame cuando pare de llover", "降水確率が60%を超えたら通知して"),
        *("send me the weather every other day at 8am", "send me the weather every 3 hours"),
    ],
)
def test_what_no_command_can_do_is_not_bent_into_one_that_does_something_else(reader, text):
    reading = reader.read(text)
    assert not reading.questions and not reading.call.values


@pytest.mark.parametrize(
    "text",
    [
        *("tell me if it will rain before noon", "告诉我下班的时候会不会下雨", "这周每天的天气"),
        *("remind me what the weather is tomorrow", "tell me the weather for Saturday, not Sunday"),
        *("这周有没有暴雨预警", "I live in York, will it rain tomorrow?", "weather in Paris in fahrenheit"),
    ],
)
def test_a_question_for_now_is_not_a_proposal(reader, text):
    reading = reader.read(text)
    assert len(reading.questions) == 1 and reading.call is None


@pytest.mark.parametrize(
    "text",
    [
        *("cancel my daily forecast", "don't warn me about rain", "不要再每天给我发天气了", "取消每天的天气"),
        *(
            "别再每天早上七点发天气了",
            "下雨不用提醒我了",
            "warn mich nicht mehr vor Regen",
            "no me avises de la lluvia",
        ),
    ],
)
def test_a_wish_for_less_lists_what_can_be_cancelled(reader, text):
    assert reader.read(text).call == CommandCall("subscriptions")
