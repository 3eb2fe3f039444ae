import pytest

from tests.simulation import Simulation


@pytest.fixture
async def bot(tmp_path, clock):
    """It is 10:00 on Wednesday the 14th in Shanghai."""
    async with Simulation(tmp_path, clock) as simulation:
        yield simulation
