"""A simulated campaign in the shape of VoiceNet-Emo. None of its ratings are LAION's."""

from monitor.simulate.faults import Rushing, Shift, Streaks
from monitor.simulate.model import simulate
from monitor.simulate.scenario import THREE_LEVEL, UNLIKELY, Scenario, TaskType, Timing
from monitor.simulate.simulation import Simulation

LIKELY = ("affirmative",)

# The sizes are solved so that the whole campaign averages VoiceNet's published rates:
# 11.6%, 45.5% and 67.4% on unlikely prompts, and 69.5%, 70.7% and 76.0% on affirmative ones.
VOICENET = Scenario(
    raters=3,
    rater_prefix="user_",
    items=7988,
    task_types=(
        TaskType("affirmative", 0.5, 0.695),
        *(TaskType(name, 0.125, 0.28) for name in UNLIKELY),
    ),
    scale=THREE_LEVEL,
    item_variance=0.3,
    offset=0,
    anchors=60,
    categories=40,
    timing=Timing(),
    per_day=470,
    faults=(
        Shift(rater=0, by=-0.191, task_types=UNLIKELY, start=600, ramp=1000),
        Shift(rater=1, by=0.175, task_types=UNLIKELY),
        Shift(rater=1, by=0.012, task_types=LIKELY),
        Rushing(rater=1, start=3300, ramp=400, seconds=0.3),
        Shift(rater=2, by=0.07, task_types=UNLIKELY),
        Shift(rater=2, by=0.41, task_types=UNLIKELY, start=1400, ramp=550),
        Shift(rater=2, by=0.082, task_types=LIKELY, start=1400, ramp=550),
        Rushing(rater=2, start=4300, ramp=400, seconds=0.6),
        Streaks(rater=2, start=6500, share=0.85),
    ),
)


def voicenet_like(seed: int = 0) -> Simulation:
    """Three raters over 17 days: one lenient, one turning strict, one drifting, two rushing."""
    return simulate(VOICENET, seed)
