"""Opening a state file: private, durable, and migrated to this release's schema."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BUSY_SECONDS = 2.0


@dataclass
class NewerData(Exception):
    path: Path
    found: int
    supported: int

    def __str__(self) -> str:
        return (
            f"{self.path} was written by a newer Qingyu (format {self.found}; this release reads up to "
            f"{self.supported}). It was left untouched: upgrade, or restore an older backup."
        )


def schema_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def open_database(path: Path, migrations: Sequence[Sequence[str]]) -> sqlite3.Connection:
    """`migrations[n]` holds the statements that lead from format n to n + 1. Only ever append to it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # SQLite gives its -wal and -shm files the mode of this one.
    if not path.exists():
        path.touch(mode=0o600)
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    try:
        found = schema_version(connection)
        if found > len(migrations):
            raise NewerData(path, found, len(migrations))
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA temp_store = MEMORY")  # else VACUUM copies the data to a temporary file
        if found < len(migrations):
            _migrate(connection, migrations)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(connection: sqlite3.Connection, migrations: Sequence[Sequence[str]]) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock: another process may have migrated meanwhile.
        for step in migrations[schema_version(connection) :]:
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")


def scrub(connection: sqlite3.Connection) -> None:
    """Remove the last traces of deleted rows: copies in pages that were rebalanced, and in the log."""
    connection.execute("VACUUM")
    busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise sqlite3.OperationalError("database is locked")
