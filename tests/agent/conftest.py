import pytest


@pytest.fixture
async def talk(tmp_path, clock):
    from tests.talk import Talk  # loads LangGraph, which most of these tests can do without

    async with Talk(tmp_path, clock) as talk:
        yield talk
