"""`qingyu setup`: a token, the owner, the model and a contact. Each step is saved as it ends."""

import asyncio
import getpass
import re
import secrets
import sys
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from agent.domain.folding import fold
from agent.languages import language_for
from agent.languages.locale import Locale
from agent.model.failure import ModelFailure, ModelFault
from agent.model.providers import Api, ModelSettings
from agent.reading.short_answers import short_answer
from agent.replies.owners import word_admission_by_setup
from bots.delivery.adapter import TokenRejected
from bots.operating.accounts import Account, Invitation, account_for, accounts_of
from bots.operating.lock import sole_use
from bots.operating.ollama_server import OllamaServer
from bots.operating.refusal import Refusal
from bots.operating.voice import offer_voice
from bots.settings import SETTINGS_CREDENTIAL, Settings, WrongSetting, bare, read_lines

TOKEN_TRIES = 3
CODE_MINUTES = 10
CODE_DIGITS = 8

_WHERE_FROM = """\
A bot token comes from one of:
  Telegram  write /newbot to https://t.me/BotFather
  Discord   https://discord.com/developers/applications > New Application > Bot > Reset Token"""


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    overridden: Collection[str]  # names that the environment or a credential sets

    def save(self, name: str, value: str) -> None:
        """Keeps the other lines. The file is replaced whole, and is never readable by anyone else."""
        kept = "".join(
            line.original.string for line in read_lines(self.path) if (line.key or "").upper() != name
        )
        target = self.path.resolve()
        with NamedTemporaryFile("w", encoding="utf-8", dir=target.parent, delete=False) as draft:
            draft.write(f"{kept.rstrip()}\n{name}={value}\n".lstrip())
        Path(draft.name).replace(target)
        print(f"Saved {name} in {self.path}.")
        if name in self.overridden:
            print(f"{name} is also set in the environment or as a credential, which wins. Remove it there.")


def setup(settings: Settings, file: SettingsFile) -> int:
    account = _ask_for_token(settings, file)
    steps_done = [_admit(account, settings, file), _fetch_model(settings.model)]
    steps_done.append(offer_voice(settings, partial(_agrees, default=False)))
    if not settings.contact:
        _ask_for_contact(file)
    is_service = file.path.name == SETTINGS_CREDENTIAL
    start = "`sudo systemctl restart qingyu`" if is_service else "`qingyu` (in a checkout, `make run`)"
    print(f"\nStart the bot with {start}. `qingyu doctor` checks everything.")
    return 0 if all(steps_done) else 1


def _ask_for_token(settings: Settings, file: SettingsFile) -> Account:
    print(_WHERE_FROM)
    present = next(iter(accounts_of(settings)), None)
    keep = f", or press Enter to keep {present.title}'s" if present else ""
    for _ in range(TOKEN_TRIES):
        typed = bare(_answer(f"Paste the token, which will not show{keep}: ", hidden=True) or "")
        account = account_for(typed, settings) if typed else present
        if account is None:
            print("That is not a token. Telegram's look like 123456:ABC-def; Discord's have two dots.")
            continue
        try:
            identity = asyncio.run(account.identify())
        except TokenRejected:
            print(f"{account.title} rejected that token. Copy it again, or make a new one.")
            continue
        print(f"{account.title} knows this bot as {identity.name}.")
        if typed:
            file.save(account.setting, account.token)
        return account
    raise WrongSetting("No working token was given, so nothing was saved.")


def _admit(account: Account, settings: Settings, file: SettingsFile) -> bool:
    """Admit whoever sends the code. The first on each platform becomes an owner."""
    platform = account.title.lower()
    is_owner = not any(entry.startswith(platform) for entry in settings.owner)
    has_people = any(entry.startswith(("*", platform)) for entry in settings.allow | settings.owner)
    role = ", as its owner" if is_owner else ""
    if has_people and not _agrees(f"\nAdmit one more person on {account.title}{role}?", default=False):
        return True
    code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"

    @cache  # once, though the connection may be made again
    def instructions(link: str) -> None:
        print(f"\nOpen {link}\nand send the bot this code in a private message: {code}")
        fate = "becomes the bot's owner" if is_owner else "is admitted"
        print(f"The first person to send it {fate}. Waiting up to {CODE_MINUTES} minutes...", flush=True)

    def welcome(app_language: str | None) -> str:
        language = language_for(app_language) or settings.language
        return word_admission_by_setup(is_owner, Locale(language))

    invitation = Invitation(instructions, code, lambda text: code in re.findall(r"\d+", fold(text)), welcome)
    by_hand = "Or write to the running bot: it tells a stranger what to add to QINGYU_ALLOW."
    try:
        with sole_use(settings.state_dir):
            person = asyncio.run(asyncio.wait_for(account.first_to_answer(invitation), CODE_MINUTES * 60))
    except (Refusal, TimeoutError) as failure:
        print(f"Nobody was admitted. {str(failure) or 'The code did not arrive.'}")
        print(f"Run `qingyu setup` again. {by_hand}")
        return False
    print(f"Admitted {person.name!r} ({person.key}).")
    file.save("QINGYU_ALLOW", ",".join(sorted({*settings.allow, person.key})))
    if is_owner:
        file.save("QINGYU_OWNER", ",".join(sorted({*settings.owner, person.key})))
    print("To admit others, an owner sends the running bot /invite.")
    return True


def _ask_for_contact(file: SettingsFile) -> None:
    print("\nMET Norway answers while Open-Meteo is down, if it may have your e-mail or web address.")
    print("That is sent to the weather services with each request.")
    while typed := bare(
        unicodedata.normalize("NFKC", _answer("Type it, or press Enter to go without: ") or "")
    ):
        if re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+|https?://[\w./~-]+", typed, re.ASCII):
            file.save("QINGYU_CONTACT", typed)
            return
        print("That is neither like name@example.org nor like https://example.org.")
    print("You can set QINGYU_CONTACT later.")


def _fetch_model(model: ModelSettings) -> bool:
    """False only if a download was asked for and failed: the bot is of use without a model."""
    if model.preset.api is not Api.OLLAMA:
        return True
    server = OllamaServer(model)
    try:
        asyncio.run(server.takes_tools())
        print(f"\nThe model {model.name} is ready.")
        return True
    except ModelFailure as failure:
        if failure.fault is not ModelFault.MISSING:
            print(f"\n{failure.hint}\nThen run `ollama pull {model.name}`. Weather and time work without it.")
            return True
    if not _agrees(f"\nDownload the model {model.name} now?", default=True):
        print(f"Weather and time work without it. To fetch it later: ollama pull {model.name}")
        return True
    try:
        asyncio.run(server.pull())
    except (ModelFailure, Refusal) as failure:
        print(failure)
        return False
    print(f"The model {model.name} is ready.")
    return True


def _answer(question: str, *, hidden: bool = False) -> str | None:
    """None at the end of input."""
    try:
        return getpass.getpass(question) if hidden and sys.stdin.isatty() else input(question)
    except EOFError:
        print()
        return None


def _agrees(question: str, *, default: bool) -> bool:
    answer = _answer(f"{question} [{'Y/n' if default else 'y/N'}] ")
    return answer is not None and (short_answer(answer) == "yes" if answer.strip() else default)
