"""Error rates of `monitor anchors`, `calibrate` and `note`, on simulated campaigns.

python benchmarks/calibration.py [RUNS]
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np

from monitor import rules
from monitor.calibration.anchors import anchors_needed
from monitor.calibration.effects import note_effect
from monitor.calibration.gate import calibrate
from monitor.config import load_settings
from monitor.ratings import name_codes
from monitor.simulate import UNLIKELY, Guessing, Rushing, Scenario, Shift, Timing, simulate
from monitor.stats.intervals import Z95
from monitor.store.notes import Note

SETTINGS = load_settings()
RATER = "rater_0"
FIRST_ANCHORS, MOST_ANCHORS = 60, 600
TRIAL = Scenario(
    items=MOST_ANCHORS, anchors=MOST_ANCHORS, order="queue", offset=0, item_variance=0.8
)
CANDIDATES = {
    "in step": (),
    "5 points lenient": (Shift(by=0.05),),
    "15 points strict (the limit)": (Shift(by=-0.15),),
    "25 points strict": (Shift(by=-0.25),),
    "25 points lenient on a named group": (Shift(by=0.25, task_types=UNLIKELY),),
    "guessing": (Guessing(),),
}
LENIENT, STRICT = Shift(by=0.25, task_types=UNLIKELY, start=400), Shift(by=-0.15, start=400)
COACHED = {
    "25 points lenient on half the items": (LENIENT, {"order": "queue"}),
    "the same, with no shared items": (LENIENT, {"items": 10_000, "raters_per_item": 1}),
    "15 points strict": (STRICT, {"order": "queue"}),
    "the same, with noise that comes in runs": (STRICT, {"order": "queue", "serial": 0.7}),
    "guessing": (Guessing(start=400), {"order": "queue"}),
    "rushing": (Rushing(start=400), {"timing": Timing()}),
}


def anchor_power(gap, item_variance, raters, runs):
    """The anchors that a pilot asks for, and how often a paired test on them shows the gap."""
    scenario = replace(TRIAL, raters=raters, item_variance=item_variance, anchors=0)
    needed = anchors_needed(simulate(scenario, seed=runs).ratings, [gap])[gap]
    shown = 0
    for seed in range(runs):
        trial = simulate(replace(scenario, items=needed, faults=(Shift(by=-gap),)), seed=seed)
        item, own, present = trial.ratings.item, trial.rows_of(0), trial.ratings.present
        difference = np.bincount(item, np.where(own, present, present / -(raters - 1)))
        shown += -difference.mean() > Z95 * difference.std(ddof=1) / needed**0.5
    return needed, shown / runs


def follow_the_gate(faults, with_gold, seed):
    """The first verdict, then the last and its anchors, giving as many more as each asks for."""
    ratings = simulate(
        replace(TRIAL, faults=faults, gold=TRIAL.items * with_gold), seed=seed
    ).ratings
    unlikely = name_codes(ratings.codebook.task_types, UNLIKELY)
    ratings = replace(ratings, codebook=replace(ratings.codebook, groups={"unlikely": unlikely}))
    anchors, verdicts = FIRST_ANCHORS, []
    while True:
        found = calibrate(ratings[ratings.item < anchors], SETTINGS.calibration)[0]
        verdicts.append(found.verdict)
        if not found.more or anchors == MOST_ANCHORS:
            return verdicts[0], verdicts[-1], anchors
        anchors = min(anchors + found.more, MOST_ANCHORS)


def verdict_on_note(ratings, row, rater, findings=()):
    note = Note("coaching", ratings.time_of(row), "", (rater,))
    return note_effect(ratings, note, findings)[0]


def note_after_bad_luck(seed):
    """Nobody is at fault. The note follows the worst 200 ratings of any rater at any time."""
    ratings = simulate(Scenario(order="queue"), seed=seed).ratings
    panel = np.bincount(ratings.item, ratings.present)[ratings.item] / 5
    worst = []
    for code, rater in enumerate(ratings.codebook.raters):
        rows = np.flatnonzero(ratings.rater == code)[:1500]
        strayed = np.abs(np.convolve((ratings.present - panel)[rows], np.ones(200), "valid"))
        worst.append((strayed.max(), rows[strayed.argmax() + 199] + 1, rater))
    return verdict_on_note(ratings, *max(worst)[1:])


def notes_after_alert(fault, seed, **design):
    """Verdicts on coaching that does nothing, and on coaching that ends the fault.

    The lead coaches 50 of the rater's ratings after the alert. None if no alert came in time.
    """
    scenario = Scenario(faults=(fault,), **design)
    trial = simulate(scenario, seed=seed)
    findings, own = findings_on(trial.ratings), np.flatnonzero(trial.rows_of(0))
    fired = min((each.fired.rating for each in findings), default=len(trial.ratings))
    turn = int(np.searchsorted(own, fired)) + 50
    if turn > len(own) - 200:
        return None
    # The same seed gives the same campaign up to the note.
    cured = simulate(replace(scenario, faults=(replace(fault, end=turn),)), seed=seed).ratings
    return (
        verdict_on_note(trial.ratings, own[turn], RATER, findings),
        verdict_on_note(cured, own[turn], RATER, findings_on(cured)),
    )


def findings_on(ratings):
    found = rules.assess(ratings, SETTINGS, questions=1).findings
    return [each for each in found if RATER in each.raters]


def shares(outcomes):
    counts = Counter(outcomes)
    return ", ".join(f"{name} {n / counts.total():.1%}" for name, n in counts.most_common())


def report_anchors(runs):
    print("Anchors: the number asked for, and how often the gap showed")
    for gap, variance, raters in [(0.10, 0.8, 5), (0.15, 0.6, 3), (0.15, 0.95, 5), (0.20, 0.3, 3)]:
        needed, power = anchor_power(gap, variance, raters, runs)
        print(f"  gap {gap:.0%}, item variance {variance}, {raters} raters: {needed}, {power:.0%}")


def report_gate(runs):
    for with_gold in (False, True):
        print(f"Calibrate, {'with' if with_gold else 'without'} gold")
        for name, faults in CANDIDATES.items():
            found = [follow_the_gate(faults, with_gold, seed) for seed in range(runs)]
            first, last, anchors = zip(*found, strict=True)
            print(f"  {name}\n    at {FIRST_ANCHORS} anchors: {shares(first)}")
            print(f"    in the end: {shares(last)}; median {np.median(anchors):.0f} anchors")


def report_notes(runs):
    print("Notes")
    print("  after bad luck:", shares(note_after_bad_luck(seed).verdict for seed in range(runs)))
    for name, (fault, design) in COACHED.items():
        found = [each for seed in range(runs) if (each := notes_after_alert(fault, seed, **design))]
        print(f"  {name}, {len(found)} alerts")
        print("    coaching does nothing:", shares(idle.verdict for idle, _ in found))
        print("    coaching ends it:", shares(working.verdict for _, working in found))


if __name__ == "__main__":
    for report in (report_anchors, report_gate, report_notes):
        report(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
