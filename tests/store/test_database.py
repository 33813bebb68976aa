import subprocess
import sys

import duckdb
import pytest

from monitor import MonitorError
from monitor.store import database as store
from monitor.store.database import open_store, transaction
from monitor.store.memos import recall, remember


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "campaign.duckdb"
    with open_store(path, create=True) as database:
        remember(database, "kept", 7)
    return path


def assert_refused_untouched(path, reason):
    before = path.read_bytes()
    with pytest.raises(MonitorError, match=reason), open_store(path, create=True):
        pass
    assert path.read_bytes() == before


def test_a_missing_database_is_not_created_by_looking(tmp_path):
    with pytest.raises(MonitorError, match="monitor run"), open_store(tmp_path / "none.duckdb"):
        pass
    assert list(tmp_path.iterdir()) == []


def test_a_newer_database_is_refused(path):
    with duckdb.connect(path) as database:
        database.execute("INSERT INTO schema_version VALUES (999)")
    assert_refused_untouched(path, "newer")


@pytest.mark.parametrize("kept_bytes", [0, 100, 6000, 20000])
def test_a_damaged_database_is_refused(path, kept_bytes):
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert_refused_untouched(path, "left as it is")


def test_a_block_that_is_damaged_deep_inside_is_named_as_damage(path):
    with open_store(path) as database:
        database.execute("INSERT INTO items SELECT i, md5(i::TEXT), NULL FROM range(200000) t(i)")
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"damaged!")
    with pytest.raises(MonitorError, match="restore a backup"), open_store(path) as database:
        database.execute("SELECT max(md5(name)) FROM items").fetchall()


def test_somebody_elses_database_is_refused(tmp_path):
    with duckdb.connect(tmp_path / "other.duckdb") as database:
        database.execute("CREATE TABLE sales AS SELECT 1")
    assert_refused_untouched(tmp_path / "other.duckdb", "not a campaign database")


def test_a_new_migration_runs_once_and_keeps_what_was_stored(path, tmp_path, monkeypatch):
    script = tmp_path / "next.sql"
    script.write_text("ALTER TABLE memos ADD COLUMN added INTEGER")
    monkeypatch.setattr(store, "MIGRATIONS", [*store.MIGRATIONS, script])
    for _ in range(2):
        with open_store(path) as database:
            assert database.execute("FROM memos").fetchall() == [("kept", "7", None)]


def test_a_failed_transaction_leaves_no_trace(path):
    with open_store(path) as database:
        with pytest.raises(KeyboardInterrupt), transaction(database):
            remember(database, "kept", 8)
            raise KeyboardInterrupt
        assert recall(database, "kept") == 7


def test_another_process_is_waited_for(path):
    holder = f"import duckdb, time; db = duckdb.connect({str(path)!r}); print(); time.sleep(0.5)"
    with subprocess.Popen([sys.executable, "-uc", holder], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with open_store(path) as database:
            assert recall(database, "kept") == 7
