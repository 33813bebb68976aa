"""The pages in a real browser, at the width of a desk and of a small phone."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from monitor.alerts import Alert
from monitor.reports import alert_page, rater_sheets, report_page, status_page
from monitor.simulate import FIVE_POINT, Scenario, Timing, simulate
from monitor.store.notes import Note
from tests.reports.builders import MONDAY, NOW, WEEK, answers, finding, overview_of, ruled

HOSTILE = [
    "<script>document.title='run'</script>",
    '"><img src=x onerror="document.title=\'run\'">',
    "</style></title></svg><iframe>{{ 7 * 7 }}",
    "W" * 120,
]
QUIET = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page and all its folds, check what must hold of any page, and return the tab."""
    tab = browser.new_page(offline=True)
    errors, requests = [], []
    tab.on("console", lambda message: errors.append(message.text))
    tab.on("pageerror", errors.append)
    tab.on("request", lambda request: requests.append(request.url))

    def visit(page):
        path = tmp_path / "page.html"
        path.write_text(page, encoding="utf-8")
        tab.goto(path.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width in (1200, 320):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert not errors
        # The browser draws its own audio controls from data: addresses.
        assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}
        assert tab.locator("script, img, iframe, [onerror]").count() == 0
        links = tab.eval_on_selector_all("a[href^='#']", "all => all.map(each => each.hash)")
        assert [link for link in set(links) if tab.locator(link).count() != 1] == []
        return tab

    yield visit
    tab.close()


def every_page(campaign, notes=()):
    alerts = [Alert(f"id{at}", each, MONDAY) for at, each in enumerate(campaign.findings)]
    return [
        report_page(campaign, week=WEEK, alerts=alerts, notes=notes, now=NOW),
        status_page(overview_of(campaign), alerts, now=NOW),
        alert_page(campaign.settings, alerts, now=NOW),
        next(rater_sheets(campaign, week=WEEK, now=NOW))[1],
    ]


@pytest.mark.parametrize(
    "scenario",
    [
        Scenario(raters=1, items=50),
        Scenario(raters=6, items=300, scale=FIVE_POINT, anchors=40, timing=Timing(), per_day=30),
        Scenario(raters=60, items=600, raters_per_item=4, timing=Timing(), per_day=4),
    ],
    ids=["alone", "panel", "crowd"],
)
def test_pages_are_whole_and_lead_with_the_verdict(read, visit, scenario):
    campaign = read(simulate(scenario, seed=1).frame(), media_url="clips/{item}.mp3")
    for page in every_page(ruled(campaign, finding("rater_0"))):
        assert visit(page).locator(".verdict > h2").bounding_box()["y"] < 200


def test_a_report_on_several_questions_prints_them_all(read, visit):
    logs = [answers(name, "0110", asks=asks) for name in ("ann", "bob") for asks in ("age", "mood")]
    tab = visit(report_page(read(*logs, question_column="asks"), now=NOW))
    tab.reload()
    assert not tab.evaluate("document.querySelector('#q2-raters').checkVisibility()")
    tab.emulate_media(media="print")
    assert tab.evaluate("document.querySelector('#q2-raters').checkVisibility()")


def test_text_from_a_log_stays_text(read, visit, tmp_path):
    addresses = ["javascript:document.title='run'", f"a{HOSTILE[1]}.mp3", "//clips/a.mp3", "b.mp3"]
    logs = [
        answers(name, HOSTILE[at:] + HOSTILE[:at], item=HOSTILE, task_type=HOSTILE, url=addresses)
        for at, name in enumerate(HOSTILE)
    ]
    set_up = tmp_path / "raters.csv"
    logs[0][["rater", "item"]][:1].set_axis(["rater", HOSTILE[0]], axis=1).to_csv(
        set_up, index=False
    )
    campaign = read(*logs, name=HOSTILE[2], media_url="{url}", raters_file=set_up)
    findings = [
        finding(name, examples=tuple(HOSTILE), next_step=f"`monitor {name}`") for name in HOSTILE
    ]
    notes = [Note("coaching", MONDAY, HOSTILE[1], (HOSTILE[0],))]
    report, *others = every_page(ruled(campaign, *findings), notes)
    for page in others:
        assert HOSTILE[2] in visit(page).title()
    tab = visit(report)
    assert all(name in tab.inner_text("#raters") for name in HOSTILE)
    links = tab.eval_on_selector_all("#disputed a", "all => all.map(each => each.href)")
    assert len(links) == 2
    assert all(link.startswith(tmp_path.as_uri()) for link in links)
