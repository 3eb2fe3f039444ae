"""/clear and /forget."""

from agent.chat import Reply
from agent.commands.request import Request
from agent.store.preferences import person_of
from agent.turn.plan import Answer, Offer, Plan, Role, aside, refusal


async def clear(request: Request) -> Plan:
    if not request.asker.runs_chat:
        return refusal(request.voice.say("Only an admin can clear this group's conversation."))
    return Answer(Reply(request.voice.say("Conversation cleared. Your settings are kept.")), clears=True)


async def forget(request: Request) -> Plan:
    asker, voice = request.asker, request.voice
    if not request.means("confirm"):
        return _ask_first(request)
    request.services.preferences.erase(person_of(asker.incoming))
    request.services.subscriptions.erase_person(asker.incoming)
    if not asker.runs_chat:
        return aside(
            voice.say(
                "Your settings and subscriptions are erased. Erasing this group's history takes an admin."
            )
        )
    note = voice.say("Your settings, your subscriptions and this chat's history are erased.")
    return Answer(Reply(note, erases=True), clears=True)


def _ask_first(request: Request) -> Answer:
    voice = request.voice
    if request.asker.runs_chat:
        question = voice.say("Erase your settings, your subscriptions and this chat's history?")
    else:
        question = voice.say("Erase your settings and subscriptions? This group's history stays.")
    offers = (
        Offer(voice.say("Erase"), command="forget", arguments="confirm", role=Role.YES, personal=True),
        Offer(voice.say("Cancel"), role=Role.NO, personal=True),
    )
    warning = voice.say("This cannot be undone. Press Erase, or send /forget confirm.")
    return aside(f"{question}\n{warning}", (offers,))
