import warnings

import pytest

from tests.live.ollama import Unavailable, real_ollama


@pytest.fixture(scope="session")
def ollama_url():
    try:
        with real_ollama() as url:
            yield url
    except Unavailable as reason:
        message = f"LIVE TESTS SKIPPED, NO REAL MODEL WAS TRIED: {reason}"
        warnings.warn(message, stacklevel=1)
        pytest.skip(message)
