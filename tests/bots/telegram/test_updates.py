import pytest
from telegram import Update, User

from agent.chat import Kind, Sender
from agent.commands.table import menu
from bots.telegram.updates import UpdateReader
from tests.bots.delivery.stand_ins import MENU
from tests.fakes.telegram import ANN, ANONYMOUS, BOT, GROUP, FakeTelegram, Sent, chat, find_entities, user

PHOTO = [{"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1}]
PIN = {"latitude": 31.23, "longitude": -0.00001}
MINE = Sent(GROUP, 5, "earlier").as_json()
fake = FakeTelegram()


def incoming_of(**update):
    event = UpdateReader(User.de_json(BOT), MENU).event(Update.de_json(fake.post(**update)))
    return event and event.incoming


def read(*arguments, **fields):
    return incoming_of(message=fake.message(*arguments, **fields))


@pytest.mark.parametrize(
    ("text", "chat_id", "command", "rest"),
    [
        ("/weather New York\ntomorrow", ANN, "weather", "New York\ntomorrow"),
        ("/WEATHER@qingyutestbot  Paris ", GROUP, "weather", "Paris"),
        ("/weather上海", GROUP, "weather", "上海"),
        ("／weather\u3000上海", ANN, "weather", "上海"),
        ("/天气 上海", GROUP, "weather", "上海"),
        ("/nonsense", ANN, "nonsense", ""),
        ("/nonsense@QingyuTestBot", GROUP, "nonsense", ""),
        ("@QingyuTestBot /weather Oslo", GROUP, "weather", "Oslo"),
        ("@QingyuTestBot", GROUP, "help", ""),
        ("/usr/bin is what?", ANN, "", "/usr/bin is what?"),
        ("🚲🌧 @QingyuTestBot 下午下雨吗", GROUP, "", "🚲🌧  下午下雨吗"),
        ("@qingyutestbot，@friend 那边冷吗", GROUP, "", "@friend 那边冷吗"),
    ],
)
def test_reads_what_is_said_to_the_bot(text, chat_id, command, rest):
    incoming = read(text, chat_id)
    assert (incoming.command, incoming.text) == (command, rest)
    assert incoming.kind is (Kind.COMMAND if command else Kind.TEXT)


def test_every_command_is_read_by_its_name_in_every_language():
    reader = UpdateReader(User.de_json(BOT), menu())
    for entry in menu():
        for name in entry.local_name.values():
            for typed in (name, name.upper()):
                event = reader.event(Update.de_json(fake.post(message=fake.message(f"/{typed} Bonn"))))
                assert (event.incoming.command, event.incoming.text) == (entry.name, "Bonn")


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("nice weather", {}),
        ("/nonsense", {}),
        ("/weather@OtherBot", {}),
        ("/weather@OtherBot", {"reply_to_message": MINE}),
        ("@QingyuTestBot2 hi", {}),
        ("me@QingyuTestBot", {}),
        ("yes", {"reply_to_message": MINE | {"from": user(7)}}),
        ("hi", {"reply_to_message": MINE | {"forum_topic_created": {"name": "a", "icon_color": 1}}}),
        ("/weather", {"via_bot": BOT}),
        ("/weather", {"from": user(7) | {"is_bot": True}}),
        ("/weather", {"is_automatic_forward": True, "sender_chat": chat(-9)}),
        ("/weather@QingyuTestBot", {"forward_origin": {"type": "user", "date": 1, "sender_user": user(7)}}),
        (None, {"location": PIN}),
        (None, {"photo": PHOTO}),
        (None, {"new_chat_title": "Cyclists", "reply_to_message": MINE}),
    ],
)
def test_ignores_the_rest_of_a_group(text, fields):
    assert read(text, GROUP, **fields) is None


def test_an_edit_without_its_date_runs_nothing():
    assert incoming_of(edited_message=fake.message("/weather")) is None


def test_a_block_quotation_is_context():
    quotation = {"type": "blockquote", "offset": 0, "length": 11}
    asked = read("/home Seoul\nrain there?", entities=[quotation])
    assert (asked.kind, asked.text, asked.quoted) == (Kind.TEXT, "rain there?", "/home Seoul")
    alone = read("/home Seoul", entities=[quotation])
    assert (alone.kind, alone.forwarded) == (Kind.TEXT, True)
    assert read("there?", reply_to_message=MINE, quote={"text": "earl", "position": 0}).quoted == "earl"


def test_a_reply_or_a_mention_by_name_addresses_the_bot():
    assert read("and tomorrow?", GROUP, reply_to_message=MINE).text == "and tomorrow?"
    by_name = [{"type": "text_mention", "offset": 0, "length": 6, "user": BOT}]
    assert read("Qingyu: rain?", GROUP, entities=by_name).text == "rain?"


def test_a_topic_is_a_conversation_but_a_chain_of_replies_is_not():
    assert read("/weather", GROUP, topic=7).chat.thread_id == f"telegram:{GROUP}:7"
    assert read("/weather", GROUP, message_thread_id=7).chat.thread_id == f"telegram:{GROUP}"


def test_senders():
    assert read("hi", language="zh-hans").sender == Sender(str(ANN), f"User{ANN}", "zh-hans")
    admin = read("/clear", GROUP, sender_chat=chat(GROUP), **{"from": ANONYMOUS}).sender
    channel = read("/clear", GROUP, sender_chat=chat(-9), **{"from": ANONYMOUS}).sender
    assert (admin.id, admin.is_admin, channel.id, channel.is_admin) == (str(GROUP), True, "-9", False)


def test_pins_pictures_and_captions():
    pin = read(location=PIN)
    assert (pin.kind, pin.text) == (Kind.LOCATION, "31.230000,-0.000010")
    assert read(photo=PHOTO).kind is Kind.MEDIA
    assert read(photo=PHOTO).id != read(photo=PHOTO).id
    assert read(photo=PHOTO, media_group_id="3").id == read(photo=PHOTO, media_group_id="3").id
    caption = "@QingyuTestBot will it last?"
    captioned = read(None, GROUP, photo=PHOTO, caption=caption, caption_entities=find_entities(caption))
    assert (captioned.kind, captioned.text) == (Kind.TEXT, "will it last?")


def test_a_press_belongs_to_the_presser_and_to_the_cards_topic():
    press = incoming_of(callback_query=fake.press(Sent(GROUP, 5, "card", topic=7), "h:1", sender=8))
    assert (press.kind, press.text, press.sender.id, press.chat.topic) == (Kind.BUTTON, "h:1", "8", "7")
