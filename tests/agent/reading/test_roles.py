import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.domain.question import Focus, Intent, Target
from agent.reading import roles
from agent.reading.reading import SURE
from agent.reading.situation import Speaker
from tests.agent.reading.queries import weather


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not sunday, saturday", ["ruled_out", "asked"]),
        ("flying from Oslo to Rome on Friday, what's the weather?", ["origin", "destination", "asked"]),
        ("Oslo or Rome, which is warmer?", ["option", "option"]),
        ("it poured in York yesterday, will it rain tomorrow?", ["background", "background", "asked"]),
        (
            "不是周六是周日，从北京飞上海，那边冷吗",
            ["ruled_out", "asked", "origin", "destination", "background"],
        ),
    ],
)
def test_each_mention_gets_a_role(reader, text, expected):
    assert [role for _, role in reader.read(text).roles] == expected


def test_a_town_that_is_only_told_of_costs_confidence(reader):
    assert reader.read("will it be cold on Friday?").confidence >= SURE
    assert reader.read("my brother is in Lima, will it be cold on Friday?").confidence < SURE


@pytest.mark.parametrize(
    ("text", "intent", "focus"),
    [
        ("is there a hurricane coming", Intent.WEATHER, Focus.CYCLONE),
        ("明天有台风吗", Intent.WEATHER, Focus.CYCLONE),
        ("any weather warnings?", Intent.WARNINGS, Focus.GENERAL),
        ("when did it last rain", Intent.WEATHER, Focus.LAST_RAIN),
        ("when is the next dry day", Intent.WEATHER, Focus.NEXT_DRY),
        ("what's Rome like in May", Intent.USUAL, Focus.GENERAL),
        ("罗马五月怎么样", Intent.USUAL, Focus.GENERAL),
        ("is this weather normal for Miami", Intent.USUAL, Focus.VERSUS_USUAL),
        ("how sure is that", Intent.CERTAINTY, Focus.WIND),
        ("how warm is the sea in Brighton", Intent.SEA, Focus.TEMPERATURE),
        ("how is everyone's weather", Intent.EVERYONE, Focus.GENERAL),
    ],
)
def test_a_whole_question_has_its_own_subject(reader, text, intent, focus):
    (question,) = reader.read(text, weather("Oslo", when="tomorrow", focus=Focus.WIND)).questions
    assert (question.intent, question.focus) == (intent, focus)


@pytest.mark.parametrize(
    "text", ["was it windy on Monday", "去年国庆北京冷吗", "周一下雨了吗", "how hot was it in August"]
)
def test_the_past_tense_looks_back(reader, text):
    assert reader.read(text).questions[0].when.looks_back


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *(("is it cold at Mum's", "Mum"), ("what time is it for Mum", "Mum"), ("妈妈那边下雨吗", "妈妈")),
        *(("is it raining in Paris", "Paris"), ("is it raining at my sister's", "sister")),
    ],
)
def test_a_persons_own_name_is_marked_and_wins_over_a_town(reader, text, name):
    (question,) = reader.read(text, speaker=Speaker(names=("Mum", "妈妈", "Paris"))).questions
    assert question.targets == (Target(name, name=name),)


MENTIONS = [
    "Oslo",
    "Rome",
    "北京",
    "here",
    "Friday",
    "明天",
    "the 5th",
    "at 3pm",
    "and",
    "not",
    ",",
    "?",
    "rain",
    "from",
]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(words=st.lists(st.sampled_from(MENTIONS), min_size=30, max_size=65))
def test_the_work_is_bounded_however_many_mentions_there_are(reader, words):
    with pytest.MonkeyPatch.context() as patch:
        fits, fit = [], roles._fit
        patch.setattr(roles, "_fit", lambda *choice: fits.append(1) or fit(*choice))
        reader.read(" ".join(words), weather("Oslo", when="tomorrow"))
    assert len(fits) <= 4 * 128
