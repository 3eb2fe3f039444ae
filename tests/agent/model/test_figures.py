import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.model.figures import agrees, mentions_figures, whole_sentences
from benchmarks.figure_check import LEAST_CAUGHT, MOST_DROPPED, SETS, answers

CARD = """Right now: cloudy, 9°C. Rain 14:00–17:00.
🌧 Shanghai, China · Sat 26 Dec
8–12°C (feels like 6°C) · rain 6 mm (80%)
Humidity 84% · NE wind 18 km/h"""


def test_the_labelled_answers_meet_the_targets():
    labelled = answers(SETS["tuning set"])
    caught = [not answer.is_shown for answer in labelled if not answer.is_right]
    dropped = [not answer.is_shown for answer in labelled if answer.is_right]
    assert len(labelled) >= 200
    assert sum(caught) >= LEAST_CAUGHT * len(caught)
    assert sum(dropped) <= MOST_DROPPED * len(dropped)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("The wind is 18 km/h.", "It is 18 degrees."),
        ("A high of 54°F.", "A high of 12°F."),
        ("A high of 12.", "A high of 8."),
        ("It is 9°C right now.", "It is 12°C right now."),
        ("An 80% chance of rain.", "An 84% chance of rain."),
        ("Rain from 2 p.m.", "Rain from 2 a.m."),
        ("Wet on Saturday.", "Wet on Sunday."),
        ("體感六度", "體感零下六度"),
        ("１２℃", "１３℃"),
        ("下午两点下雨", "下午两点半下雨"),
        ("八九度", "十八九度"),
        ("三级风", "五级风"),
        ("It is 12 on 26 December.", "It is 12 on 27 December."),
    ],
)
def test_a_true_figure_passes_and_its_near_miss_does_not(true, false):
    assert agrees(true, CARD)
    assert not agrees(false, CARD)


def test_a_day_of_an_outlook_is_found_by_its_date():
    outlook = "青岛，中国 · 4月15日 周三 – 4月17日 周五\n16日 周四 🌧 8–11°C"
    assert agrees("4月16日有雨", outlook)
    assert not agrees("4月19日有雨", outlook)


@pytest.mark.parametrize("words", ["It's 22°C.", "明天零下五度", "See you at 7pm", "风力3级", "humidity: 40"])
def test_readings_and_clock_times_are_figures(words):
    assert mentions_figures(words)


@pytest.mark.parametrize(
    "words",
    ["The answer is 42.", "One in a million", "有一点冷，十分难受，一度想回家", "Two days until Friday"],
)
def test_other_numbers_are_not(words):
    assert not mentions_figures(words)


@pytest.mark.parametrize(
    ("words", "whole"),
    [
        ("It is mild. It is 12.", "It is mild."),
        ("It is 12.5°C! Rain at 3 p.m. and", "It is 12.5°C!"),
        ("很冷。零下三", "很冷。"),
        ("Tips:\n1. Take a", "Tips:"),
        ("No end", ""),
    ],
)
def test_only_finished_sentences_are_whole(words, whole):
    assert whole_sentences(words) == whole


PIECES = [
    "0", "7", "25", "1000", ".", ":", "-", "~", " ", "°", "C", "F", "%", " to ", " in ", "s", "pm", "mm",
    "twenty", " hundred", "零", "下", "两", "十", "百", "点", "度", "级", "半", "成", "周", "日", "月",
    "high ", "\n",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_figure_needs_facts(words):
    assert not (mentions_figures(words) and agrees(words, ""))
