"""One bot for each state folder. The system drops the lock with its process, however that ends."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bots.operating.refusal import Refusal


@contextmanager
def sole_use(state_dir: Path) -> Iterator[None]:
    """Locks the folder itself: a lock file made under sudo would shut the service's own user out."""
    state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = os.open(state_dir, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal(
                f"Another Qingyu is already running on {state_dir}. "
                "Stop it first, or give this one its own QINGYU_STATE_DIR."
            ) from None
        yield
    finally:
        os.close(folder)
