import subprocess
import sys

import pytest

from agent.model.providers import PROVIDERS, ModelSettings


@pytest.mark.parametrize(
    ("provider", "url", "lacks_key"),
    [
        ("ollama", None, False),
        ("none", None, False),
        ("openai", "http://localhost:8000/v1", False),
        ("openai", None, True),
        ("zhipu", None, True),
        ("minimax", None, True),
        ("deepseek", "https://api.deepseek.com/v1", True),
    ],
)
def test_only_a_hosted_service_needs_a_key(provider, url, lacks_key):
    url = url or PROVIDERS[provider].url
    assert ModelSettings(provider, url, "any").lacks_key == lacks_key
    assert not ModelSettings(provider, url, "any", api_key="key").lacks_key


@pytest.mark.parametrize(
    ("host", "is_proxied"),
    [
        ("localhost", False),
        ("[::1]", False),
        ("192.168.1.5", False),
        ("gpu.local", False),
        ("a.example", True),
    ],
)
def test_only_the_internet_is_reached_through_the_proxy(host, is_proxied):
    settings = ModelSettings("ollama", f"http://{host}:11434", "any", proxy="socks5://proxy.example")
    assert bool(settings.proxy_in_use) == is_proxied


def test_secrets_are_not_printed():
    settings = ModelSettings("openai", "http://me:secret@gpu/v1", "any", "secret", proxy="http://me:secret@p")
    assert "secret" not in repr(settings)
    assert settings.shown_url == "http://gpu/v1"


def test_libraries_load_only_when_needed():
    program = """
import sys, agent.model.providers, agent.model.failure, agent.model.figures
assert "langchain_core" not in sys.modules
import agent.model.model
assert not {"langchain_ollama", "langchain_openai"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
