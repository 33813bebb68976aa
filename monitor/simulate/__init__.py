"""Simulated campaigns with known faults, for the demo, tests and benchmarks.

>>> lenient = Shift(rater=0, by=0.25, task_types=UNLIKELY, start=800)
>>> len(simulate(Scenario(faults=(lenient,)), seed=1).ratings)
10000
"""

from monitor.simulate.faults import Copying, Fault, Guessing, Rushing, Shift, Streaks
from monitor.simulate.model import simulate
from monitor.simulate.scenario import (
    BINARY,
    FIVE_POINT,
    THREE_LEVEL,
    UNLIKELY,
    Scenario,
    TaskType,
    Timing,
    classes,
)
from monitor.simulate.simulation import Simulation
from monitor.simulate.voicenet import voicenet_like

__all__ = [
    "BINARY",
    "FIVE_POINT",
    "THREE_LEVEL",
    "UNLIKELY",
    "Copying",
    "Fault",
    "Guessing",
    "Rushing",
    "Scenario",
    "Shift",
    "Simulation",
    "Streaks",
    "TaskType",
    "Timing",
    "classes",
    "simulate",
    "voicenet_like",
]
