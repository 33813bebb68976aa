"""Against a real server, which .ci/servers installs."""

from datetime import timedelta

import httpx
import pytest

from tests.sources.live.real_servers import LEAD, LEGACY_TOKEN
from tests.sources.platforms.samples import choices

CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="q" toName="text"><Choice value="yes"/><Choice value="no"/></Choices>
<Choices name="tags" toName="text" choice="multiple">
<Choice value="x"/><Choice value="y"/></Choices>
<Rating name="stars" toName="text"/><TextArea name="why" toName="text"/>
<Labels name="names" toName="text"><Label value="person"/></Labels></View>"""
ANN = "ann@example.org"


@pytest.fixture(scope="module")
def api(label_studio):
    headers = {"Authorization": f"Token {LEGACY_TOKEN}"}
    address = f"{label_studio}/api/"
    with httpx.Client(base_url=address, headers=headers, timeout=120, trust_env=False) as client:

        def call(method, path, **body):
            response = client.request(method, path, json=body or None).raise_for_status()
            return response.content if "/export" in path else response.content and response.json()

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


def entry(control, kind, **value):
    return {"from_name": control, "to_name": "text", "type": kind, "value": value}


def exported(api, project, kind, folder):
    path = folder / f"export.{'csv' if kind == 'CSV' else 'json'}"
    query = f"exportType={kind}&download_all_tasks=true"
    path.write_bytes(api("GET", f"projects/{project.id}/export?{query}"))
    return path


@pytest.fixture(scope="module")
def varied(api, ann):
    """Every kind of control, a skip, a draft and a task that nobody has reached."""
    project = Project(api, "abcde")
    lead = {}
    for name, rater, label, tags, stars in [
        ("a", lead, "yes", ["x", "y"], 4),
        ("a", {"completed_by": ann}, "no", ["x"], 5),
        ("b", lead, "no", [], 4),
        ("b", {"completed_by": ann}, "no", ["y"], 4),
    ]:
        result = [
            *project.result(label),
            *([entry("tags", "choices", choices=tags)] if tags else []),
            entry("stars", "rating", rating=stars),
            entry("why", "textarea", text=[f"{name} is {label} and has {tags}"]),
            entry("names", "labels", start=0, end=1, text=name, labels=["person"]),
        ]
        api("POST", f"tasks/{project.tasks[name]}/annotations/", result=result, **rater)
    project.rate("c", was_cancelled=True)
    api("POST", f"tasks/{project.tasks['d']}/drafts", result=project.result("yes"))
    return project


@pytest.mark.parametrize("kind", ["API", "JSON", "JSON_MIN", "CSV"])
def test_the_api_and_every_export_tell_the_same(
    label_studio, api, varied, campaign, tmp_path, monkeypatch, kind
):
    monkeypatch.setenv("MONITOR_LABEL_STUDIO_TOKEN", LEGACY_TOKEN)
    server = {"label_studio": label_studio, "projects": varied.id}
    stored = campaign(server if kind == "API" else exported(api, varied, kind, tmp_path)).run()
    assert (stored.failures, stored.ledger.rejected) == ("", 0)
    assert (stored.ledger.raters, stored.ledger.items) == (2, 2)
    assert stored.labels == {
        ("q", "yes"): 1,
        ("q", "no"): 3,
        ("tags: x", "present"): 2,
        ("tags: x", "absent"): 2,
        ("tags: y", "present"): 2,
        ("tags: y", "absent"): 2,
        ("stars", "4"): 3,
        ("stars", "5"): 1,
    }


@pytest.mark.parametrize("kind", ["JSON", "JSON_MIN", "CSV"])
def test_a_project_of_spans_is_refused(api, campaign, tmp_path, kind):
    project = Project(api, "ab")
    for name, task in project.tasks.items():
        span = entry("names", "labels", start=0, end=1, text=name, labels=["person"])
        api("POST", f"tasks/{task}/annotations/", result=[span])
    assert "spans or boxes" in campaign(exported(api, project, kind, tmp_path)).run().failures
