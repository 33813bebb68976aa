"""`monitor anchors` in the terminal."""

from collections import Counter
from pathlib import Path

from monitor.calibration.anchors.plan import AnchorPlan
from monitor.calibration.anchors.power import POWER
from monitor.cli.cells import say_left_out, short
from monitor.cli.terminal import heading, say, table
from monitor.wording import counted, listed

MOST_ROWS = 12


def show_plan(plan: AnchorPlan, written: Path | None) -> None:
    if plan.question:
        say(f"On {plan.question}, which has most ratings. Pick another with --question.", "dim")
    say(
        f"Each rater needs {counted(plan.needed[plan.gap], 'anchor')} for a gap of "
        f"{plan.gap * 100:g} points to show {POWER:.0%} of the time.",
        "bold",
    )
    others = [f"{n:,} for {gap * 100:g}" for gap, n in plan.needed.items() if gap != plan.gap]
    say(f"For other gaps: {listed(others)} points.", "dim")
    if plan.declared is not None:
        _show_progress(plan.declared, plan.done)
    if plan.proposed:
        _show_proposal(plan, written)
    elif plan.wanted:
        say("\nEvery item in the log is an anchor already, so there are none to propose.")
    elif plan.declared:
        say("\nNo more are proposed. For a fresh set, add --count N.")


def _show_progress(declared: int, done: dict[str, int]) -> None:
    behind = sorted((rater for rater in done if done[rater] < declared), key=done.__getitem__)
    finished = [rater for rater in done if done[rater] >= declared]
    heading(counted(declared, "declared anchor"))
    if behind:
        rows = ([short(rater), done[rater], declared - done[rater]] for rater in behind[:MOST_ROWS])
        table(["rater", "done", "to do"], rows)
    say_left_out(MOST_ROWS, len(behind), "raters with some to do", "--json")
    if finished and declared:
        say(f"Done all: {listed([short(rater) for rater in finished], 8)}.")


def _show_proposal(plan: AnchorPlan, written: Path | None) -> None:
    proposed = plan.proposed
    heading(counted(len(proposed), "proposed anchor"))
    if len(proposed) < plan.wanted:
        say(f"The log has no more items, so this is short of {plan.wanted:,}.", "yellow")
    cells = Counter((each.task_type, each.label, each.kind) for each in proposed)
    kinds = sorted({kind for *_, kind in cells})
    strata = sorted({(task_type, label) for task_type, label, _ in cells})
    table(
        ["task type", "pilot's answer", *kinds],
        (
            [*(short(name, 18) for name in stratum), *(cells[*stratum, kind] for kind in kinds)]
            for stratum in strata[:MOST_ROWS]
        ),
        left=2,
    )
    say_left_out(MOST_ROWS, len(strata), "combinations", "--json")
    if not written:
        say("\nWrite the list with --out anchors.csv.")
    elif plan.declared:
        say(f"\nWrote {written}. It holds only the new anchors: add them to the declared ones.")
    else:
        say(f"\nWrote {written}. Give these items to every rater, and declare them with")
        say(f"`anchors: {written}` in rules.yaml or `--anchors {written}`.")
