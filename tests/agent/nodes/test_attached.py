"""Replies, forwards and edits."""

from dataclasses import replace

import pytest

from agent.chat import Kind
from tests.talk import FIRST, GROUP, SECOND, labels


async def asked(talk, text, *where):
    message = talk.message(text, *where)
    await talk.assistant.handle(message)
    return message.id


async def test_a_reply_to_a_card_follows_up_on_that_card_however_old(talk):
    await talk.say("/home Oslo")
    paris = await asked(talk, "weather in Paris")
    await talk.say("weather in Seoul")
    talk.clock.advance(hours=3)

    assert "Paris" in await talk.text("and tomorrow?", replied_turn=paris)
    assert "Paris" in await talk.text("will it be windy?", replied_turn=paris)


async def test_a_reply_to_someone_elses_card_is_about_their_place_unless_it_is_private(talk):
    await talk.say("/home Oslo")
    private = await asked(talk, "weather", GROUP, FIRST)
    await talk.say("/home share", GROUP)
    shared = await asked(talk, "weather", GROUP, FIRST)
    await talk.say("/home Lima", GROUP, SECOND)

    assert "Lima" in await talk.text("will it rain tomorrow?", GROUP, SECOND, replied_turn=private)
    assert "Oslo" in await talk.text("will it rain tomorrow?", GROUP, SECOND, replied_turn=shared)


async def test_a_reply_to_a_private_card_is_about_the_repliers_home_and_says_so(talk):
    await talk.say("/home Oslo")
    private = await asked(talk, "is it windy?", GROUP, FIRST)
    await talk.say("weather in Seoul", GROUP, SECOND)
    assert "Which place?" in await talk.text("and tomorrow?", GROUP, SECOND, replied_turn=private)

    await talk.say("/home Lima", GROUP, SECOND)
    await talk.say("weather in Seoul", GROUP, SECOND)
    reply = await talk.say("and tomorrow?", GROUP, SECOND, replied_turn=private)

    assert "Lima" in reply.cards[0].title and "wind tomorrow" in reply.cards[0].headline
    assert reply.note == "That card's place is private, so this is for your home."
    assert not (await talk.say("and in Rome?", GROUP, SECOND, replied_turn=private)).note


@pytest.mark.parametrize(
    "text", ["/home Seoul", "/subscriptions cancel all", "yes", "warn me before it snows"]
)
async def test_forwarded_words_change_nothing(talk, text):
    await talk.say("/home Oslo")
    await talk.say("/daily 7:30")
    await talk.say("warn me before it rains")

    reply = await talk.say(text, kind=Kind.TEXT, forwarded=True)

    assert not reply.buttons and "Oslo" in await talk.text("/home")
    assert labels(await talk.say("/subscriptions")) == ["Cancel #1"]


@pytest.mark.parametrize(
    "command",
    ["/home Seoul", "/home off", "/units imperial", "/language zh", "/daily 8:00", "/subscriptions cancel 1"],
)
async def test_an_edited_command_changes_nothing_until_it_is_confirmed(talk, command):
    async def settings():
        return [await talk.text(shown) for shown in ("/home", "/units", "/subscriptions")]

    await talk.say("/home Oslo")
    await talk.say("/daily 7:30")
    before = await settings()

    proposal = await talk.say(command, edited=True)
    assert await settings() == before
    await talk.press(proposal, "Confirm")
    assert await settings() != before


async def test_an_edited_question_is_answered(talk):
    assert "Paris" in (await talk.say("/weather Paris", edited=True)).cards[0].title


async def test_a_group_is_told_how_to_answer(talk):
    alone, in_group = await talk.say("/weather"), await talk.say("/weather", GROUP, replace(FIRST, id="7"))

    assert alone.asks and "reply to" not in alone.text
    assert in_group.asks and "reply to this message" in in_group.text
