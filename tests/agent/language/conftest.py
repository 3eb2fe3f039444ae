from contextlib import closing

import pytest

from agent.language.reader import Reader
from agent.places.gazetteer import Gazetteer


@pytest.fixture(scope="package")
def reader():
    with closing(Gazetteer()) as gazetteer:
        yield Reader(gazetteer)
