"""The model services that an operator can choose, and the settings of the chosen one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

OLDEST_OLLAMA = (0, 19, 0)  # earlier ones lose qwen3.5's tool calls
ADVISED_OLLAMA = (0, 32, 15)  # earlier ones can hang after a malformed call
SMALLEST_CONTEXT = 2048

_NO_THINKING = {"thinking": {"type": "disabled"}}


class Api(StrEnum):
    OLLAMA = "ollama"
    OPENAI = "openai"


@dataclass(frozen=True)
class Provider:
    api: Api | None
    url: str = ""
    model: str = ""
    key_variable: str | None = None
    needs_key: bool = False  # at `url`; a server elsewhere decides for itself
    limit_field: str = "max_tokens"  # what the server at `url` calls the longest answer
    extra_fields: Mapping[str, object] = field(default_factory=dict)


PROVIDERS: Mapping[str, Provider] = {
    "ollama": Provider(Api.OLLAMA, "http://localhost:11434", "qwen3.5:2b"),
    "openai": Provider(
        Api.OPENAI,
        "https://api.openai.com/v1",
        "gpt-5.4-mini",
        "OPENAI_API_KEY",
        needs_key=True,
        limit_field="max_completion_tokens",
    ),
    "zhipu": Provider(
        Api.OPENAI,
        "https://open.bigmodel.cn/api/paas/v4",
        "glm-4.7-flash",
        "ZHIPUAI_API_KEY",
        needs_key=True,
        extra_fields=_NO_THINKING,
    ),
    "minimax": Provider(
        Api.OPENAI,
        "https://api.minimaxi.com/v1",
        "MiniMax-M3",
        "MINIMAX_API_KEY",
        needs_key=True,
        limit_field="max_completion_tokens",
        extra_fields=_NO_THINKING,
    ),
    "deepseek": Provider(
        Api.OPENAI,
        "https://api.deepseek.com",
        "deepseek-flash",
        "DEEPSEEK_API_KEY",
        needs_key=True,
        extra_fields=_NO_THINKING,
    ),
    "none": Provider(None),
}


@dataclass(frozen=True)
class ModelSettings:
    provider: str  # a key of PROVIDERS
    url: str = field(repr=False)  # it may hold a password
    name: str
    api_key: str | None = field(default=None, repr=False)
    timeout: float = 60.0  # seconds that the server may stay silent
    context_tokens: int = 8192  # room for the longest chat message, in Chinese
    concurrency: int = 1
    proxy: str | None = field(default=None, repr=False)  # http, https or socks5h
    ca_file: str | None = None

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def is_preset_host(self) -> bool:
        return urlsplit(self.url).hostname == urlsplit(self.preset.url).hostname

    @property
    def lacks_key(self) -> bool:
        return self.preset.needs_key and self.is_preset_host and not self.api_key

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}

    @property
    def no_tools_notice(self) -> str:
        """What the operator is told when the server takes no tools."""
        cure = (
            "A model that supports tools does better."
            if self.preset.api is Api.OLLAMA
            else "If the server is vLLM, start it with --enable-auto-tool-choice and --tool-call-parser."
        )
        return f"{self.name} takes no tools, so they are offered in the prompt. {cure}"

    @property
    def shown_url(self) -> str:
        """The URL without user, password or query, so that it is fit for a log."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def answer_tokens(self) -> int:
        return min(1024, self.context_tokens // 8)
