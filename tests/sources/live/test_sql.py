"""Against SQLite, and against a real PostgreSQL where .ci/servers has installed one."""

from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from monitor import pipeline
from monitor.errors import MonitorError
from monitor.sources import live
from monitor.sources.live import sql_scan
from monitor.sources.live.sql_database import engine_for

URL = "MONITOR_SQL_URL"
FOLLOWED = {"sql": "SELECT * FROM ratings", "id": "id", "changed": "updated_at"}

RATINGS = sa.Table(
    "ratings",
    sa.MetaData(),
    sa.Column("id", sa.Integer),
    sa.Column("rater", sa.Text),
    sa.Column("item", sa.Text),
    sa.Column("label", sa.Text),
    sa.Column("created_at", sa.DateTime(timezone=True)),
    sa.Column("updated_at", sa.DateTime(timezone=True)),
)


def at(minute):
    return datetime(2026, 3, 2, tzinfo=UTC) + timedelta(minutes=minute)


def insert(number, label="yes", **values):
    row = {"rater": "ann", "item": f"clip{number}", "created_at": at(number)}
    return RATINGS.insert().values(
        {"id": number, "label": label, "updated_at": at(number)} | row | values
    )


def update(number, **values):
    return RATINGS.update().where(RATINGS.c.id == number).values(values)


class App:
    """The labelling app that writes the table."""

    def __init__(self, url):
        self.engine = engine_for(url, URL)
        RATINGS.drop(self.engine, checkfirst=True)
        RATINGS.create(self.engine)
        self.commit(*map(insert, range(10, 20)))

    def commit(self, *statements):
        with self.engine.begin() as connection:
            for statement in statements:
                connection.execute(statement)


@pytest.fixture(params=["sqlite", "postgres"])
def app(request, tmp_path, monkeypatch):
    on_sqlite = request.param == "sqlite"
    url = f"sqlite:///{tmp_path}/app.db" if on_sqlite else request.getfixturevalue("postgres")
    (tmp_path / "app.db").touch()
    monkeypatch.setenv(URL, url)
    monkeypatch.setattr(sql_scan, "OVERLAP_ROWS", 3)
    return App(url)


on_postgres = pytest.mark.parametrize("app", ["postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("app", ["sqlite"], indirect=True)


def staged_records(stored):
    """What a run would bring."""
    pipeline.collect(stored.database, stored.settings, thorough=False)
    return sorted(
        each for (each,) in stored.database.execute("SELECT record FROM staged").fetchall()
    )


def test_a_later_run_reads_only_the_changed_rows_and_the_overlap(app, campaign):
    stored = campaign(FOLLOWED).run()
    app.commit(insert(20), update(11, label="no", updated_at=at(21)))
    assert staged_records(stored) == ["11", "17", "18", "19", "20"]
    assert ("ann", "clip11", "no") in stored.run().answers
    assert (stored.ledger.ratings, stored.ledger.superseded) == (11, 0)
    stored.run()
    assert stored.run().intake.deliveries == ()


@on_postgres
def test_rows_of_a_transaction_that_commits_after_later_ones_arrive(app, campaign):
    stored = campaign(FOLLOWED).run()
    with app.engine.begin() as slow:
        slow.execute(insert(20))
        slow.execute(update(10, label="no", updated_at=at(20)))
        app.commit(insert(21))
        assert stored.run().ledger.ratings == 11
    assert stored.run().ledger.ratings == 12
    assert ("ann", "clip10", "no") in stored.answers


def test_a_row_that_arrives_or_goes_long_before_the_overlap_is_noticed(app, campaign):
    stored = campaign(FOLLOWED).run()
    app.commit(insert(1))
    assert ("ann", "clip1", "yes") in stored.run().answers
    app.commit(RATINGS.delete().where(RATINGS.c.id == 12), insert(20))
    assert ("ann", "clip12", "yes") not in stored.run().answers
    assert stored.ledger.ratings == 11


def test_an_edit_that_leaves_no_trace_is_found_by_a_thorough_run(app, campaign):
    stored = campaign(FOLLOWED).run()
    app.commit(update(10, label="no"))
    assert stored.run(thorough=True).answers[0] == ("ann", "clip10", "no")


def test_a_row_whose_change_time_is_empty_is_read(app, campaign):
    stored = campaign(FOLLOWED).run()
    app.commit(insert(20, updated_at=None))
    assert stored.run().ledger.ratings == 11


def test_a_version_number_serves_as_the_change_column(app, campaign):
    stored = campaign(FOLLOWED | {"changed": "ID"}).run()
    app.commit(insert(20))
    assert staged_records(stored) == ["17", "18", "19", "20"]


@on_sqlite
def test_a_change_column_of_the_wrong_type_is_refused_from_its_first_row(app, campaign):
    sql = "SELECT *, x'00' AS stamp FROM ratings WHERE id = 10"
    assert (
        "a time or a number" in campaign(FOLLOWED | {"sql": sql, "changed": "stamp"}).run().failures
    )


@on_sqlite
@pytest.mark.parametrize("keys", [{}, {"id": "id"}])
def test_a_bare_query_follows_edits_and_deletions(app, campaign, keys):
    stored = campaign({"sql": FOLLOWED["sql"], **keys}).run()
    assert stored.run().intake.deliveries == ()
    app.commit(update(10, label="no"), RATINGS.delete().where(RATINGS.c.id > 11))
    assert stored.run().answers == [("ann", "clip10", "no"), ("ann", "clip11", "yes")]


@on_sqlite
def test_an_edited_query_replaces_the_old_ones_rows(app, campaign):
    campaign(FOLLOWED).run()
    narrowed = FOLLOWED | {"sql": "SELECT * FROM ratings WHERE id < 12"}
    assert campaign(narrowed).run().ledger.ratings == 2


@on_sqlite
def test_a_label_first_ticked_later_is_absent_from_every_earlier_row(app, campaign):
    app.commit(RATINGS.update().values(label='["loud", "sad"]'))
    stored = campaign(FOLLOWED).run()
    app.commit(insert(20, '["calm"]'))
    assert sorted(stored.run().labels.values()) == [1, 1, 1, 10, 10, 10]


@pytest.mark.parametrize("ending", [";", " -- the log", " WHERE item NOT LIKE '% :x%'"])
def test_a_query_is_taken_as_it_is_typed(app, campaign, ending):
    assert campaign(FOLLOWED | {"sql": FOLLOWED["sql"] + ending}).run().ledger.ratings == 10


@on_postgres
def test_postgres_casts_json_and_uuids_are_read(app, campaign):
    sql = """SELECT md5(id::text)::uuid AS id, rater, id::numeric AS changed, label,
             json_build_object('clip', item) AS data FROM ratings"""
    stored = campaign({"sql": sql, "id": "id", "changed": "changed"}, item="data.clip").run()
    app.commit(insert(20))
    assert stored.run().answers[-1] == ("ann", "clip20", "yes")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (RATINGS.delete(), "returned no rows"),
        (sa.text("DROP TABLE ratings"), "ratings"),
        (sa.text("ALTER TABLE ratings DROP COLUMN updated_at"), "no column 'updated_at'"),
        (insert(19), "'id' repeats"),
        (insert(20, id=None), "'id' is empty"),
    ],
)
def test_a_failing_query_never_looks_like_deleted_rows(app, campaign, damage, reason):
    stored = campaign(FOLLOWED).run()
    app.commit(damage)
    assert reason in stored.run().failures
    assert stored.ledger.ratings == 10


@on_postgres
def test_a_join_with_two_columns_of_one_name_is_refused(app, campaign):
    joined = {"sql": "SELECT * FROM ratings, (SELECT 'x' AS label) AS clips"}
    assert "two columns called 'label'" in campaign(joined).run().failures


@on_postgres
def test_a_slow_query_times_out(app, campaign):
    slow = {"sql": "SELECT ratings.* FROM ratings, pg_sleep(60)", "timeout": "0.5s"}
    assert "timeout" in campaign(slow).run().failures


@on_postgres
def test_a_query_cannot_write(app, campaign):
    app.commit(sa.text("CREATE SEQUENCE IF NOT EXISTS counter"))
    writing = {"sql": "SELECT *, nextval('counter') FROM ratings"}
    assert "read-only" in campaign(writing).run().failures


@on_postgres
def test_no_password_reaches_a_delivery_or_a_failure(app, postgres, campaign, monkeypatch):
    stored = campaign(FOLLOWED).run()
    assert "s3cret" not in repr(stored.intake)
    monkeypatch.setenv(URL, postgres.replace("s3cret", "monitor"))  # which the server will quote
    assert 'authentication failed for user "***"' in stored.run().failures


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("", f"Set {URL}"),
        ("s3cret", "not a SQLAlchemy URL"),
        ("nosuchdb://user:s3cret@host.invalid/db", "not a SQLAlchemy URL"),
        ("postgresql://user:s3cret/db", "not a SQLAlchemy URL"),
        ("postgresql://user:my@s3cret@host.invalid/db", "%40"),
        ("mysql+pymysql://user:s3cret@host.invalid/db", "driver pymysql"),
    ],
)
def test_a_bad_url_is_explained_and_never_shown(url, reason):
    with pytest.raises(MonitorError, match=reason) as refusal:
        engine_for(url, URL)
    assert "s3cret" not in str(refusal.value)


@on_postgres
def test_a_url_as_hosting_services_write_it_is_understood(app, postgres, campaign, monkeypatch):
    monkeypatch.setenv(URL, postgres.replace("postgresql+psycopg", "postgres"))
    assert campaign(FOLLOWED).run().ledger.ratings == 10


def test_a_missing_sqlite_file_is_not_created(campaign, monkeypatch, tmp_path):
    monkeypatch.setenv("OTHER_URL", f"sqlite:///{tmp_path}/typo.db")
    failures = campaign(FOLLOWED | {"url_variable": "OTHER_URL"}).run().failures
    assert "no SQLite database" in failures
    assert not (tmp_path / "typo.db").exists()


def test_a_missing_extra_is_named(campaign, monkeypatch):
    monkeypatch.setattr(live, "find_spec", lambda name: None)
    assert "annotation-monitor[sql]" in campaign(FOLLOWED).run().failures
