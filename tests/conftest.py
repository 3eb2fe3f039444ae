import gc
import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from tests.clock import FakeClock
from tests.loopback import refuse_other_addresses

MEMORY = "/dev/shm"
SLOWEST = ("deploy", "end_to_end")

refuse_other_addresses()
gc.set_threshold(50_000)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def has_room_in_memory():
    """A container's may be small, or forbid running the programs that the installer's tests put there."""
    return (
        os.access(MEMORY, os.W_OK)
        and shutil.disk_usage(MEMORY).free > 2 * 10**9
        and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC
    )


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """Keep temporary files in memory, where a commit waits for no disk. `--basetemp` keeps them."""
    if not config.option.basetemp and has_room_in_memory():
        config.option.basetemp = folder = tempfile.mkdtemp(prefix="qingyu-tests-", dir=MEMORY)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, to use the time that tests spend waiting for a timer or a process."""
    return (yield) + 1


def pytest_collection_modifyitems(items):
    """Start the long tests first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in SLOWEST)


def pytest_collection_finish():
    """Otherwise each full garbage collection walks all the libraries again."""
    gc.freeze()


@pytest.fixture
def clock():
    return FakeClock()
