"""A namesake that was a guess is named in the reply, once."""

import pytest

from tests.talk import GROUP


async def test_a_guess_is_said_and_the_other_is_one_press_away(talk):
    await talk.say("/home Edinburgh")

    guessed = await talk.say("weather in Perth tomorrow")
    again = await talk.say("and the day after?")
    other = await talk.press(guessed, "I meant Perth, Western Australia")

    assert guessed.note == "I took this as: Perth, Scotland, United Kingdom."
    assert "Perth, Scotland" in again.text and not again.note
    assert "Western Australia" in other.text and not other.note


async def test_a_misspelling_and_a_namesake_share_one_sentence(talk):
    await talk.say("/home Edinburgh")

    note = (await talk.say("weather in Perth and Barcelonna tomorrow")).note

    assert note.count("I took this as") == 1
    assert "Perth, Scotland" in note and "Barcelona" in note


async def test_the_last_answer_and_the_same_message_rank_namesakes(talk):
    assert "Portland, Maine" in await talk.text("weather in Boston and Portland")

    await talk.say("weather in Seville")
    assert "Spain" in await talk.text("and Cordoba?")


async def test_nobody_asks_the_time_in_the_next_town(talk):
    await talk.say("/home Edinburgh")

    reply = await talk.say("what time is it in Perth")

    assert "Australia" in reply.text and not reply.note


async def test_a_private_place_ranks_nothing_in_a_group(talk):
    await talk.say("/home Edinburgh")
    await talk.say("/places add Gran = Dundee")
    await talk.say("weather tomorrow", GROUP)

    reply = await talk.say("weather at Gran and in Perth", GROUP)

    assert "Western Australia" in reply.text
    assert "Scotland" not in repr(reply)


async def test_there_stays_the_town_that_was_answered(talk):
    await talk.say("weather in Boston")
    await talk.say("and Portland?")

    assert "Maine" in await talk.text("what time is it there")
    assert "Maine" in await talk.text("warn me if it rains there")


async def test_a_guess_can_be_corrected_in_words(talk):
    await talk.say("/home Edinburgh")
    await talk.say("weather in Perth tomorrow")

    assert "Western Australia" in await talk.text("no, the one in Australia")


@pytest.mark.parametrize("correction", ["no, the other one", "Wrong one!", "不是，另一个"])
async def test_the_other_one_can_be_asked_for_in_words(talk, correction):
    await talk.say("/home Edinburgh")
    await talk.say("weather in Perth tomorrow")

    (card,) = (await talk.say(correction)).cards
    assert "Western Australia" in card.title
