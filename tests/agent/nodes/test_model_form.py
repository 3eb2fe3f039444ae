"""The form, and what a model may not say or show unasked."""

import pytest

from tests.fakes.model_server import call, form

VAGUE = "my novel is set in Paris, and I finish it on friday"
ASIDE = "Tell me something"


async def test_a_filled_form_is_answered_and_labelled_as_a_guess(talk):
    talk.model.forms.append(form("weather", "Paris", "friday"))
    reply = await talk.say(VAGUE)

    assert "Paris, Île-de-France, France · Fri 16 Jan" in reply.cards[0].title
    assert "I took this as" in reply.note and not talk.model.requests
    choices = talk.model.form_requests[0]["format"]["properties"]
    assert (choices["place"]["enum"], choices["when"]["enum"][:2]) == (["none", "Paris"], ["none", "friday"])


async def test_values_that_the_message_does_not_hold_are_dropped(talk):
    await talk.say("/home Toronto")
    await talk.say("/clear")
    talk.model.forms.append(form("weather", "Lyon", "friday", about="gossip"))
    (card,) = (await talk.say(VAGUE)).cards

    assert "Toronto" in card.title and "Fri 16 Jan" in card.title


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "[1, 2]",
        '{"intent": ["weather"]}',
        form("other", "Paris"),
        form("weather", "Paris", "next tuesday"),
    ],
)
async def test_any_other_answer_to_the_form_leads_to_talk(talk, answer):
    talk.model.forms.append(answer)

    assert await talk.text(VAGUE) == "Nice to meet you."


@pytest.mark.parametrize(
    "stray", [call("get_weather", place="Paris"), call("get_time"), call("calculate", expression="2 + 2")]
)
async def test_small_talk_gets_no_form_and_no_card(talk, stray):
    talk.model.script(stray, "Cats sleep a lot.")

    assert await talk.text(ASIDE) == "Cats sleep a lot."
    assert not talk.model.form_requests


async def test_what_the_model_cannot_know_or_do_is_never_shown(talk):
    for words in (
        "Oslo will be freezing all week.",
        "Oslo is freezing.",
        "Sure! It's sunny outside.",
        "奥斯陆这周都会很冷。",
        "Your reminder is set.",
        "Okay, I'll remind you at nine.",
        "好的，已为你设置提醒。",
        "到时候我会提醒你的。",
    ):
        previews = []
        talk.model.script(f"{words} Take care.")
        reply = await talk.assistant.handle(talk.message(ASIDE), previews.append)
        assert not (reply.words or reply.cards or any(words in preview for preview in previews)), words
    assert "haven't set" in reply.text


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("how does hail form", "Hail forms in storms. The drops will freeze high up, where it is cold."),
        ("冰雹是怎么形成的", "冰雹在强对流云里形成，水滴遇冷会结冰。"),
        (ASIDE, "Oslo is usually cold in winter. Alerts are set with /alert."),
    ],
)
async def test_general_knowledge_is_shown(talk, question, words):
    talk.model.script(words)

    assert await talk.text(question) == words
