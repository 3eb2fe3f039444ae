import pytest

from agent.chat import Route
from tests.fakes.model_server import HANG, Answer, call

ODD = "my knees ache, and my novel is set in Paris"  # code takes anything with a novel for talk
PARIS = call("get_weather", place="Paris")


async def test_true_words_stand_above_the_card(talk):
    talk.model.script(PARIS, "It is a pleasant 28°C.")
    reply = await talk.say(ODD)

    assert (reply.words, reply.route) == ("It is a pleasant 28°C.", Route.MODEL)
    assert "Paris" in reply.cards[0].title
    assert "28°C" in talk.model.requests[-1].tool_results[0]


@pytest.mark.parametrize(
    "answer",
    ["It is 17°C.", "It is 10 degrees.", "", Answer("It is", finish="length"), Answer("It", drop=True)],
)
async def test_wrong_or_broken_words_are_dropped_and_the_card_stands(talk, answer):
    talk.model.script(PARIS, answer)
    reply = await talk.say(ODD)

    assert (reply.words, reply.note, reply.route) == ("", "", Route.FALLBACK)
    assert "28°C" in reply.text


async def test_history_holds_what_was_sent_and_not_what_the_model_wrote(talk):
    talk.model.script(PARIS, "It is 17°C.")
    sent = await talk.text(ODD)
    await talk.say("Tell me a joke")

    assert talk.model.requests[-1].contents("assistant") == [sent]


async def test_figures_in_ordinary_talk_pass_also_after_weather(talk):
    await talk.say("weather in Paris")
    talk.model.script("Water boils at 100 °C.")

    assert await talk.text("Tell me a fact about water") == "Water boils at 100 °C."


@pytest.mark.parametrize(
    ("question", "made_up", "truth"),
    [
        (ODD, "It's 17°C and sunny in Paris today.", "28°C"),
        ("my aunt in Tokyo, would she mind a ring", "It is now 3:15 AM in Tokyo.", "11:00"),
        ("I have quite lost track", "Today is Monday, 3 June 2024.", "Wednesday"),
    ],
)
async def test_facts_that_the_model_makes_up_are_looked_up_instead(talk, question, made_up, truth):
    talk.model.script(made_up)
    reply = await talk.say(question)

    assert not reply.words and truth in reply.text and "I took this as" in reply.note


async def test_words_that_will_be_dropped_are_not_waited_for(talk):
    rambling = "It is 17°C. " + "".join(f"Walk number {n} would be a fine one to take. " for n in range(9))
    talk.model.script(PARIS, Answer(rambling, hang=True))

    assert "28°C" in await talk.text(ODD)


async def test_a_sum_that_nobody_asked_for_is_not_apologised_for(talk):
    talk.model.script(call("calculate", expression="}}"), "Hello!")

    assert await talk.text("tell me a joke") == "Hello!"


async def test_code_calls_the_tool_that_the_model_left_out(talk):
    await talk.restart(QINGYU_DIRECT_ANSWERS="false")
    talk.model.script("It is sunny there.")
    reply = await talk.say("weather in Paris")

    assert (reply.words, reply.note, reply.route) == ("", "", Route.FALLBACK)
    assert "28°C" in reply.text


async def test_the_part_that_the_model_forgot_is_answered_too(talk):
    await talk.restart(QINGYU_DIRECT_ANSWERS="false")
    talk.model.script(call("get_weather", place="北京"), "天气不错。")

    assert len((await talk.say("北京天气怎么样？现在几点了？")).cards) == 2


async def test_the_models_slip_of_place_or_day_is_put_right(talk):
    await talk.restart(QINGYU_DIRECT_ANSWERS="false")
    talk.model.script(call("get_weather", place="Rome", when="today"), "Enjoy it.")
    (card,) = (await talk.say("weather in Paris on Friday")).cards

    assert "Paris, Île-de-France, France · Fri 16 Jan" in card.title


async def test_the_model_reaches_advice_and_conversions_through_the_same_tools(talk):
    talk.model.script(
        call("get_weather", place="Paris", when="sunrise tomorrow"),
        "There you go.",
        call("get_time", place="Shanghai", when="3pm Toronto"),
        "There you go.",
    )

    assert "rise" in (await talk.say(ODD)).cards[0].headline
    await talk.say("/clear")
    assert "04:00" in (await talk.say(ODD)).cards[0].headline


async def test_a_model_that_only_calls_tools_is_stopped_after_five_rounds(talk):
    talk.model.default = PARIS
    reply = await talk.say(ODD)

    assert (len(reply.tools), len(reply.cards)) == (5, 1)
    assert [bool(request.tool_names) for request in talk.model.requests] == [True] * 5 + [False]


async def test_an_unknown_tool_is_the_models_problem_alone(talk):
    talk.model.script(call("order_pizza", size="large"), "I can't order food.")

    assert await talk.text("Get me a pizza") == "I can't order food."
    assert "no such tool" in talk.model.requests[-1].tool_results[0]


async def test_a_failed_lookup_that_the_model_mends_is_not_shown(talk):
    talk.model.script(call("get_weather", place="Qqzzxxv"), PARIS, "Lovely.")
    reply = await talk.say(ODD)

    assert "Qqzzxxv" not in reply.text and reply.words == "Lovely."


async def test_after_a_failed_lookup_the_problem_is_shown_and_not_the_models_guess(talk):
    talk.open_meteo.outage = True
    talk.model.script(PARIS, "It is sunny.")
    text = await talk.text(ODD)

    assert "unreachable" in text and "sunny" not in text


async def test_a_tie_between_places_goes_to_the_person(talk):
    talk.model.script(call("get_weather", place="Springfield"))

    assert "Which “Springfield”" in await talk.text(ODD)
    assert len(talk.model.requests) == 1


async def test_a_misquoted_sum_is_dropped(talk):
    talk.model.script(call("calculate", expression="12 * 12"), "That makes 142 eggs.")

    assert await talk.text("A gross of eggs, please") == "12 × 12 = 144"


async def test_without_a_model_the_reply_says_so_and_the_log_says_how_to_get_one(talk, caplog):
    talk.model.models = set()
    reply = await talk.say("Tell me a joke")

    assert "not installed" in reply.text and reply.route is Route.FALLBACK
    assert "ollama pull qwen3.5:2b" in caplog.text
    assert "ollama" not in reply.text and "127.0.0.1" not in reply.text
    assert "28°C" in await talk.text("/weather Paris")


async def test_without_a_model_a_looser_reading_says_that_it_assumed(talk):
    await talk.restart(QINGYU_LLM_PROVIDER="none")
    reply = await talk.say("what's Paris doing today")

    assert "28°C" in reply.text and "I took this as" in reply.note


async def test_a_hanging_model_ends_in_the_card_and_later_turns_do_not_wait(talk):
    await talk.restart(QINGYU_LLM_TIMEOUT="1")
    talk.model.script(PARIS, HANG)

    assert "28°C" in await talk.text(ODD)
    assert "still work" in await talk.text("Tell me a joke")
    assert len(talk.model.requests) == 2


async def test_previews_grow_by_whole_checked_sentences(talk):
    previews = []
    talk.model.script(PARIS, "It is warm. It is 28°C now. Tonight it drops to 3°C. Sleep well.")
    reply = await talk.assistant.handle(talk.message(ODD), previews.append)

    assert [preview.strip() for preview in previews] == ["It is warm.", "It is warm. It is 28°C now."]
    assert not reply.words


async def test_notes_are_offered_only_with_a_folder_and_answers_name_the_file(talk, tmp_path):
    await talk.say("Tell me a joke")
    assert "search_knowledge" not in talk.model.requests[-1].tool_names
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "rides.md").write_text("# Rides\nThe meeting point is the old mill.\n")
    await talk.restart(QINGYU_NOTES_DIR=str(tmp_path / "notes"))
    talk.model.script(call("search_knowledge", query="meeting point"), "At the old mill.")

    assert await talk.text("Where is the meeting point?") == "At the old mill.\n\nFrom: rides.md"
    talk.model.models = set()
    assert "old mill.\nFrom: rides.md" in await talk.text("Where is the meeting point?")
    assert "can't chat" in await talk.text("Tell me a joke")
