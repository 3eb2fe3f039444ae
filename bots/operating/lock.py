"""One bot for each state folder. The system drops the lock with its process, however that ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bots.operating.refusal import Refusal


@contextmanager
def sole_use(state_dir: Path) -> Iterator[None]:
    state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(state_dir / "run.lock", blocking=False, mode=0o600)
    try:
        lock.acquire()
    except Timeout:
        raise Refusal(
            f"Another Qingyu is already running on {state_dir}. "
            "Stop it first, or give this one its own QINGYU_STATE_DIR."
        ) from None
    try:
        yield
    finally:
        lock.release()
