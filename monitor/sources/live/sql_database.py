"""Reading a query's rows through SQLAlchemy, with no password in any message."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa

from monitor.config.sources import SqlSource
from monitor.errors import MonitorError, suggestion

TIMEOUT = timedelta(minutes=5)
CONNECT_SECONDS = 15

# The drivers that take `connect_timeout`. Without it they wait for a silent host for minutes.
_PATIENT_DRIVERS = ("psycopg", "psycopg2", "pymysql", "mysqldb")

Record = Mapping[str, Any]


class Query:
    """The user's query, as a table to select from."""

    def __init__(self, connection: sa.Connection, entry: SqlSource) -> None:
        self._connection = connection
        # A colon would start a parameter, and a last comment would swallow the closing bracket.
        sql = entry.sql.strip().rstrip(";").replace(":", r"\:") + "\n"
        self._table = sa.text(sql).columns().subquery("log")
        self._everything: sa.Select[Any] = sa.select(sa.text("*")).select_from(self._table)
        self._names = [*map(str, connection.execute(self._everything.where(sa.false())).keys())]
        for name, count in Counter(self._names).items():
            if count > 1:
                raise MonitorError(f"The query has two columns called {name!r}. Select only one.")

    def column(self, typed: str) -> str:
        for name in self._names:
            if name.casefold() == typed.casefold():
                return name
        raise MonitorError(f"The query has no column {typed!r}. {suggestion(typed, self._names)}")

    def rows(self, changed: str | None = None, since: object = None) -> Iterator[Record]:
        """In the order of `changed`. A row where that is empty is always among them."""
        select = self._everything
        if changed:
            column: sa.ColumnClause[Any] = sa.column(changed)
            select = select.order_by(column)
            if since is not None:
                select = select.where((column >= _as_given(since)) | column.is_(None))
        with self._connection.execute(select.execution_options(yield_per=10_000)) as result:
            for row in result:
                yield dict(zip(self._names, row, strict=True))

    def count_before(self, changed: str, since: object) -> int:
        count = sa.select(sa.func.count()).select_from(self._table)
        before = count.where(sa.column(changed) < _as_given(since))
        return int(self._connection.execute(before).scalar_one())


@contextmanager
def open_query(entry: SqlSource) -> Iterator[Query]:
    """Nothing is ever committed."""
    address = os.environ.get(entry.variable, "").strip()
    engine = engine_for(address, entry.variable)
    try:
        with engine.connect() as connection:
            if engine.dialect.name == "postgresql":
                milliseconds = (entry.timeout or TIMEOUT) // timedelta(milliseconds=1)
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
                connection.exec_driver_sql(f"SET LOCAL statement_timeout = {milliseconds}")
            yield Query(connection, entry)
    except sa.exc.SQLAlchemyError as error:
        said = _without_secrets(str(getattr(error, "orig", None) or error), address)
        first_line = said.strip().partition("\n")[0]
        raise MonitorError(f"The database said: {first_line}") from None


def engine_for(address: str, variable: str) -> sa.Engine:
    """Connects to nothing yet."""
    example = "such as postgresql+psycopg://user:password@host/database"
    if not address:
        raise MonitorError(f"Set {variable} to the database's SQLAlchemy URL, {example}.")
    try:
        # An app's own URL may name no driver, or one that works only under asyncio.
        url = sa.make_url(
            re.sub(r"^postgres(ql)?(\+asyncpg)?://", "postgresql+psycopg://", address)
        )
        if url.host and "@" in f"{url.host}{url.database}":
            raise MonitorError(f"Write the @ in {variable}'s password as %40.")
        if url.get_driver_name() in _PATIENT_DRIVERS and "connect_timeout" not in url.query:
            url = url.update_query_dict({"connect_timeout": str(CONNECT_SECONDS)})
        if url.get_driver_name() == "psycopg" and "client_encoding" not in url.query:
            # From a database that declares no encoding, text would come as bytes.
            url = url.update_query_dict({"client_encoding": "utf8"})
        if url.get_backend_name() == "sqlite" and "uri" not in url.query:
            _require_file(url.database or "")
        return sa.create_engine(url, poolclass=sa.NullPool)
    except ImportError as error:
        raise MonitorError(
            f"{variable} needs the database driver {error.name or 'that it names'}. Install it "
            "beside the monitor; for PostgreSQL, `pip install 'psycopg[binary]'`."
        ) from None
    except (sa.exc.ArgumentError, ValueError):
        raise MonitorError(f"{variable} is not a SQLAlchemy URL, {example}.") from None


def _require_file(path: str) -> None:
    """SQLite would create it."""
    if not Path(path).is_file():
        raise MonitorError(f"There is no SQLite database at {Path(path).absolute()}.")


def _as_given(value: object) -> sa.BindParameter[Any]:
    """A value that the driver gave us goes back to it unconverted."""
    return sa.bindparam("since", value, type_=sa.types.NullType())


def _without_secrets(message: str, address: str) -> str:
    """Drivers quote what they were sent, and a mistyped URL puts its password in odd places."""
    login, _, place = address.partition("://")[2].rpartition("@")
    password = login.partition(":")[2]
    secrets = {
        password,
        *re.findall(r"(?i)(?:password|pwd|token|secret)\w*=([^&;]+)", unquote(place)),
    }
    for secret in sorted({*secrets, *map(unquote, secrets)} - {""}, key=len, reverse=True):
        message = message.replace(secret, "***")
    return message
