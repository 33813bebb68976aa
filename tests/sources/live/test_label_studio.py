import json
import socket
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from monitor.sources.live import label_studio_api
from tests.sources.live.mock_server import LEGACY_TOKEN, PERSONAL_TOKEN, Mock, serving
from tests.sources.platforms.samples import choices, stamp

TOKEN = "MONITOR_LABEL_STUDIO_TOKEN"
ANN, BO = "ann@example.org", "bo@example.org"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(TOKEN, LEGACY_TOKEN)
    with serving(Mock()) as mock:
        for number in range(1, 8):
            mock.rate(number, 1, "yes")
        yield mock


@pytest.fixture
def follow(campaign, server):
    def start(projects=(1,), timeout=None, **settings):
        source = {"label_studio": server.address, "projects": projects, "timeout": timeout}
        return campaign(source, **settings).run()

    return start


def test_a_later_run_fetches_only_what_changed_and_an_idle_one_brings_nothing(server, follow):
    stored = follow()
    assert stored.answers == [(ANN, str(number), "yes") for number in range(1, 8)]
    server.served.clear()
    server.rate(2, 2, "no")
    assert (BO, "2", "no") in stored.run().answers
    assert server.served == [2, 7]  # 7 was the newest, where the pulls overlap
    stored.run()
    assert stored.run().intake.deliveries == ()
    assert (stored.ledger.ratings, stored.ledger.superseded) == (8, 0)


def test_a_save_that_shows_up_after_a_later_one_is_not_missed(server, follow):
    def seconds_ago(seconds):
        return f"{datetime.now(UTC) - timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S.%fZ}"

    server.tasks[7]["updated_at"] = seconds_ago(1)
    stored = follow()
    server.rate(2, 2, "no")
    server.tasks[2]["updated_at"] = seconds_ago(60)
    assert (BO, "2", "no") in stored.run().answers


def test_a_task_deleted_while_another_is_added_is_noticed(server, follow):
    stored = follow()
    del server.tasks[3]
    server.rate(8, 1, "no")
    assert [item for _, item, _ in stored.run().answers] == list("1245678")


def test_a_deleted_user_and_a_leads_edit_leave_the_answers_as_first_seen(server, follow):
    stored = follow()
    before = stored.answers
    server.tasks[1]["annotations"][0].update(completed_by=None)
    server.tasks[2]["annotations"][0].update(
        updated_by=9, updated_at=stamp(999), result=[choices("q", "no")]
    )
    del server.users[1]
    for number in (1, 2, 3):
        server.touch(number)
    assert stored.run(thorough=True).answers == before
    assert stored.ledger.rejected == 0


def test_a_label_first_ticked_later_is_absent_from_every_earlier_answer(server, follow):
    stored = follow()
    server.rate(8, 1, "yes", "loud")
    stored.run()
    server.rate(9, 2, "late")
    assert stored.run().labels == {
        ("q: yes", "present"): 8,
        ("q: yes", "absent"): 1,
        ("q: loud", "present"): 1,
        ("q: loud", "absent"): 8,
        ("q: late", "present"): 1,
        ("q: late", "absent"): 8,
    }


def test_a_project_per_rater_shares_items_and_labels(server, follow):
    server.rate(21, 2, "yes", "loud", project=2, text="text 1")
    stored = follow([1, 2])
    assert (stored.ledger.raters, stored.ledger.items) == (2, 7)
    assert stored.labels["q: loud", "absent"] == 7


def test_adding_a_second_project_renames_items_without_doubling_them(server, follow):
    follow([1])
    server.rate(21, 2, "no", project=2, text="text 1")
    ledger = follow([1, 2]).ledger
    assert (ledger.ratings, ledger.items) == (8, 7)


def test_a_dotted_name_reaches_the_data_and_a_wrong_one_is_named(server, follow):
    assert "no field 'data.txt'. Did you mean 'data.text'?" in follow(item="data.txt").failures
    assert follow(item="data.text").answers[0] == (ANN, "text 1", "yes")


def test_an_access_token_that_expires_in_mid_pull_is_renewed(server, follow, monkeypatch):
    def expire(path, query):
        if server.served:
            server.access = "second"

    monkeypatch.setenv(TOKEN, PERSONAL_TOKEN)
    server.fault = expire
    assert follow().ledger.ratings == 7
    assert {each for _, each in server.requests} == {None, "Bearer first", "Bearer second"}


def test_a_rate_limit_is_waited_out(server, follow, monkeypatch):
    monkeypatch.setattr(label_studio_api, "PAUSES", (0, 0))
    server.fault = lambda path, query: len(server.requests) % 2 and (429, {})
    assert follow().ledger.ratings == 7


def test_raters_go_by_number_where_the_token_may_not_list_users(server, follow):
    server.fault = lambda path, query: path == "/api/users/" and (403, {})
    assert follow().raters == {"1"}


@pytest.mark.parametrize(
    ("sweeping", "reply", "reason"),
    [
        (True, (500, {}), "500"),
        (True, (200, {"tasks": [], "total": 4}), "not what Label Studio"),
        (False, (500, {}), "500"),
        (False, (404, {"detail": "Invalid page."}), "404"),
        (False, (403, {}), "may not read"),
        (
            False,
            (401, {"detail": "legacy token authentication has been disabled"}),
            "personal access",
        ),
        (False, (200, b"<html>Sign in</html>"), "not what Label Studio"),
        (False, (200, {}), "not what Label Studio"),
        (False, (200, {"tasks": None}), "not what Label Studio"),
        (False, (200, {"tasks": [], "total": 4}), "not what Label Studio"),
        (False, (200, {"tasks": [{"id": 1, "updated_at": stamp(0)}]}), "not what Label Studio"),
        (False, (200, b'{"tasks": [', {"Content-Length": 99}), "broke off"),
    ],
)
def test_a_pull_that_fails_half_way_changes_nothing(server, follow, sweeping, reply, reason):
    def second_page(path, query):
        if path == "/api/tasks/" and ("include" in query) == sweeping:
            return json.loads(query["query"])["filters"]["items"][-1]["value"] > 0 and reply
        return None

    stored = follow()
    before = stored.answers
    server.rate(1, 2, "no")
    server.fault = second_page
    assert reason in stored.run(thorough=True).failures
    assert stored.answers == before
    server.fault = lambda path, query: None
    assert stored.run().ledger.ratings == 8


def test_a_listing_that_lacks_tasks_which_the_project_counts_deletes_nothing(server, follow):
    stored = follow()
    server.fault = lambda path, query: "include" in query and (200, {"total": 0, "tasks": []})
    assert "listed only 0 of its 7 tasks" in stored.run(thorough=True).failures
    assert stored.ledger.ratings == 7


def test_a_task_that_comes_without_its_annotations_keeps_them(server, follow):
    stored = follow()
    annotations = server.tasks[2].pop("annotations")
    server.touch(2)
    assert (stored.run().ledger.ratings, stored.ledger.rejected) == (7, 1)
    server.tasks[2]["annotations"] = annotations
    server.touch(2)
    assert (stored.run().ledger.ratings, stored.ledger.rejected) == (7, 0)


def test_one_failing_project_does_not_stop_the_others(server, follow):
    stored = follow([3, 1])
    assert "no such project" in stored.failures
    assert stored.ledger.ratings == 7


def test_a_silent_server_times_out(server, follow):
    release = threading.Event()
    server.fault = lambda path, query: release.wait() and None
    assert "no answer in 0.2 s" in follow(timeout="0.2s").failures
    release.set()


def test_a_server_that_is_down_is_a_failure(campaign, monkeypatch):
    monkeypatch.setenv(TOKEN, LEGACY_TOKEN)
    with closing(socket.socket()) as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        stored = campaign({"label_studio": address, "projects": 1}).run()
    assert "cannot be reached" in stored.failures


@pytest.mark.parametrize("token", [LEGACY_TOKEN, PERSONAL_TOKEN])
def test_the_token_does_not_follow_a_redirect(server, follow, monkeypatch, token):
    monkeypatch.setenv(TOKEN, token)
    with serving(Mock()) as elsewhere:
        server.fault = lambda path, query: (307, {}, {"Location": elsewhere.address + path})
        assert "redirects" in follow().failures
    assert elsewhere.requests == []


@pytest.mark.parametrize("token", ["", "wrong-secret", "a.wrong.secret", "two\nsecret", "sécret"])
def test_a_bad_token_is_named_by_its_variable_and_never_shown(follow, monkeypatch, token):
    monkeypatch.setenv(TOKEN, token)
    reason = follow().failures
    assert TOKEN in reason
    assert "cret" not in reason


def test_no_token_reaches_a_delivery(follow, monkeypatch):
    monkeypatch.setenv(TOKEN, PERSONAL_TOKEN)
    [delivery] = follow().intake.deliveries
    assert "secret" not in repr(delivery)
    assert "first" not in repr(delivery.position)


def test_the_commands_follow_a_project_and_store_no_token(server, cli, tmp_path):
    source = {"label_studio": server.address, "projects": [1]}
    (tmp_path / "rules.yaml").write_text(json.dumps({"sources": [source]}))
    assert cli("check", "--json").json["ratings"] == 7
    assert cli("run", "--once").code == 0

    server.fault = lambda path, query: (503, {})
    failed = cli("run", "--once")
    assert f"{server.address}/projects/1: The server answered 503" in failed.err
    assert cli("status", "--json").json["ratings"] == 7
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(LEGACY_TOKEN.encode() in path.read_bytes() for path in written)
