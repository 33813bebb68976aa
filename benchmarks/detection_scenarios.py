"""The simulated campaigns of the detection benchmark."""

from dataclasses import dataclass, replace

from monitor.findings import Kind
from monitor.simulate import (
    FIVE_POINT,
    THREE_LEVEL,
    UNLIKELY,
    Copying,
    Fault,
    Guessing,
    Rushing,
    Scenario,
    Shift,
    Streaks,
    TaskType,
    Timing,
    classes,
)


@dataclass(frozen=True)
class Case:
    """A scenario, and what counts as catching its first fault."""

    scenario: Scenario
    kind: Kind | None = None  # None is an alert of any kind
    culprits: tuple[int, ...] = (0,)  # it must name one of them, unless the fault is the team's


def faulty(scenario: Scenario, *faults: Fault, kind: Kind | None = None) -> Case:
    return Case(replace(scenario, faults=faults), kind)


LIKELY = ("affirmative",)
UNEVEN = (0.5, 1.5)
PLAIN = Scenario()
BATCHES = Scenario(order="queue", block_spread=0.4, speeds=UNEVEN)
QUEUE = Scenario(order="queue", block_spread=0.4)
TEN_LABELS = Scenario(scale=classes(10), task_types=(TaskType("all", 1, 0.1),))
TIMED = Scenario(timing=Timing())
# Clear enough for healthy raters to stand above the default floors on anchors and gold.
CHECKED = Scenario(item_variance=0.7, anchors=100, gold=200)
RECHECKED = replace(CHECKED, anchors=50, anchor_rounds=4)

CORE_HEALTHY = {
    "plain": PLAIN,
    "mix_shift": Scenario(
        task_types=tuple(
            replace(each, lasts=0.6) if each.name in UNLIKELY else each for each in PLAIN.task_types
        ),
        speeds=UNEVEN,
    ),
    "batches": BATCHES,
    "streaks": Scenario(serial=0.3),
    "panel_20": Scenario(raters=20),
}

MORE_HEALTHY = {
    "two_raters": Scenario(raters=2),
    "panel_300": Scenario(raters=300, items=30_000, raters_per_item=3),
    "no_agreement": Scenario(item_variance=0.02, serial=0.3),
    "easy_task": Scenario(item_variance=0.98, order="queue"),
    "rare_label": Scenario(task_types=(TaskType("all", 1, 0.02),), offset=0.004),
    "ten_labels": TEN_LABELS,
    "five_point": Scenario(scale=FIVE_POINT, serial=0.3),
    "specialist": Scenario(items=4000, specialists={0: "ultimate"}),
    "late_joiner": replace(QUEUE, joins={0: 1000}),
    "sparse": Scenario(raters=12, items=12_000, raters_per_item=2),
    "sorted_by_type": Scenario(order="by_task_type", speeds=UNEVEN),
    "sorted_by_label": Scenario(order="by_label", speeds=UNEVEN),
    "long": Scenario(raters=3, items=50_000),
    "every_rule": replace(
        RECHECKED,
        scale=THREE_LEVEL,
        serial=0.3,
        speeds=UNEVEN,
        timing=Timing(practice=0.5),
        per_day=300,
    ),
    "fast_raters": Scenario(timing=Timing(seconds=4, idle=0.05), speeds=(1, 1.5)),
    "minute_times": Scenario(timing=Timing(logged=False, resolution=60), per_day=300),
    "near_floors": Scenario(anchors=400, gold=400, serial=0.3),
    "gold_batches": replace(BATCHES, item_variance=0.7, gold=400),
    "paged_times": replace(CHECKED, timing=Timing(logged=False, clip_seconds=None, page=5)),
}

CORE_FAULTY = {
    "seed_gap": Case(
        Scenario(
            raters=3,
            task_types=(
                TaskType("affirmative", 0.5, 0.707),
                *(TaskType(name, 0.125, 0.455) for name in UNLIKELY),
            ),
            item_variance=0.3,
            offset=0,
            faults=(
                Shift(rater=0, by=0.116 - 0.455, task_types=UNLIKELY),
                Shift(rater=0, by=0.695 - 0.707, task_types=LIKELY),
                Shift(rater=2, by=0.674 - 0.455, task_types=UNLIKELY),
                Shift(rater=2, by=0.760 - 0.707, task_types=LIKELY),
            ),
        ),
        culprits=(0, 2),
    ),
    "gap_25": faulty(PLAIN, Shift(by=0.25, task_types=UNLIKELY)),
    "gap_25_queue": faulty(QUEUE, Shift(by=0.25, task_types=UNLIKELY)),
    "one_type_40": faulty(PLAIN, Shift(by=0.4, task_types=UNLIKELY[:1])),
    "step_30": faulty(PLAIN, Shift(by=0.3, task_types=UNLIKELY, start=800)),
    "ramp_30": faulty(PLAIN, Shift(by=0.3, task_types=UNLIKELY, start=600, ramp=400)),
}

MORE_FAULTY = {
    "guesser": faulty(QUEUE, Guessing()),
    "opposite_biases": faulty(
        PLAIN, Shift(by=0.25, task_types=UNLIKELY), Shift(by=-0.25, task_types=LIKELY)
    ),
    "strict_late": faulty(PLAIN, Shift(by=-0.25, start=1200)),
    "one_of_30": faulty(Scenario(raters=30), Shift(by=0.25, task_types=UNLIKELY)),
    "gap_two_raters": faulty(Scenario(raters=2), Shift(by=0.25, task_types=UNLIKELY)),
    "gap_ten_labels": faulty(TEN_LABELS, Shift(by=0.25)),
    "gap_five_point": faulty(Scenario(scale=FIVE_POINT), Shift(by=0.25, task_types=UNLIKELY)),
    "drift": faulty(PLAIN, Shift(by=0.2, start=1000), kind="drift"),
    "noise": faulty(QUEUE, Guessing(start=800), kind="noise"),
    "rushing": faulty(TIMED, Rushing(start=800), kind="rushing"),
    "rushing_most": faulty(TIMED, *(Rushing(rater=each) for each in range(4)), kind="rushing"),
    "rushing_times_only": faulty(
        Scenario(timing=Timing(logged=False, clip_seconds=None)),
        Rushing(start=800, seconds=0.3),
        kind="rushing",
    ),
    "streak": faulty(PLAIN, Streaks(start=800), kind="streak"),
    "copying": faulty(QUEUE, Copying(source=1), kind="copying"),
    "anchor_guesser": faulty(replace(CHECKED, anchors=400), Guessing(), kind="agreement"),
    "gold_guesser": faulty(replace(CHECKED, gold=800), Guessing(), kind="gold"),
    "team_shift": faulty(RECHECKED, Shift(rater=None, by=0.2, start=1000), kind="team_shift"),
}

HEALTHY = CORE_HEALTHY | MORE_HEALTHY
FAULTY = CORE_FAULTY | MORE_FAULTY
