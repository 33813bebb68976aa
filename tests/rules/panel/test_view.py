import pytest

from monitor.config import load_settings
from monitor.rules import assess
from monitor.rules.panel.view import View
from monitor.simulate import UNLIKELY, Shift
from tests.rules.one_rule import SCALES, campaign


@pytest.mark.parametrize("order", ["own", "queue"])
@pytest.mark.parametrize("scale", ["binary", "five"])
def test_the_shortcut_before_pooling_hides_no_finding(scale, order, monkeypatch):
    # Without a tolerance, and with one look in a batch, the bound is at its tightest.
    monkeypatch.setattr("monitor.rules.panel.fold._BATCH_CELLS", 1)
    rules = {name: {"tolerance": 0} for name in ("rater-gap", "rater-drift")}
    settings = load_settings(rules=rules)
    fault = Shift(by=0.4, task_types=UNLIKELY, start=300)
    ratings = campaign(fault, items=700, scale=SCALES[scale], order=order)
    findings = assess(ratings, settings).findings
    assert {each.kind for each in findings} >= {"gap", "drift"}
    monkeypatch.setattr(View, "may_exceed", lambda *_: True)
    assert assess(ratings, settings).findings == findings
