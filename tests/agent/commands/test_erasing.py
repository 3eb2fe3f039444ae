from dataclasses import replace

from tests.talk import ADMIN, FIRST, GROUP, PRIVATE, SECOND


async def remembers(talk, words, chat=PRIVATE):
    await talk.say("Tell me a joke", chat)
    return words in str(talk.model.requests[-1])


async def test_clear_drops_the_conversation_and_keeps_the_settings(talk):
    await talk.say("/home Toronto")
    await talk.say("My cat is called Pepper")
    await talk.say("/clear")

    assert not await remembers(talk, "Pepper")
    assert "Toronto" in await talk.text("/weather")


async def test_forget_asks_first_and_then_leaves_nothing_in_the_files(talk):
    await talk.say("/home Toronto")
    await talk.say("/daily 07:30 Reykjavik")
    await talk.say("My cat is called Pepper")
    await talk.say("My dog is called Biscuit", replace(PRIVATE, topic="4"))
    await talk.say("My fish is called Bubbles", GROUP, SECOND)
    question = await talk.say("/forget")
    traces = (b"Toronto", b"Reykjav", b"Pepper", b"Biscuit")
    assert all(trace in talk.on_disk() for trace in traces)
    await talk.press(question, "Erase")

    assert [trace for trace in traces if trace in talk.on_disk()] == []
    assert b"Bubbles" in talk.on_disk()


async def test_a_declined_or_lapsed_question_erases_nothing(talk):
    await talk.say("/home Toronto")
    declined = await talk.say("/forget")
    await talk.say("no")
    assert "expired" in (await talk.press(declined, "Erase")).text
    lapsed = await talk.say("/forget")
    talk.clock.advance(hours=2)

    assert "expired" in (await talk.press(lapsed, "Erase")).text
    assert "Toronto" in await talk.text("/home")


async def test_a_groups_history_takes_an_admin(talk):
    await talk.say("/home Toronto")
    await talk.say("My cat is called Pepper", GROUP)
    assert "Only an admin" in await talk.text("/clear", GROUP)
    assert "takes an admin" in await talk.text("/forget confirm", GROUP)
    assert "No home" in await talk.text("/home")
    assert await remembers(talk, "Pepper", GROUP)
    question = await talk.say("/forget", GROUP, ADMIN)
    assert "for the person who asked" in (await talk.press(question, "Erase", GROUP, FIRST)).text
    await talk.press(question, "Erase", GROUP, ADMIN)

    assert b"Pepper" not in talk.on_disk()
