"""Opening the DuckDB file: locks, schema migrations and transactions."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from monitor.errors import MonitorError
from monitor.store import memory

Database = duckdb.DuckDBPyConnection

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
LOCK_PATIENCE_SECONDS = 120.0

_SLOW_CODECS = "alp,alprd,bitpacking,dict_fsst,fsst,roaring,zstd"  # all but run lengths

_SESSION = "SET TimeZone = 'UTC'; SET enable_progress_bar = false"
_OPTIONS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": f"{memory.USUAL_MB}MB",
}


@contextmanager
def open_store(path: Path, *, create: bool = False) -> Iterator[Database]:
    """A campaign's database, migrated to the current schema. Waits for another process's turn.

    DuckDB lets one process in at a time, so keep the block short and send nothing inside it.
    """
    if not path.exists():
        if not create:
            raise MonitorError(f"There is no {path} yet. Start it with `monitor run --once`.")
        _create(path)
    with _connect_patiently(path, read_only=True) as database:
        version = _checked_version(database, path)
    with _connect_patiently(path, read_only=False) as database:
        if version < len(MIGRATIONS):
            _migrate(database, _checked_version(database, path))
        try:
            yield database
        except duckdb.Error as error:
            # A damaged block is only noticed by the query that reads it.
            if "Corrupt database" in str(error):
                raise _unusable(path, error) from None
            raise


@contextmanager
def scratch_store() -> Iterator[Database]:
    """An empty store that leaves nothing behind."""
    with (
        tempfile.TemporaryDirectory(prefix="monitor-") as spill,
        _connect(":memory:", read_only=False) as database,
    ):
        database.execute("SET temp_directory = ?", [spill])
        _migrate(database, 0)
        yield database


@contextmanager
def moved_to_disk(database: Database) -> Iterator[Callable[[], Database]]:
    """Carry on with an empty scratch store as a file, for more rows than memory holds.

    A spilt block is written again whenever it has been read; a file's block is written once.
    Gives a way to connect to it again. After an error, the store is the empty one in memory.
    """

    def connect() -> Database:
        return database.cursor().execute(f"{_SESSION}; USE on_disk")

    [(folder,)] = database.execute("SELECT current_setting('temp_directory')").fetchall()
    path = str(Path(folder, "scratch.duckdb")).replace("'", "''")
    database.execute(f"""
        ATTACH '{path}' AS on_disk (RECOVERY_MODE no_wal_writes);
        USE on_disk;
        SET checkpoint_threshold = '1TB';
        SET disabled_compression_methods = '{_SLOW_CODECS}'
    """)
    _migrate(database, 0)
    try:
        with memory.raised(database, memory.ON_DISK_MB):
            yield connect
    except Exception:
        database.execute("USE memory; DETACH on_disk")
        raise


@contextmanager
def transaction(database: Database) -> Iterator[None]:
    """All or nothing. Never swallow an error inside: DuckDB would then commit nothing, silently."""
    database.begin()
    try:
        yield
    except BaseException:
        database.rollback()
        raise
    database.commit()


def _create(path: Path) -> None:
    """Build the file under another name, so that a crash never leaves half a database."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        draft = Path(folder) / "draft.duckdb"
        with _connect(str(draft), read_only=False) as database:
            _migrate(database, 0)
        draft.replace(path)


def _connect(path: str, *, read_only: bool) -> Database:
    database = duckdb.connect(path, read_only=read_only, config=_OPTIONS)
    database.execute(_SESSION)
    return database


def _connect_patiently(path: Path, *, read_only: bool) -> Database:
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    while True:
        try:
            return _connect(str(path), read_only=read_only)
        except duckdb.Error as error:
            if "lock" not in str(error).lower().split():
                raise _unusable(path, error) from None
            if time.monotonic() > deadline:
                raise MonitorError(f"{path} is held by another program. Close it.") from None
            time.sleep(0.05)


def _checked_version(database: Database, path: Path) -> int:
    try:
        [(version,)] = database.execute("SELECT max(version) FROM schema_version").fetchall()
    except duckdb.CatalogException:
        raise MonitorError(f"{path} is not a campaign database, and was left as it is.") from None
    except duckdb.Error as error:
        raise _unusable(path, error) from None
    if version > len(MIGRATIONS):
        raise MonitorError(
            f"{path} was written by a newer annotation-monitor, and was left as it is. Upgrade."
        )
    return int(version)


def _migrate(database: Database, version: int) -> None:
    with transaction(database):
        database.execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)")
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            database.execute(script.read_text(encoding="utf-8"))
            database.execute("INSERT INTO schema_version VALUES (?)", [number])


def _unusable(path: Path, error: duckdb.Error) -> MonitorError:
    return MonitorError(
        f"{path} cannot be opened, and was left as it is. If it is damaged, restore a backup.\n"
        f"{str(error).splitlines()[0]}"
    )
