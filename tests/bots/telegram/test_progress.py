import asyncio

import pytest

from agent.chat import Button, Reply
from bots.telegram.pacing import TYPING_CONNECTIONS
from tests.bots.delivery.stand_ins import eventually
from tests.fakes.telegram import ANN, GROUP, Refusal

FINAL = Reply(words="One. **Two.** Three. Four.", buttons=((Button("More", "m"),),))
FINAL_TEXT = "One. Two. Three. Four."


@pytest.fixture
def stream(harness, telegram):
    """Runs a turn that writes a sentence each time that the one before was offered to Telegram."""

    def previews():
        return sum(
            len(telegram.called(name)) for name in ("sendMessageDraft", "sendMessage", "editMessageText")
        )

    async def stream(chat_id, reply=FINAL):
        async def turn(preview):
            for words in ("One.", "One. **Two.**", "One. **Two.** Three."):
                before = previews()
                preview(words)
                await telegram.until(lambda before=before: previews() > before)
            return reply

        harness.responder.script["q"] = turn
        telegram.say("/weather q", chat_id)
        async with harness.running():
            await harness.settled()

    return stream


async def test_a_quick_turn_costs_one_request(harness, telegram):
    async with harness.running(quick_turn=60):
        await telegram.ask("hi")
    assert [name for name, parameters in telegram.calls if "chat_id" in parameters] == ["sendMessage"]


async def test_a_burst_of_slow_turns_opens_few_connections_for_typing(harness, telegram):
    async def turn(preview):
        await telegram.until(lambda: len(telegram.called("sendChatAction")) >= TYPING_CONNECTIONS)
        await asyncio.sleep(0.1)
        typing.append(len(telegram.called("sendChatAction")))
        return FINAL

    typing, harness.responder.script["q"] = [], turn
    for chat in range(1, 13):
        telegram.fail("sendChatAction", "hang")
        telegram.say("q", chat)
    async with harness.running():
        await telegram.until(lambda: len(telegram.called("sendMessage")) == 12)
    assert typing[0] == TYPING_CONNECTIONS


async def test_typing_shows_in_the_topic_for_as_long_as_the_turn_lasts(harness, telegram):
    harness.responder.hold("slow")
    telegram.say("/weather slow", GROUP, topic=7)
    async with harness.running(typing=0.01):
        await telegram.until(lambda: len(telegram.called("sendChatAction")) >= 3)
    assert telegram.called("sendChatAction")[2] == {
        "chat_id": GROUP,
        "message_thread_id": 7,
        "action": "typing",
    }


async def test_a_private_chat_gets_drafts_and_then_the_answer(stream, telegram):
    await stream(ANN)
    drafts = telegram.called("sendMessageDraft")
    assert [draft["text"] for draft in drafts] == ["One.", "One. Two.", "One. Two. Three."]
    assert len({draft["draft_id"] for draft in drafts}) == 1
    assert telegram.texts() == [FINAL_TEXT]


async def test_a_group_gets_one_message_that_grows(stream, telegram):
    await stream(GROUP)
    edits = [edit["text"] for edit in telegram.called("editMessageText")]
    assert edits == ["One. Two.", "One. Two. Three.", FINAL_TEXT]
    [sent] = telegram.sent
    assert (sent.text, len(sent.buttons)) == (FINAL_TEXT, 1)


@pytest.mark.parametrize("refusal", [Refusal(400, "TEXTDRAFT_PEER_INVALID"), Refusal(404)])
async def test_edits_stand_in_for_refused_drafts(stream, telegram, refusal):
    telegram.fail("sendMessageDraft", refusal)
    await stream(ANN)
    assert len(telegram.called("sendMessageDraft")) == 1
    assert telegram.called("editMessageText")
    assert telegram.texts() == [FINAL_TEXT]


async def test_after_a_429_previews_stop_and_the_answer_arrives(harness, telegram):
    async def turn(preview):
        for number in range(10_000):
            preview(f"Sentence {number}.")
            await asyncio.sleep(0.005)
            if len(telegram.called("editMessageText")) >= 3 and number % 40 == 0:
                break
        return FINAL

    harness.responder.script["q"] = turn
    telegram.fail("editMessageText", None, None, Refusal(429, retry_after=1))
    telegram.say("/weather q", GROUP)
    async with harness.running():
        await harness.settled()
    assert [edit["text"] for edit in telegram.called("editMessageText")[3:]] == [FINAL_TEXT]
    assert telegram.texts(GROUP) == [FINAL_TEXT]


@pytest.mark.parametrize(
    ("reply", "texts"),
    [
        (Reply(words="One. **Two.** Three."), ["One. Two. Three."]),
        (Reply("Chart", picture=b"\x89PNG"), ["Chart"]),
        (Reply("a" * 4096 + "b"), ["a" * 4096, "b"]),
        (Reply(), []),
    ],
)
async def test_no_preview_is_left_beside_the_answer(stream, telegram, reply, texts):
    await stream(GROUP, reply)
    assert telegram.texts(GROUP) == texts


@pytest.mark.parametrize("is_deleted", [False, True])
async def test_a_preview_is_completed_after_a_restart(harness, telegram, is_deleted):
    async def unending(preview):
        preview("One.")
        await telegram.replies(1, GROUP)
        preview("One. Two.")
        await asyncio.Event().wait()

    harness.responder.script["q"] = unending
    telegram.say("/weather q", GROUP)
    async with harness.running_until_killed():
        await eventually(lambda: telegram.texts(GROUP) == ["One. Two."])
    if is_deleted:
        telegram.sent.clear()
    harness.responder.script["q"] = FINAL
    async with harness.running():
        await harness.settled()
    assert telegram.texts(GROUP) == [FINAL_TEXT]
