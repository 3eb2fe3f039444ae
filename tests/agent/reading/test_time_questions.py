import pytest

from agent.domain.question import Focus
from tests.agent.reading.queries import is_talk, reads_as, time


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("现在几点", time()),
        ("got the time?", time()),
        ("Lima time", time("Lima")),
        ("time in UTC+8", time("UTC+8")),
        ("time in GMT plus five", time("UTC+5")),
        ("格林尼治时间减三小时现在几点", time("UTC-3")),
        ("3pm Toronto Shanghai", time("Shanghai", when="3pm", origin="Toronto")),
        ("time difference between central and eastern", time("central", "eastern", focus=Focus.DIFFERENCE)),
        ("雪梨現在幾點鐘", time("雪梨")),
        ("两小时后是几点", time(when="两小时后")),
        ("后天礼拜几", time(when="后天", focus=Focus.WEEKDAY)),
        ("is today Friday?", time(when="today", focus=Focus.WEEKDAY)),
        ("when is Halloween", time(when="Halloween", focus=Focus.DATE)),
        ("3pm Toronto in Shanghai", time("Shanghai", when="3pm", origin="Toronto")),
        ("July 10, 3pm PST in Shanghai?", time("Shanghai", when="July 10, 3pm", origin="PST")),
        ("what time is it in Lima when it's 9am in Oslo", time("Lima", when="9am", origin="Oslo")),
        ("北京时间晚上八点是纽约几点", time("纽约", when="晚上八点", origin="北京时间")),
        ("what time is it in Tokyo at 3pm", time("Tokyo", when="3pm", origin="here")),
        ("3pm PST", time(when="3pm", origin="PST")),
        ("what's the time difference between Oslo and Lima", time("Oslo", "Lima", focus=Focus.DIFFERENCE)),
        ("东京比我们快几个小时", time("东京", focus=Focus.DIFFERENCE)),
        ("how many days until Christmas", time(when="Christmas", focus=Focus.DAYS_UNTIL)),
        ("距离春节还有多少天", time(when="春节", focus=Focus.DAYS_UNTIL)),
        (
            "best time for a call between Oslo, Lima and Tokyo",
            time("Oslo", "Lima", "Tokyo", focus=Focus.MEETING),
        ),
        ("北京和伦敦几点开会合适", time("北京", "伦敦", focus=Focus.MEETING)),
    ],
)
def test_a_question_gives_its_clocks_and_focus(reader, text, query):
    assert reads_as(reader.read(text), query)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "what time is the meeting",
            "what time does the game start",
            "what time is Jaws",
            "long time no see",
        ),
        *("do you have time", "what is the time complexity", "what day is my birthday", "what's a good date"),
        *("明天几点", "你几点下班", "时间过得真快", "火车几点", "从北京到上海的时间", "倒计时五分钟"),
    ],
)
def test_the_time_of_an_event_is_not_the_clock(reader, text):
    assert is_talk(reader.read(text))
