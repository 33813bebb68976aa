"""Figures as terminal tables that stay short however large the campaign is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from monitor.cli.agreement_tables import MAX_TASK_TYPES, show_agreement
from monitor.cli.cells import interval, say_left_out, short
from monitor.cli.terminal import heading, say, table
from monitor.figures import Answers, Figures, Rate
from monitor.wording import percent

MAX_QUESTIONS = 15
MAX_RATERS = 12
GRID_RATERS = 4  # as many columns of "43/156 28%" as fit beside a name in 80 characters
GRID_LABELS = 4


def show_figures(*questions: Figures) -> None:
    """One question in full, or a line for each of several."""
    rated = [figures for figures in questions if figures.rates]
    if len(rated) > 1:
        _show_questions(rated)
    elif rated:
        [figures] = rated
        if figures.codebook.scale.present is None:
            _show_shares(figures)
        else:
            _show_rates(figures)
            _show_grid(figures)
        show_agreement(figures)


def _show_questions(questions: Sequence[Figures]) -> None:
    def line(figures: Figures) -> list[str]:
        answers = [rate.cumulative for rate in figures.rater_rates]
        n = sum(each.n for each in answers)
        present = sum(each.present or 0 for each in answers)
        return [
            short(figures.codebook.question or "(unnamed)", 22),
            f"{n:,}",
            percent(None if figures.codebook.scale.present is None else present / n),
            f"{figures.agreement.items:,}",
            interval(figures.agreement.alpha),
        ]

    heading("Questions")
    header = ["question", "ratings", "present", "shared", "alpha (95% interval)"]
    table(header, map(line, questions[:MAX_QUESTIONS]))
    say_left_out(min(len(questions), MAX_QUESTIONS), len(questions), "questions", "agreement")
    say("For each rater's figures on one of them, add --question NAME.", "dim")


def _show_rates(figures: Figures) -> None:
    rates = _furthest_out(figures.rater_rates, MAX_RATERS)
    heading("Present rate")
    table(
        ["rater", "present", "rate", "95% interval", f"last {figures.window:,}"],
        [
            [
                short(rate.rater),
                f"{rate.cumulative.present:,}/{rate.cumulative.n:,}",
                percent(found.value, 1),
                f"{percent(found.low)} to {percent(found.high)}",
                _share(rate.rolling),
            ]
            for rate in rates
            if (found := rate.cumulative.rate)
        ],
    )
    which = "raters: those furthest from the overall rate"
    say_left_out(len(rates), len(figures.rater_rates), which, "rates")


def _show_grid(figures: Figures) -> None:
    """Task types down and raters across, in as many tables as the raters need."""
    if len(figures.by_task_type) == 1 and not figures.codebook.groups:
        return
    sizes = Counter[str | None]()
    for rate in figures.rates:
        sizes[rate.task_type] += 0 if rate.is_group else rate.cumulative.n
    task_types = sorted(
        sorted(figures.by_task_type, key=lambda name: -sizes[name])[:MAX_TASK_TYPES]
    )
    rows = [(name, False) for name in task_types]
    rows += [(name, True) for name in sorted(figures.codebook.groups)]
    cells = {(rate.rater, rate.task_type, rate.is_group): rate for rate in figures.rates}
    raters = [rate.rater for rate in _furthest_out(figures.rater_rates, 2 * GRID_RATERS)]

    def line(name: str, is_group: bool, across: Sequence[str]) -> list[str]:
        found = [cells.get((rater, name, is_group)) for rater in across]
        title = f"{short(name, 16)} (group)" if is_group else short(name)
        return [title, *(_count(rate.cumulative) if rate else "-" for rate in found)]

    for first in range(0, len(raters), GRID_RATERS):
        across = raters[first : first + GRID_RATERS]
        heading("Present by task type" + (", continued" if first else ""))
        header = ["task type", *(short(rater, 14) for rater in across)]
        table(header, [line(*row, across) for row in rows])
    say_left_out(len(raters), len(figures.rater_rates), "raters", "rates")
    say_left_out(len(task_types), len(figures.by_task_type), "task types: the largest", "rates")


def _show_shares(figures: Figures) -> None:
    scale = figures.codebook.scale
    totals = sum(rate.cumulative.by_label for rate in figures.rater_rates) + np.zeros(1, int)
    used = sorted(np.flatnonzero(totals), key=lambda code: (-totals[code], scale.labels[code]))
    width = (
        GRID_LABELS if max(len(scale.labels[code]) for code in used) > 4 else 2 * GRID_LABELS - 1
    )
    labels = used if len(used) <= width + 1 else used[:width]
    labels = sorted(labels) if scale.ordinal else labels
    rates = _furthest_out(figures.rater_rates, MAX_RATERS)

    def line(rate: Rate) -> list[str]:
        n, counts = rate.cumulative.n, rate.cumulative.by_label[labels].tolist()
        counts += [n - sum(counts)] if len(labels) < len(used) else []
        return [short(rate.rater, 20), f"{n:,}", *(percent(count / n) for count in counts)]

    heading("Share of each label")
    others = [f"{len(used) - len(labels):,} more"] if len(labels) < len(used) else []
    header = ["rater", "ratings", *(short(scale.labels[code], 12) for code in labels), *others]
    table(header, map(line, rates))
    which = "raters: those furthest from the overall shares"
    say_left_out(len(rates), len(figures.rater_rates), which, "rates")


def _furthest_out(rates: Sequence[Rate], limit: int) -> list[Rate]:
    """The raters whose answers are least like everyone's, by chi-square, in order of name."""
    counts = np.array(
        [
            answers.by_label
            if answers.present is None
            else [answers.present, answers.n - answers.present]
            for answers in (rate.cumulative for rate in rates)
        ],
        dtype=float,
    )
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    surprise = ((counts - expected) ** 2 / expected).sum(axis=1).round(6)
    return [rates[index] for index in sorted(np.argsort(-surprise, kind="stable")[:limit])]


def _share(answers: Answers) -> str:
    return percent(answers.rate and answers.rate.value)


def _count(answers: Answers) -> str:
    return f"{answers.present}/{answers.n} {_share(answers):>4}"
