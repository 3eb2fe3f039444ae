"""Every setting, declared once, and read from the environment, credentials and the settings file."""

import difflib
import io
import logging
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from dotenv.parser import Binding, parse_stream
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from agent.languages import SOURCE_LANGUAGE
from agent.languages.locale import Units
from agent.model.providers import PROVIDERS, SMALLEST_CONTEXT, ModelSettings
from bots import setting_types as kind
from bots.mcp_config import McpServers
from bots.network import Proxies, proxy_url

log = logging.getLogger(__name__)

SETTINGS_CREDENTIAL = "qingyu.env"
_PREFIX = "QINGYU_"
_CAUSES = {"bool_parsing": "must be true or false", "greater_than_equal": "must be at least {ge}"}


class WrongSetting(Exception):
    """One line that names the setting, and holds no secret."""


def _setting(
    meaning: str,
    default: str | None = None,  # as it would be typed
    *,
    name: str | None = None,  # where it is not QINGYU_ and the field's name
    otherwise: str = "",  # describes a default that is worked out
    section: str = "",  # the heading that starts here in the docs
    secret: bool = False,  # it may hold a secret, so no message repeats it
    least: int | None = None,
) -> Any:
    docs: dict[str, Any] = {"otherwise": otherwise, "section": section}
    return Field(
        default, description=meaning, validation_alias=name, repr=not secret, ge=least, json_schema_extra=docs
    )


def _address(meaning: str, owner: str) -> Any:
    return _setting(meaning, otherwise=f"{owner}'s", secret=True)


def _provider_key(provider: str) -> Any:
    name = PROVIDERS[provider].key_variable
    return _setting(f"The key when the provider is `{provider}`.", name=name, secret=True)


class Settings(BaseModel):
    """After a change here, `make settings` writes the docs page and the example file."""

    model_config = ConfigDict(
        alias_generator=lambda name: _PREFIX + name.upper(), validate_default=True, frozen=True
    )

    folder: Path = Field(validation_alias="folder")  # not a setting: where relative paths start

    # fmt: off
    telegram_token: kind.BotToken | None = _setting(
        "From @BotFather. Either token is enough.",
        name="TELEGRAM_BOT_TOKEN", secret=True, section="Platforms")
    discord_token: kind.BotToken | None = _setting(
        "From the Bot page of your Discord app.", name="DISCORD_BOT_TOKEN", secret=True)
    owner: kind.PersonIds = _setting(
        "Who can invite people and hears of outages: `telegram:ID,discord:ID`. Owners are always admitted.",
        otherwise="nobody")
    allow: kind.PlatformIds = _setting(
        "Who is answered: `telegram:ID,discord:ID` (people, chats or servers), or `*` for everyone.",
        otherwise="nobody")
    user_rate: kind.Count = _setting("Messages a minute from one person.", "20", least=1)
    telegram_url: kind.WebAddress | None = _address("Root of a Bot API server, without `/bot`.", "Telegram")
    discord_url: kind.WebAddress | None = _address(
        "Root of a stand-in for Discord's `/api/v10` and `/gateway`.", "Discord")
    pacing: kind.Switch = _setting(
        "Keep to Telegram's sending limits. Turn it off only against a stand-in.", "true")

    language: kind.LanguageCode = _setting(
        "A code that `/language` takes, for where neither the person, the message nor their app tells.",
        SOURCE_LANGUAGE, section="Answers")
    units: Annotated[Units, kind.one_of(tuple(Units))] = _setting(
        "`metric` or `imperial`, for people who have not chosen.", "metric")
    timezone: kind.ZoneName = _setting(
        "IANA zone for a time question without a place or a home.", otherwise="this machine's")
    direct_answers: kind.Switch = _setting("`false` sends all free text to the model first.", "true")
    history_turns: kind.Count = _setting("Turns remembered in each chat.", "30", least=1)
    turn_timeout: kind.Seconds = _setting("Seconds that one answer may take in all.", "120")
    notes_dir: kind.Folder | None = _setting(
        "A folder of Markdown and text notes. Turns on `search_knowledge`.")
    mcp_config: McpServers = _setting(
        "A JSON file of MCP servers, and of the tools that the model may use. Needs `qingyu[mcp]`.")

    llm_provider: Annotated[str, kind.one_of(PROVIDERS)] = _setting(
        f"One of {', '.join(f'`{name}`' for name in PROVIDERS)}. `openai` is any compatible server.",
        "ollama", section="Model")
    llm_url: kind.WebAddress | None = _address("The model server.", "the provider")
    llm_model: str | None = _setting("The model's name.", otherwise="the provider's")
    llm_api_key: kind.ApiKey | None = _setting(
        "A local server needs none.", otherwise="the provider's variable", secret=True)
    openai_key: kind.ApiKey | None = _provider_key("openai")
    zhipu_key: kind.ApiKey | None = _provider_key("zhipu")
    minimax_key: kind.ApiKey | None = _provider_key("minimax")
    deepseek_key: kind.ApiKey | None = _provider_key("deepseek")
    llm_timeout: kind.Seconds = _setting("Seconds that the model server may stay silent.", "60")
    llm_context: kind.Count = _setting("The context, in tokens.", "8192", least=SMALLEST_CONTEXT)
    llm_concurrency: kind.Count = _setting(
        "Model calls at once. Raise it for vLLM or a hosted provider.", "1", least=1)

    voice_model: str = _setting(
        "A faster-whisper name or folder; needs the extra `qingyu[voice]`. For a server, its model's name.",
        "small", section="Voice notes")
    voice_url: kind.WebAddress | None = _setting(
        "Instead, an OpenAI-compatible root that has `/audio/transcriptions`.", secret=True)
    voice_api_key: kind.ApiKey | None = _setting("That server's key, if it needs one.", secret=True)

    weather_url: kind.WebAddress | None = _setting(
        "One root for `/v1/forecast`, `/v1/air-quality`, `/v1/archive` and `/v1/marine`.",
        otherwise="Open-Meteo's", secret=True, section="Weather")
    geocoding_url: kind.WebAddress | None = _address("Root for `/v1/search` and `/v1/get`.", "Open-Meteo")
    weather_api_key: kind.ApiKey | None = _setting("The key of a paid Open-Meteo plan.", secret=True)
    weather_timeout: kind.Seconds = _setting("Seconds to wait for Open-Meteo.", "10")
    weather_quota: kind.Count = _setting(
        "Weighted calls a day. Raise it for a paid plan or your own server.", "10000", least=1)
    warnings: Annotated[tuple[str, ...], kind.some_of(("nws", "eccc", "hko", "swic", "fpas"))] = _setting(
        "Sources of official warnings: any of `nws`, `eccc`, `hko`, `swic` and `fpas`, or `none`.",
        "nws,eccc,hko,swic")
    warnings_url: kind.WebAddress | None = _address(
        "One root for all sources of warnings, with each service's own paths.", "each service")
    contact: kind.HeaderText | None = _setting(
        "Your e-mail or web address, sent to weather services. MET Norway demands one, so failover needs it.")
    met_norway_url: kind.WebAddress | None = _address(
        "Root for `/weatherapi`, the second source of forecasts.", "MET Norway")

    state_dir: kind.StateFolder = _setting(
        "Where the databases live.", otherwise="systemd's, else the user's data folder", section="Operation")
    log_level: Annotated[str, kind.one_of(("debug", "info", "warning", "error"))] = _setting(
        "`debug`, `info`, `warning` or `error`.", "info")
    log_text: kind.Switch = _setting("Put each message's text in its log line.", "false")
    metrics_address: kind.ListeningAddress | None = _setting(
        "Serve `/healthz` and `/metrics` on `PORT` (loopback) or `HOST:PORT`.")

    proxy: kind.ProxyAddress | None = _setting(
        "An `http://`, `https://` or `socks5://` proxy for all but this machine and its private network.",
        otherwise="the next four", secret=True, section="Network")
    https_proxy: str | None = _setting("The proxy for `https://` addresses.", name="HTTPS_PROXY", secret=True)
    http_proxy: str | None = _setting("The proxy for `http://` addresses.", name="HTTP_PROXY", secret=True)
    all_proxy: str | None = _setting("Stands in for either of those two.", name="ALL_PROXY", secret=True)
    no_proxy: str | None = _setting("Domains and addresses that those three leave alone.", name="NO_PROXY")
    ssl_cert_file: kind.CaFile = _setting("A PEM file of the authorities to trust.", name="SSL_CERT_FILE")
    requests_ca_bundle: kind.CaFile = _setting("The same, as second choice.", name="REQUESTS_CA_BUNDLE")
    curl_ca_bundle: kind.CaFile = _setting("The same, as third choice.", name="CURL_CA_BUNDLE")
    # fmt: on

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.model.lacks_key:
            raise WrongSetting(
                f"QINGYU_LLM_PROVIDER={self.llm_provider} needs a key: set {self.model.preset.key_variable} "
                f"or QINGYU_LLM_API_KEY, or choose another of {', '.join(PROVIDERS)}."
            )
        return self

    @cached_property
    def model(self) -> ModelSettings:
        provider = PROVIDERS[self.llm_provider]
        url = self.llm_url or provider.url
        return ModelSettings(
            provider=self.llm_provider,
            url=url,
            name=self.llm_model or provider.model,
            api_key=self.llm_api_key or (provider.key_variable and getattr(self, f"{self.llm_provider}_key")),
            timeout=self.llm_timeout,
            context_tokens=self.llm_context,
            concurrency=self.llm_concurrency,
            proxy=self.proxy_for(url),
            ca_file=self.ca_file,
        )

    @cached_property
    def proxies(self) -> Proxies:
        """A standard variable is checked only if it is used: it may be meant for other programs."""
        if self.proxy:
            return Proxies(self.proxy, self.proxy)

        def standard(field: str) -> str | None:
            field = field if getattr(self, field) else "all_proxy"
            try:
                return proxy_url(text) if (text := getattr(self, field)) else None
            except ValueError as error:
                raise WrongSetting(f"{field.upper()} {error}. Correct it, or set QINGYU_PROXY.") from None

        return Proxies(standard("http_proxy"), standard("https_proxy"), self.no_proxy or "")

    def proxy_for(self, url: str) -> str | None:
        """An http, https or socks5h address with its port, or None for a direct connection."""
        return self.proxies.for_url(url)

    @property
    def ca_file(self) -> str | None:
        return self.ssl_cert_file or self.requests_ca_bundle or self.curl_ca_bundle

    @property
    def has_token(self) -> bool:
        return bool(self.telegram_token or self.discord_token)

    @property
    def secrets(self) -> frozenset[str]:
        """Every token and key, and the password in every address."""
        hidden = {
            name: getattr(self, name) for name, field in Settings.model_fields.items() if not field.repr
        }
        keys = [value for name, value in hidden.items() if name.endswith(("_token", "_key"))]
        urls = [value for name, value in hidden.items() if name.endswith("_url")]
        passwords = [
            urlsplit(url).password or "" for url in (*urls, self.proxies.http, self.proxies.https) if url
        ]
        keys += [secret for server in self.mcp_config for secret in server.secrets]
        return frozenset(filter(None, (*keys, *passwords, *map(unquote, passwords))))


def _name(field: str) -> str:
    declared = Settings.model_fields.get(field)
    return str(declared.validation_alias) if declared else field


SETTINGS = {_name(name): field for name, field in Settings.model_fields.items() if field.description}


def load_settings(environ: Mapping[str, str], folder: Path) -> Settings:
    """`folder` holds `.env`, and relative paths start from it."""
    from_systemd = _filled({"QINGYU_STATE_DIR": environ.get("STATE_DIRECTORY", "")})
    variables = from_systemd | _from_file(settings_file(environ, folder)) | overrides(environ)
    _warn_of_misspellings(variables)
    try:
        return Settings.model_validate({**variables, "folder": folder})
    except ValidationError as invalid:
        raise WrongSetting(_explain(invalid.errors()[0], variables)) from None


def _explain(error: Mapping[str, Any], variables: Mapping[str, str]) -> str:
    name = _name(str(error["loc"][0]))
    cause = _CAUSES.get(error["type"], "{error}").format(**{"error": error["msg"]} | error.get("ctx", {}))
    if cause.endswith("."):  # a whole sentence, which shows the value in its own way
        return f"{name} {cause}"
    return f"{name} {cause}, not {variables[name][:80]!r}." if SETTINGS[name].repr else f"{name} {cause}."


def settings_file(environ: Mapping[str, str], folder: Path) -> Path:
    """The service gets its settings file as a credential, since it may hold keys."""
    return _credential(environ, SETTINGS_CREDENTIAL) or folder / ".env"


def overrides(environ: Mapping[str, str]) -> dict[str, str]:
    """The values that win over the settings file."""
    credentials = {name: _text_of(path) for name in SETTINGS if (path := _credential(environ, name))}
    ours = {
        name.upper(): text for name, text in environ.items() if name in SETTINGS or name.startswith(_PREFIX)
    }
    # The proxy variables are also written in lower case, which wins, as it does for curl and Python.
    lower = {name: environ.get(name.lower(), "") for name in SETTINGS if name.endswith("_PROXY")}
    return _filled(credentials) | _filled(ours) | _filled(lower)


def read_lines(path: Path) -> list[Binding]:
    """A settings file, comments included. A missing one is empty."""
    return list(parse_stream(io.StringIO(_text_of(path))))


def bare(text: str) -> str:
    """The value without surrounding quotes.

    They remain when they are curly, or when a tool that knows no quoting passed it on.
    """
    return text.strip().strip("\"'“”‘’").strip()


def _credential(environ: Mapping[str, str], name: str) -> Path | None:
    folder = environ.get("CREDENTIALS_DIRECTORY")
    return Path(folder, name) if folder and Path(folder, name).exists() else None


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):  # .env is also a common name for a virtual environment
        return ""
    except UnicodeDecodeError:
        raise WrongSetting(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise WrongSetting(f"{path} cannot be read: {error.strerror}.") from None


def _from_file(path: Path) -> dict[str, str]:
    values = {}
    for line in read_lines(path):
        if line.error or (line.key and line.value is None):
            text = line.original.string
            number = line.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            raise WrongSetting(f"{path}, line {number}: expected NAME=value, with any quote closed.")
        if line.key and line.value:
            # The parser takes the comment after an empty value for the value.
            values[line.key.upper()] = "" if line.value.startswith("# ") else line.value
    return _filled(values)


def _filled(values: Mapping[str, str]) -> dict[str, str]:
    return {name: bare(text) for name, text in values.items() if bare(text)}


def _warn_of_misspellings(typed: Mapping[str, str]) -> None:
    short_names = {name.removeprefix(_PREFIX): name for name in SETTINGS}
    for name in sorted(typed.keys() - SETTINGS.keys()):
        close = difflib.get_close_matches(name.removeprefix(_PREFIX), short_names, n=1, cutoff=0.75)
        if close:
            log.warning("%s is not a setting and is ignored. Did you mean %s?", name, short_names[close[0]])
        elif name.startswith(_PREFIX):
            log.warning("%s is not a setting and is ignored. docs/settings.md lists them.", name)
