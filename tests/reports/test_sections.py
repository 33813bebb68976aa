from datetime import timedelta

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import confint_proportions_2indep

from monitor.reports.measures import Measure
from monitor.reports.sections.change import stratified_difference
from monitor.simulate import FIVE_POINT, Guessing, Scenario, Shift, classes, simulate
from monitor.store.notes import Note
from tests.reports.builders import MONDAY, WEEK, answers, finding, question_of, ruled

LAST_WEEK = WEEK.previous.start
SECOND_LABEL = Measure("present", np.array([False, True]))


def by_name(rows):
    return {row.rater.name: row for row in rows}


def test_peers_are_taken_on_the_raters_own_mix_of_task_types(read):
    campaign = read(
        answers("ann", "1" * 9, task_type="easy"),
        answers("ann", "0", first_item=50, task_type="hard"),
        answers("bob", "1", task_type="easy"),
        answers("bob", "0" * 9, first_item=50, task_type="hard"),
    )
    raters = question_of(campaign).team.raters
    assert [(each.rate.value, each.colleagues) for each in raters] == [(0.9, 0.9), (0.1, 0.1)]


def test_a_group_of_one_task_type_is_shown_once(read):
    log = answers("ann", "010101", task_type=["a", "b", "c"] * 2)
    team = question_of(read(log, groups={"first": ["a"], "rest": ["b", "c"]})).team
    assert [each.title for each in team.comparisons] == ["first (a)", "rest (group)", "b", "c"]


def test_of_many_labels_one_that_a_rater_overuses_is_charted(read):
    usual = [f"kind {number}" for number in range(10)] * 20
    campaign = read(answers("ann", usual), answers("bob", [*usual[:-8], *["odd"] * 8]))
    assert "“odd”" in [chart.title for chart in question_of(campaign).trends.overview()]


def test_a_newcomer_changes_nobodys_colour(read):
    first = [answers("mia", "01"), answers("zed", "01")]
    newcomer = answers("abe", "01", start=WEEK.end)
    before, after = (question_of(read(*log)).colours for log in (first, [*first, newcomer]))
    assert before.items() < after.items()
    assert len(set(after.values())) == 3


def test_a_rolling_rate_covers_the_window_and_carries_its_marks(read):
    campaign = read(answers("ann", "0" * 60 + "1" * 10), answers("bob", "1" * 70), window=40)
    note = Note("coaching", MONDAY + timedelta(seconds=345), "A talk", ("ann",))
    question = question_of(ruled(campaign, finding("bob")), notes=[note])
    [chart] = question.trends.overview()
    assert [(line.name, line.latest) for line in chart.lines] == [("ann", "25%"), ("bob", "100%")]
    assert [(mark.kind, mark.row, mark.colour) for mark in chart.marks] == [
        ("alert", 1, question.colours["bob"]),
        ("note", 70, question.colours["ann"]),
    ]


def test_a_change_in_one_task_type_has_agresti_and_caffos_width():
    found = stratified_difference(np.array([[[70, 30]]]), np.array([[[40, 40]]]), SECOND_LABEL)
    low, high = confint_proportions_2indep(40, 80, 30, 100, method="agresti-caffo")
    assert found.value[0] == pytest.approx(0.2)
    assert found.high[0] - found.low[0] == pytest.approx(high - low)


def test_a_new_mix_of_task_types_is_not_a_change(read):
    campaign = read(
        answers("ann", "1110" * 20, start=LAST_WEEK, task_type="easy"),
        answers("ann", "1000" * 5, start=LAST_WEEK, first_item=100, task_type="hard"),
        answers("ann", "1110" * 5, first_item=200, task_type="easy"),
        answers("ann", "1000" * 20, first_item=300, task_type="hard"),
    )
    [change] = question_of(campaign, WEEK).changes
    assert (change.before, change.after, change.difference.value) == (0.65, 0.35, 0)


@pytest.mark.parametrize(("movers", "is_shift"), [(3, True), (1, False)])
def test_the_team_has_moved_only_when_most_raters_have(read, movers, is_shift):
    logs = [answers(f"r{rater}", "1000" * 20, start=LAST_WEEK) for rater in range(3)]
    logs += [
        answers(f"r{rater}", ("1110" if rater < movers else "1000") * 20, first_item=100)
        for rater in range(3)
    ]
    assert bool(question_of(read(*logs), WEEK).shift) is is_shift


def test_the_matrix_holds_each_pairs_kappa_and_count(read):
    ann, bob = "0011010111", "0111000110"
    campaign = read(answers("ann", ann), answers("bob", bob), answers("cy", "01", first_item=50))
    matrix, on_anchors = question_of(campaign).matrices
    assert [rater.name for rater in matrix.raters] == ["ann", "bob"]
    [], [pair] = matrix.rows
    assert (pair.items, on_anchors) == (10, None)
    assert pair.kappa.value == pytest.approx(cohen_kappa_score(list(ann), list(bob)))


def test_a_large_teams_matrix_is_the_flagged_rater_and_those_who_share_their_items(read):
    logs = [answers(f"r{rater:02}", "0110", first_item=rater // 4 * 4) for rater in range(20)]
    matrix, _ = question_of(ruled(read(*logs), finding("r18"))).matrices
    first, *others = (rater.name for rater in matrix.raters)
    assert (first, sorted(others)) == ("r18", ["r16", "r17", "r19"])


def test_a_flagged_rater_who_shares_no_item_does_not_empty_the_matrix(read):
    logs = [answers(f"r{rater:02}", "0110", first_item=rater // 4 * 4) for rater in range(21)]
    matrix, _ = question_of(ruled(read(*logs), finding("r20"))).matrices
    assert len(matrix.raters) == 4


def test_agreement_over_time_counts_repeated_anchors_anew(read):
    campaign = read(
        *(answers(name, "01" * 30) for name in ("ann", "bob")),
        answers("ann", "01" * 30, start=WEEK.end),
        answers("bob", "0011" * 15, start=WEEK.end),
        anchor_pattern="clip*",
    )
    chart = question_of(campaign).agreement_trend
    alphas = chart.series[0].estimates.value
    assert "anchors" in chart.title
    assert (alphas[0], alphas[-1]) == (1, pytest.approx(0, abs=0.1))


@pytest.mark.parametrize("scale", [Scenario().scale, FIVE_POINT, classes(4)])
def test_a_lenient_rater_and_a_guesser_stand_out_in_their_own_ways(read, scale):
    faults = (Shift(rater=0, by=0.2), Guessing(rater=1))
    log = simulate(Scenario(items=600, scale=scale, faults=faults), seed=1).frame()
    styles = by_name(question_of(read(log)).styles.raters)
    assert min(styles, key=lambda name: styles[name].severity.value) == "rater_0"
    assert min(styles, key=lambda name: styles[name].consistency.value) == "rater_1"


def test_pace_leaves_out_breaks(read):
    campaign = read(
        answers("ann", "0" * 11, start=LAST_WEEK, every=30),
        answers("ann", "0" * 11, first_item=20),
        answers("ann", "0" * 11, first_item=40, start=MONDAY + timedelta(hours=3)),
    )
    [pace] = question_of(campaign, WEEK).paces
    assert (pace.ratings, pace.worked, pace.per_hour) == (22, 200, 360)
    assert (pace.seconds, pace.seconds_before) == (10, 30)


def test_a_page_of_answers_shares_out_its_time(read):
    pages = [
        answers("ann", "000", first_item=first, every=0, start=MONDAY + timedelta(0, 4 * first))
        for first in (0, 3, 6)
    ]
    assert question_of(read(*pages)).paces[0].seconds == 4


def test_the_pace_chart_shows_a_collapse(read):
    campaign = read(answers("ann", "01" * 40, duration_s=[8.0] * 40 + [0.4] * 40))
    chart = question_of(campaign).pace_trend
    assert chart.series[0].estimates.value.tolist() == pytest.approx([8, 8, 0.4, 0.4])
    assert chart.height.levels == pytest.approx([0.1, 1, 10])


def test_throughput_counts_local_days(read):
    campaign = read(answers("ann", "0101", every=8 * 3600), timezone="Asia/Tokyo")
    assert [bar.ratings for bar in question_of(campaign).throughput.bars][-2:] == [2, 2]


def test_self_agreement_compares_each_answer_with_the_one_before(read):
    rounds = ["0011", "0010", "1"]
    logs = [answers("ann", each, start=MONDAY + timedelta(day)) for day, each in enumerate(rounds)]
    [repeats] = question_of(read(*logs, answers("bob", "1111"))).repeats
    assert (repeats.rater.name, repeats.checked, repeats.share.value) == ("ann", 5, 3 / 5)


def test_on_a_scale_the_furthest_answers_are_the_most_disputed(read):
    campaign = read(answers("ann", ["1", "3", "2", "4"]), answers("bob", ["5", "3", "3", "4"]))
    assert [(each.item.name, each.votes) for each in question_of(campaign).disputed] == [
        ("clip0", {"1": ["ann"], "5": ["bob"]}),
        ("clip2", {"2": ["ann"], "3": ["bob"]}),
    ]


@pytest.mark.parametrize(
    ("this_week", "item", "in_period"), [("1", "clip9", True), ("0", "clip0", False)]
)
def test_disputes_are_the_weeks_own_if_it_has_any(read, this_week, item, in_period):
    campaign = read(
        answers("ann", "0", start=LAST_WEEK),
        answers("bob", "1", start=LAST_WEEK),
        answers("ann", "0", first_item=9),
        answers("bob", this_week, first_item=9),
    )
    [dispute] = question_of(campaign, WEEK).disputed
    assert (dispute.item.name, dispute.in_period) == (item, in_period)


def test_a_steady_team_on_a_shared_queue_has_not_moved(read):
    scenario = Scenario(raters=6, items=280, order="queue", item_variance=0.9, per_day=20)
    logs = (simulate(scenario, seed).frame() for seed in range(8))
    assert not any(question_of(read(log), WEEK).shift for log in logs)


def test_accuracy_counts_only_gold_items(read):
    gold = ["present", "absent", "absent", None]
    campaign = read(answers("ann", "1011", gold=gold), answers("bob", "1", first_item=3))
    [accuracy] = question_of(campaign).accuracies
    assert (accuracy.rater.name, accuracy.checked, accuracy.share.value) == ("ann", 3, 2 / 3)


def test_on_a_scale_a_near_miss_on_gold_is_right_as_it_is_for_the_rule(read):
    [accuracy] = question_of(read(answers("ann", list("1245"), gold=list("3335")))).accuracies
    assert accuracy.share.value == 3 / 4


def test_alpha_on_present_or_not_is_undefined_where_every_answer_is_present(read):
    labels = ["weakly_present", "strongly_present"] * 5
    assert question_of(read(answers("ann", labels), answers("bob", labels))).alpha is None


def test_a_duration_of_zero_is_no_time_at_all(read):
    [pace] = question_of(read(answers("ann", "010", duration_s=[0, 0, 6.0]))).paces
    assert pace.seconds == 6
