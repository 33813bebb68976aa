"""Rates as terminal tables that stay short however large the campaign is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from monitor.cli.cells import MAX_TASK_TYPES, TOO_FEW, headings, say_left_out, short
from monitor.cli.terminal import heading, say, table
from monitor.figures import Answers, Figures, Rate
from monitor.wording import percent

MAX_RATERS = 12
GRID_WIDTH = 63  # of 80 characters, beside a column of names
ALL_RATES = "monitor export rates"


def show_rates(figures: Figures) -> None:
    if figures.codebook.scale.present is None:
        _show_shares(figures)
    else:
        _show_present(figures)
        _show_grid(figures)


def _show_present(figures: Figures) -> None:
    rates = _furthest_out(figures.rater_rates, MAX_RATERS)
    is_long = any(rate.cumulative.n > figures.window for rate in rates)
    heading("Present rate")
    table(
        ["rater", "present", "rate", "95% interval", *[f"last {figures.window:,}"] * is_long],
        [
            [
                short(rate.rater),
                f"{rate.cumulative.present:,}/{rate.cumulative.n:,}",
                percent(found.value, 1),
                f"{percent(found.low)} to {percent(found.high)}",
                *[_percent(rate.rolling)] * is_long,
            ]
            for rate in rates
            if (found := rate.cumulative.rate)
        ],
    )
    _say_raters_left_out(len(rates), figures)


def _show_grid(figures: Figures) -> None:
    """Task types down and raters across, in as many tables as the raters need."""
    if len(figures.by_task_type) == 1 and not figures.codebook.groups:
        return
    task_types = _largest_task_types(figures)
    rows = [(name, False) for name in sorted(task_types)]
    rows += [(name, True) for name in sorted(figures.codebook.groups)]
    cells = {(rate.rater, rate.task_type, rate.is_group): rate for rate in figures.rates}
    is_long = any(rate.cumulative.n > figures.window for rate in figures.rates)
    width = max(len(_cell(rate, is_long)) for rate in figures.rates)
    across = max(GRID_WIDTH // (max(width, 10) + 3), 1)
    raters = [rate.rater for rate in _furthest_out(figures.rater_rates, 2 * across)]

    def line(name: str, is_group: bool, raters: Sequence[str]) -> list[str]:
        found = [cells.get((rater, name, is_group)) for rater in raters]
        title = f"{short(name, 9)} (group)" if is_group else short(name, 17)
        return [title, *(_cell(rate, is_long) if rate else "-" for rate in found)]

    lately = f": count, rate, and rate in the last {figures.window:,}" if is_long else ""
    heading(f"Present by task type{lately}")
    for first in range(0, len(raters), across):
        some = raters[first : first + across]
        if first:
            say()
        header = ["task type", *headings(some, GRID_WIDTH // len(some) - 3)]
        table(header, [line(*row, some) for row in rows])
    _say_raters_left_out(len(raters), figures)
    say_left_out(len(task_types), len(figures.by_task_type), "task types, the largest", ALL_RATES)


def _largest_task_types(figures: Figures) -> list[str]:
    sizes = Counter[str | None]()
    for rate in figures.rates:
        if not rate.is_group:
            sizes[rate.task_type] += rate.cumulative.n
    return sorted(figures.by_task_type, key=lambda name: -sizes[name])[:MAX_TASK_TYPES]


def _show_shares(figures: Figures) -> None:
    names = figures.codebook.scale.labels
    totals = np.sum([rate.cumulative.by_label for rate in figures.rater_rates], axis=0)
    used = sorted(np.flatnonzero(totals), key=lambda code: (-totals[code], names[code]))
    columns = 5 if max(len(names[code]) for code in used) > 4 else 7
    labels = used if len(used) <= columns else used[: columns - 1]
    labels.sort(key=None if figures.codebook.scale.ordinal else names.__getitem__)
    others = [f"{len(used) - len(labels):,} more"] if len(labels) < len(used) else []
    rates = _furthest_out(figures.rater_rates, MAX_RATERS)

    def line(rate: Rate) -> list[str]:
        n, counts = rate.cumulative.n, rate.cumulative.by_label[labels].tolist()
        counts += [n - sum(counts)] * len(others)
        return [short(rate.rater, 16), f"{n:,}", *(percent(count / n) for count in counts)]

    name_width = min(max(len(rate.rater) for rate in rates), 16)
    room = (GRID_WIDTH + 7 - name_width) // (len(labels) + len(others))
    titles = headings([names[code] for code in labels], room - 3)
    heading("Share of each label")
    table(["rater", "ratings", *titles, *others], map(line, rates))
    _say_raters_left_out(len(rates), figures)


def _furthest_out(rates: Sequence[Rate], limit: int) -> Sequence[Rate]:
    """All the raters, or those whose answers are least like everyone's, by chi-square."""
    if len(rates) <= limit:
        return rates
    counts = np.array(
        [
            each.by_label if each.present is None else [each.present, each.n - each.present]
            for each in (rate.cumulative for rate in rates)
        ],
        dtype=float,
    )
    counts = counts[:, counts.any(axis=0)]
    n = counts.sum(axis=1)
    expected = np.outer(n, counts.sum(axis=0)) / n.sum()
    surprise = ((counts - expected) ** 2 / expected).sum(axis=1).round(6)
    return [rates[index] for index in np.lexsort((-surprise, n < TOO_FEW))[:limit]]


def _say_raters_left_out(shown: int, figures: Figures) -> None:
    say_left_out(shown, len(figures.rater_rates), "raters, the least typical", ALL_RATES)


def _percent(answers: Answers) -> str:
    return percent(answers.rate.value if answers.rate else None)


def _cell(rate: Rate, with_rolling: bool) -> str:
    total = rate.cumulative
    cell = f"{total.present}/{total.n} {_percent(total):>4}"
    return f"{cell} {_percent(rate.rolling):>4}" if with_rolling else cell
