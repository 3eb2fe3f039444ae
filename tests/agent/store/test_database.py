import sqlite3
from contextlib import closing
from datetime import date

import pytest

from agent.store.database import NewerData, open_database, schema_version
from agent.store.ledger import QuotaLedger
from agent.store.schema import open_store

FIRST = ("CREATE TABLE pets (name TEXT)", "INSERT INTO pets VALUES ('Pepper')")
SECOND = ("ALTER TABLE pets ADD COLUMN legs INTEGER DEFAULT 4",)


def test_an_older_file_takes_only_the_steps_that_it_lacks(tmp_path):
    open_database(tmp_path / "a.db", [FIRST]).close()
    with closing(open_database(tmp_path / "a.db", [FIRST, SECOND])) as db:
        assert db.execute("SELECT * FROM pets").fetchall() == [("Pepper", 4)]
        assert schema_version(db) == 2


def test_a_step_that_fails_changes_nothing(tmp_path):
    open_database(tmp_path / "a.db", [FIRST]).close()
    with pytest.raises(sqlite3.OperationalError):
        open_database(tmp_path / "a.db", [FIRST, (*SECOND, "NONSENSE")])
    with closing(open_database(tmp_path / "a.db", [FIRST])) as db:
        assert db.execute("SELECT * FROM pets").fetchall() == [("Pepper",)]


def test_a_newer_file_is_refused_untouched(tmp_path):
    open_database(tmp_path / "a.db", [FIRST, SECOND]).close()
    before = (tmp_path / "a.db").read_bytes()
    with pytest.raises(NewerData, match="format 2"):
        open_database(tmp_path / "a.db", [FIRST])

    assert (tmp_path / "a.db").read_bytes() == before


def test_the_files_are_private(tmp_path):
    with closing(open_database(tmp_path / "state" / "a.db", [FIRST])):
        paths = [tmp_path / "state", *(tmp_path / "state").iterdir()]
        assert [path.stat().st_mode & 0o077 for path in paths] == [0] * 4


def test_the_quota_count_outlives_a_restart_and_starts_again_each_day(tmp_path):
    today, tomorrow = date(2026, 1, 14), date(2026, 1, 15)
    for _ in range(2):
        with closing(open_store(tmp_path / "store.db")) as store:
            QuotaLedger(store).add(today, 2.5)
    with closing(open_store(tmp_path / "store.db")) as store:
        assert [QuotaLedger(store).spent(day) for day in (today, tomorrow)] == [5, 0]
