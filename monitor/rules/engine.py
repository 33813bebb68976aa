"""Folds one question's ratings through every rule."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from monitor.config import Settings
from monitor.config.rules import ScopedRule
from monitor.findings import Finding, RaterVerdict
from monitor.ratings import Bools, Codebook, Ratings, name_codes
from monitor.rules.chunks import Chunk, in_chunks
from monitor.rules.detector import Breach, Detector, Event, RuleKind, Setup
from monitor.rules.episodes import Episodes, as_seen_every
from monitor.rules.kinds import KINDS
from monitor.rules.memory import Memory
from monitor.rules.panel.fold import PanelDetector
from monitor.rules.verdicts import give_verdicts


@dataclass(frozen=True)
class Resume:
    """Where an earlier fold stopped, under the same settings and labels."""

    state: bytes
    context: int  # leading rows that it had folded: every earlier answer on the new rows' items


@dataclass(frozen=True)
class Assessment:
    findings: tuple[Finding, ...]  # every episode since the log began, in order of firing
    verdicts: tuple[RaterVerdict, ...]
    state: bytes


def assess(
    ratings: Ratings,
    settings: Settings,
    *,
    questions: int = 1,
    every: int | None = None,
    resume: Resume | None = None,
) -> Assessment:
    """Judge a log. The findings are the same whether it comes whole or in pieces.

    The false-alarm budget is split among `questions`. With `every`, which needs the whole log,
    episodes are dated as if it had been looked at once in that many ratings.
    """
    codebook = ratings.codebook
    memory = Memory.from_bytes(resume.state) if resume else Memory()
    rules = list(_start_rules(settings, codebook, questions, memory))
    episodes = Episodes(codebook, memory)
    counts = memory.array("ratings", len(codebook.raters), np.int64)
    chunks = in_chunks(ratings, resume.context if resume else 0, counts)
    for each, event in _fold_all(rules, chunks):
        episodes.record(each.name, each.kind.reported_as, each.rule.severity, event)
    findings = episodes.close()
    return Assessment(
        findings=as_seen_every(every, findings, ratings) if every else findings,
        verdicts=give_verdicts(codebook, counts, findings, _cleared(rules, len(counts))),
        state=memory.to_bytes(),
    )


@dataclass(frozen=True)
class _RunningRule:
    """A rule in its scope. Raters outside it are never flagged, but still serve as a reference."""

    name: str
    rule: ScopedRule
    kind: RuleKind
    detector: Detector
    raters: Bools
    task_types: Bools

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        if self.rule.task_types:
            chunk = chunk[self.task_types[chunk.ratings.task_type]]
        for event in self.detector.fold(chunk) if len(chunk) else ():
            flagged = list(event.raters) if isinstance(event, Breach) else []
            if not flagged or self.raters[flagged].any():
                yield event


def _fold_all(
    rules: list[_RunningRule], chunks: Iterator[tuple[Chunk, Chunk]]
) -> Iterator[tuple[_RunningRule, Event]]:
    """The panel rules share their tables, so they keep to one thread. The rest have another."""

    def fold(is_panel: bool, standing: Chunk, everything: Chunk) -> dict[str, list[Event]]:
        return {
            each.name: list(each.fold(everything if each.kind.reads_superseded else standing))
            for each in rules
            if isinstance(each.detector, PanelDetector) == is_panel
        }

    with ThreadPoolExecutor(1) as beside:
        for chunk in chunks:
            others = beside.submit(fold, False, *chunk)
            events = fold(True, *chunk) | others.result()
            yield from ((each, event) for each in rules for event in events[each.name])


def _start_rules(
    settings: Settings, codebook: Codebook, questions: int, memory: Memory
) -> Iterator[_RunningRule]:
    rules = [
        (name, rule, KINDS[rule.kind])
        for name, rule in sorted(settings.rules.items())
        if isinstance(rule, ScopedRule)
        and rule.kind in KINDS
        and (not rule.questions or name_codes([codebook.question or ""], rule.questions))
    ]
    claims = questions * sum(kind.weight for _, _, kind in rules)
    for index, (name, rule, kind) in enumerate(rules):
        budget = kind.weight and settings.false_alarm_budget * kind.weight / claims
        detector = kind.detector(Setup(rule, codebook, budget, memory.section(f"rule{index}")))
        task_types = _in_scope(codebook.task_types, rule.task_types)
        groups = list(codebook.groups)
        for group in name_codes(groups, rule.task_types):
            task_types[list(codebook.groups[groups[group]])] = True
        raters = _in_scope(codebook.raters, rule.raters)
        yield _RunningRule(name, rule, kind, detector, raters, task_types)


def _cleared(rules: list[_RunningRule], raters: int) -> Bools:
    vouched, doubted = np.zeros((2, raters), dtype=bool)
    for each in rules:
        if (cleared := each.detector.cleared()) is not None:
            vouched |= each.raters & cleared & each.kind.vouches
            doubted |= each.raters & ~cleared & (not each.kind.vouches)
    return np.logical_and(vouched, ~doubted)


def _in_scope(names: tuple[str, ...], scope: tuple[str, ...]) -> Bools:
    chosen = np.full(len(names), not scope)
    chosen[list(name_codes(names, scope))] = True
    return chosen
