"""Events become findings: one for each stretch in which a subject was in breach of a rule."""

from dataclasses import replace
from functools import cache

import numpy as np
from pydantic import TypeAdapter

from monitor.findings import Finding, Kind, Moment, Severity
from monitor.ratings import Codebook, Ratings
from monitor.rules.detector import Breach, Event, Recovery
from monitor.rules.memory import Memory


class Episodes:
    def __init__(self, codebook: Codebook, memory: Memory) -> None:
        self._codebook, self._memory = codebook, memory
        saved = memory.recall("findings")
        self._findings = [] if saved is None else _json().validate_json(saved.tobytes())
        self._open = {
            (finding.rule, finding.subject): index
            for index, finding in enumerate(self._findings)
            if finding.ended is None
        }
        self._unnamed: dict[int, tuple[int, ...]] = {}

    def record(self, rule: str, kind: Kind, severity: Severity, event: Event) -> None:
        index = self._open.get((rule, event.subject))
        if isinstance(event, Recovery) and index is not None:
            self._findings[index] = replace(self._findings[index], ended=event.at)
            del self._open[rule, event.subject]
        elif isinstance(event, Breach) and index is None:
            self._open[rule, event.subject] = len(self._findings)
            self._unnamed[len(self._findings)] = event.examples
            self._findings.append(self._finding(rule, kind, severity, event))

    def close(self) -> tuple[Finding, ...]:
        """Save the findings, and give them in order of firing."""
        self._name_examples()
        self._findings.sort(key=lambda each: (each.fired.rating, each.rule, each.subject))
        if self._findings:
            saved = _json().dump_json(self._findings)
            self._memory.keep("findings", np.frombuffer(saved, dtype=np.uint8))
        return tuple(self._findings)

    def _finding(self, rule: str, kind: Kind, severity: Severity, breach: Breach) -> Finding:
        return Finding(
            rule=rule,
            kind=kind,
            severity=severity,
            question=self._codebook.question,
            subject=breach.subject,
            raters=tuple(sorted(self._codebook.raters[code] for code in breach.raters)),
            task_types=tuple(self._codebook.task_types[code] for code in breach.task_types),
            diagnosis=breach.diagnosis,
            summary=breach.summary,
            next_step=breach.next_step,
            size=breach.size,
            onset=breach.onset,
            fired=breach.at,
            ended=None,
        )

    def _name_examples(self) -> None:
        """All at once, since a name costs a query."""
        items = sorted({item for examples in self._unnamed.values() for item in examples})
        if not items:
            return
        names = dict(zip(items, self._codebook.items.names(np.array(items)), strict=True))
        for index, examples in self._unnamed.items():
            named = tuple(dict.fromkeys(names[item] for item in examples))
            self._findings[index] = replace(self._findings[index], examples=named)


def as_seen_every(every: int, findings: tuple[Finding, ...], log: Ratings) -> tuple[Finding, ...]:
    """The same episodes, as a job that looks once in so many ratings would have learnt of them."""
    if not findings:
        return findings
    rows = np.flatnonzero(~log.superseded)

    def next_look(moment: Moment) -> Moment:
        rating = min(-(-max(moment.rating, 1) // every) * every, len(rows))
        return Moment(rating, log.time_of(rows[rating - 1]))

    return tuple(
        replace(each, fired=next_look(each.fired), ended=each.ended and next_look(each.ended))
        for each in findings
    )


@cache
def _json() -> TypeAdapter[list[Finding]]:
    return TypeAdapter(list[Finding])
