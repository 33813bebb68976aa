import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from monitor.simulate import FIVE_POINT, THREE_LEVEL, Scenario, classes, simulate
from tests.reports.builders import text_of

UNLIKELY = "groups: {unlikely: [contrastive_1, contrastive_2, ultimate, penultimate]}"


def tables(cli, monkeypatch, frame, *flags):
    """The lines of the figures, as a terminal 80 characters wide shows them."""
    for name, value in {"TTY_COMPATIBLE": "1", "COLUMNS": "80", "NO_COLOR": "1"}.items():
        monkeypatch.setenv(name, value)
    frame.to_csv("log.csv", index=False)
    out = re.sub(r"\x1b\[[0-9;]*m", "", cli("check", "log.csv", *flags).out)
    return out[out.index("\n\n") : out.index("\nRaters\n")].splitlines()


def test_the_voicenet_opening_shows_the_gap_and_how_little_agreement_rests_on(cli, shared_data):
    Path("rules.yaml").write_text(UNLIKELY)
    out = cli("check", shared_data / "voicenet-opening.csv", "-c", "rules.yaml").out
    assert "900 ratings by 3 raters on 871 items" in out
    assert re.search(r"unlikely \(group\) +43/156 .* 81/151 .* 53/150 ", out)
    assert "only 28 shared items" in out


def test_published_coefficients(cli, shared_data):
    def agreement(name, raters, item):
        found = cli("check", shared_data / name, "--wide", raters, "--item", item, "--json")
        return found.json["agreement"]

    fleiss = agreement("fleiss-1971.csv", "rater*", "subject")
    hatecheck = agreement("wide-hatecheck.csv", "label_[0-9]*", "case_id")
    example = agreement("krippendorff-2011.csv", "Rater*", "Units")
    names = ("alpha", "alpha_ordinal", "alpha_interval", "gwet_ac1")
    assert [round(each["fleiss_kappa"], 4) for each in (fleiss, hatecheck)] == [0.4302, 0.9285]
    assert [round(example[name], 4) for name in names] == [0.7434, 0.8154, 0.8491, 0.7754]


def test_weighted_kappa_never_takes_its_order_from_the_alphabet(cli):
    log = simulate(Scenario(raters=2, items=200, scale=THREE_LEVEL), seed=1).frame()
    a, b = log.pivot(index="item", columns="rater", values="label").T.to_numpy()
    in_order = cohen_kappa_score(a, b, weights="quadratic", labels=list(THREE_LEVEL.labels))
    assert abs(in_order - cohen_kappa_score(a, b, weights="quadratic")) > 0.1

    def pair(*flags):
        return cli("check", "log.csv", "--json", *flags).json["agreement"]["pairs"][0]

    log.to_csv("log.csv", index=False)
    assert pair()["weighted_kappa"] == pytest.approx(in_order)
    renamed = dict(zip(THREE_LEVEL.labels, ["nil", "faint", "loud"], strict=True))
    log.replace(renamed).to_csv("log.csv", index=False)
    assert "weighted_kappa" not in pair()
    assert pair("--scale", "nil,faint,loud")["weighted_kappa"] == pytest.approx(in_order)


def test_a_log_loaded_twice_gives_the_same_agreement(cli):
    log = simulate(Scenario(raters=3, items=60), seed=1).frame()
    log.to_csv("once.csv", index=False)
    pd.concat([log, log]).to_csv("twice.csv", index=False)
    once, twice = (cli("check", name, "--json").json for name in ("once.csv", "twice.csv"))
    assert twice["agreement"] == once["agreement"]


def test_one_label_throughout_is_explained_and_is_no_alert(cli):
    log = simulate(Scenario(raters=3, items=200, anchors=200), seed=1).frame()
    log.assign(label="present").to_csv("log.csv", index=False)
    assert "agreement beyond chance is undefined" in cli("check", "log.csv").out
    alerts = cli("check", "log.csv", "--json").json["alerts"]
    assert "agreement" not in [alert["kind"] for alert in alerts]


@pytest.mark.parametrize("scale", [THREE_LEVEL, classes(40)], ids=["rates", "shares"])
def test_a_crowd_with_long_names_stays_short_and_no_row_wraps(cli, monkeypatch, scale):
    crowd = Scenario(raters=467, raters_per_item=4, scale=scale, rater_prefix="not-logged-in-" * 3)
    lines = tables(cli, monkeypatch, simulate(crowd, seed=1).frame())
    assert len(lines) < 80
    assert any("12 of 467 raters" in line for line in lines)
    assert not [line for line in lines if line.startswith("   ")]


def test_a_pair_that_is_surely_low_comes_before_healthy_pairs_with_more_items(cli, monkeypatch):
    healthy = [(f"ok{rater}", item, item % 2) for rater in range(6) for item in range(12)]
    opposed = [(f"odd{side}", item, (item + side) % 2) for side in (0, 1) for item in range(20, 29)]
    barely_met = [("new0", 30, 0), ("new1", 30, 1)]
    log = pd.DataFrame(healthy + opposed + barely_met, columns=["rater", "item", "label"])
    first, *_, footer = tables(cli, monkeypatch, log)[-11:]
    assert first.split()[:3] == ["odd0", "odd1", "9"]
    assert footer.startswith("10 of 17 pairs, by kappa's upper bound, lowest first.")


def test_labels_that_differ_only_in_the_middle_get_distinct_headings(cli, monkeypatch):
    labels = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    log = pd.DataFrame({"rater": "Ana Maria", "item": range(5), "label": labels})
    lines = tables(cli, monkeypatch, log)
    upper, lower = lines[lines.index("Share of each label") + 1 :][:2]
    assert upper.split() == ["Strongly", "Strongly"]
    assert lower.split()[2:] == ["disagree", "Disagree", "Neutral", "Agree", "agree"]


def test_many_questions_get_a_line_each(cli, monkeypatch):
    log = simulate(Scenario(raters=3, items=400), seed=1).frame()
    log["asked"] = "q" + log["item"].str[-2:].astype(int).mod(20).astype(str)
    lines = tables(cli, monkeypatch, log, "--question-column", "asked")
    assert len(lines) < 25
    assert any("15 of 20 questions" in line for line in lines)


def test_the_terminal_and_the_report_give_a_question_the_same_alpha_and_say_which(cli):
    log = simulate(Scenario(raters=3, items=200, scale=FIVE_POINT), seed=1).frame()
    log = log.rename(columns={"label": "fluency"})
    log["safe"] = np.where(log.fluency.astype(int) > 2, "yes", "no")
    log.to_csv("log.csv", index=False)
    check = ["check", "log.csv", "--label", "fluency,safe"]
    found = {each["question"]: each for each in cli(*check, "--json").json["agreement"]}["fluency"]
    assert found["alpha_ordinal"] > found["alpha"] + 0.1
    ordinal = f"{found['alpha_ordinal']:.2f}"

    out = cli(*check, "--html", "report.html").out
    assert re.search(rf"\nfluency .* {ordinal} \(", out)
    assert "on the ordered labels for fluency.\nAlpha is on present or not for safe." in out
    in_report = text_of(Path("report.html").read_text(), "questions")
    assert re.search(rf"fluency 600 \d+ {ordinal} \(.*?\) the ordered labels", in_report)


def test_names_are_neither_markup_nor_control_codes(cli):
    raters = np.repeat(["[red]ann[/]", "[/x]", "b\x1b[2J\x07ob", ":smile:"], 2)
    log = {"rater": raters, "item": [1, 2] * 4, "task_type": ["[b]", "\x9b1m"] * 4}
    pd.DataFrame(log | {"label": ["present", "absent"] * 4}).to_csv("log.csv", index=False)
    for command in ("check", "calibrate", "anchors"):
        out = cli(command, "log.csv").out
        assert not set(out) & set("\x1b\x07\x9b")
        assert ("[b]" if command == "anchors" else "[red]ann[/]") in out
    assert ":smile:" in cli("check", "log.csv").out
