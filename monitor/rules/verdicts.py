"""Where each rater stands: in breach, clear, or without enough evidence to say."""

from collections.abc import Sequence

import numpy as np

from monitor.findings import Finding, RaterVerdict, Verdict
from monitor.ratings import Bools, Codebook, Ints
from monitor.wording import listed


def give_verdicts(
    codebook: Codebook, counts: Ints, findings: Sequence[Finding], cleared: Bools
) -> tuple[RaterVerdict, ...]:
    diagnoses: dict[str, dict[str, None]] = {}
    for finding in findings:
        if finding.ended is None:
            for name in finding.raters:
                diagnoses.setdefault(name, {})[finding.diagnosis] = None
    is_alone = np.count_nonzero(counts) == 1

    def judge(code: int, name: str) -> tuple[Verdict, str]:
        if name in diagnoses:
            return "breach", listed(list(diagnoses[name]))
        if cleared[code]:
            return "clear", "no rule is breached"
        if is_alone:
            return "not enough evidence", "no colleague to compare with"
        return "not enough evidence", "too few comparable ratings to rule out a problem"

    return tuple(
        RaterVerdict(codebook.question, name, int(counts[code]), *judge(code, name))
        for code, name in enumerate(codebook.raters)
        if counts[code]
    )
