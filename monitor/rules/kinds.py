"""Every kind of rule on ratings. A new kind is one module and one line here."""

from monitor.rules.agreement import Agreement
from monitor.rules.copying import Copying
from monitor.rules.detector import RuleKind
from monitor.rules.gold import Gold
from monitor.rules.panel.drift import Drift
from monitor.rules.panel.gap import Gap
from monitor.rules.panel.noise import Noise
from monitor.rules.plain_agreement import PlainAgreement
from monitor.rules.plain_gap import PlainGap
from monitor.rules.plain_rate import PlainRate
from monitor.rules.rushing import Rushing
from monitor.rules.streak import Streak
from monitor.rules.team_shift import TeamShift

KINDS: dict[str, RuleKind] = {
    "gap": RuleKind(Gap, "gap", weight=60, vouches=True),
    "drift": RuleKind(Drift, "drift", weight=10),
    "noise": RuleKind(Noise, "noise", weight=5),
    "team_shift": RuleKind(TeamShift, "team_shift", weight=4, reads_superseded=True),
    "rushing": RuleKind(Rushing, "rushing", weight=1),
    "streak": RuleKind(Streak, "streak", weight=2),
    "copying": RuleKind(Copying, "copying", weight=2),
    "agreement": RuleKind(Agreement, "agreement", weight=12),
    "gold": RuleKind(Gold, "gold", weight=4),
    "plain_gap": RuleKind(PlainGap, "gap", weight=0),
    "plain_rate": RuleKind(PlainRate, "gap", weight=0),
    "plain_agreement": RuleKind(PlainAgreement, "agreement", weight=0),
}
