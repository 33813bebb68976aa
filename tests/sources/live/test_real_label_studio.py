"""Against a real server, which .ci/servers installs."""

from datetime import timedelta

import httpx
import pytest

from tests.sources.live.real_servers import LEAD, LEGACY_TOKEN
from tests.sources.platforms.samples import choices, write

CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="q" toName="text"><Choice value="yes"/><Choice value="no"/></Choices></View>"""
ANN = "ann@example.org"


@pytest.fixture(scope="module")
def api(label_studio):
    headers = {"Authorization": f"Token {LEGACY_TOKEN}"}
    with httpx.Client(base_url=f"{label_studio}/api/", headers=headers, timeout=120) as client:

        def call(method, path, **body):
            response = client.request(method, path, json=body or None).raise_for_status()
            return response.content and response.json()

        yield call


@pytest.fixture(scope="module")
def tokens(api):
    return {"legacy": LEGACY_TOKEN, "personal": api("POST", "token/")["token"]}


@pytest.fixture(scope="module")
def ann(api):
    return api("POST", "users/", email=ANN, username="ann")["id"]


class Project:
    def __init__(self, api, tasks):
        self.api = api
        self.id = api("POST", "projects/", title="test", label_config=CONFIG)["id"]
        self.tasks = {
            name: api("POST", "tasks/", project=self.id, data={"text": name})["id"]
            for name in tasks
        }

    def rate(self, name, *label, **fields):
        path = f"tasks/{self.tasks[name]}/annotations/"
        return self.api("POST", path, result=self.result(*label), **fields)["id"]

    def edit(self, annotation, label):
        self.api("PATCH", f"annotations/{annotation}/", result=self.result(label))

    def result(self, *label):
        return [choices("q", each) | {"to_name": "text"} for each in label]


@pytest.mark.parametrize("kind", ["legacy", "personal"])
def test_creating_editing_skipping_and_deleting_all_reach_the_store(
    label_studio, api, tokens, ann, campaign, monkeypatch, kind
):
    monkeypatch.setenv("MONITOR_LABEL_STUDIO_TOKEN", tokens[kind])
    monkeypatch.setattr("monitor.sources.live.label_studio_api.PAGE_SIZE", 2)
    # Without the margin, only the server's own filter can bring each change.
    monkeypatch.setattr("monitor.sources.live.label_studio_pull.MARGIN", timedelta(seconds=-60))
    project = Project(api, "abcd")
    stored = campaign({"label_studio": label_studio, "projects": project.id}, item="data.text")
    assert (stored.run().failures, stored.answers) == ("", [])

    own, anns = project.rate("a", "yes"), project.rate("a", "no", completed_by=ann)
    doomed = project.rate("b", "yes")
    project.rate("c", "no")
    assert stored.run().answers == [
        (ANN, "a", "no"),
        (LEAD, "a", "yes"),
        (LEAD, "b", "yes"),
        (LEAD, "c", "no"),
    ]

    project.edit(own, "no")
    project.edit(anns, "yes")  # by the lead, so Ann's answer stands
    project.rate("d", was_cancelled=True)
    assert stored.run().answers[:2] == [(ANN, "a", "no"), (LEAD, "a", "no")]
    assert (stored.ledger.ratings, stored.ledger.skipped, stored.ledger.superseded) == (4, 1, 0)

    api("DELETE", f"annotations/{doomed}/")
    assert (LEAD, "b", "yes") not in stored.run().answers
    api("DELETE", f"tasks/{project.tasks['c']}/")
    assert stored.run().answers == [(ANN, "a", "no"), (LEAD, "a", "no")]
    assert (stored.run(thorough=True).failures, stored.ledger.ratings) == ("", 2)

    monkeypatch.setenv("MONITOR_LABEL_STUDIO_TOKEN", tokens[kind][:-4] + "0000")
    assert "refused the token" in stored.run().failures
    assert stored.ledger.ratings == 2


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN"])
def test_the_servers_own_exports_are_read(api, ann, campaign, tmp_path, kind):
    project = Project(api, "ab")
    project.rate("a", "yes")
    project.rate("a", "no", completed_by=ann)
    query = f"exportType={kind}&download_all_tasks=true"
    path = write(tmp_path / "export.json", api("GET", f"projects/{project.id}/export?{query}"))
    stored = campaign(path, item="data.text").run()
    assert stored.answers == [("1", "a", "yes"), (str(ann), "a", "no")]
    assert stored.ledger.rejected == 0
