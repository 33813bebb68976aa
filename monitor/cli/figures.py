"""Rates and agreement as terminal tables that stay short however large the campaign is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from monitor.cli.terminal import heading, say, table
from monitor.figures import Answers, Figures, Rate
from monitor.ratings import Codebook
from monitor.stats.agreement import Agreement
from monitor.stats.agreement_pairs import Pairs
from monitor.stats.intervals import Estimate
from monitor.wording import coefficient, counted, percent

FEW_ITEMS = 100
MAX_RATERS = 12
MAX_TASK_TYPES = 10
MAX_PAIRS = 8
GRID_RATERS = 4  # as many columns of "43/156 28%" as fit beside a name in 80 characters
GRID_LABELS = 4
NAME_WIDTH = 24

_COEFFICIENTS = {
    "observed": "Raw agreement",
    "alpha": "Krippendorff's alpha",
    "alpha_present": "  present or not",
    "alpha_ordinal": "  ordinal",
    "alpha_interval": "  interval",
    "fleiss_kappa": "Fleiss' kappa",
    "fleiss_kappa_present": "  present or not",
    "gwet_ac1": "Gwet's AC1",
}


def show_figures(figures: Figures) -> None:
    if not figures.rates:
        return
    if figures.codebook.scale.present is None:
        _show_shares(figures)
    else:
        _show_rates(figures)
        _show_grid(figures)
    _show_agreement(figures)


def interval(found: Estimate | None) -> str:
    """A coefficient with its interval."""
    if found is None:
        return "-"
    return f"{coefficient(found.value)} ({coefficient(found.low)} to {coefficient(found.high)})"


def short(name: str, width: int = NAME_WIDTH) -> str:
    """A name on one line. A long one keeps both ends, since ids often differ only at the last."""
    name = " ".join(name.split())
    return name if len(name) <= width else f"{name[: width // 2]}…{name[1 - width // 2 :]}"


def say_left_out(shown: int, total: int, which: str, table_name: str) -> None:
    if shown < total:
        say(f"{shown} of {total:,} {which}. `monitor export {table_name}` has them all.", "dim")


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


def _show_agreement(figures: Figures) -> None:
    overall, anchors = figures.agreement, figures.anchor_agreement
    heading("Agreement")
    if not overall.items:
        say("No item has two ratings, so agreement is unknown. Give the raters some anchors.")
        return
    if overall.items < FEW_ITEMS:
        say(f"It rests on only {counted(overall.items, 'shared item')}, so it is rough.", "yellow")
    scopes = {counted(overall.items, "shared item"): overall}
    if anchors:
        scopes[counted(anchors.items, "shared anchor")] = anchors
    table(
        ["with 95% intervals", *scopes],
        [
            [title, *(interval(getattr(each, name)) for each in scopes.values())]
            for name, title in _COEFFICIENTS.items()
            if getattr(overall, name) and not _repeats_nominal(name, figures.codebook)
        ],
    )
    if overall.alpha is None:
        say("Every answer on them is the same, so agreement beyond chance is undefined.")
    _show_task_types(figures.by_task_type, figures.codebook)
    _show_pairs("Pairs of raters", figures.pairs, figures.codebook)
    _show_pairs("Pairs of raters on anchors", figures.anchor_pairs, figures.codebook)


def _repeats_nominal(name: str, codebook: Codebook) -> bool:
    """With two labels, every way of measuring distance gives the same figure."""
    return len(codebook.scale.labels) <= 2 and _COEFFICIENTS[name].startswith(" ")


def _show_task_types(by_task_type: dict[str, Agreement], codebook: Codebook) -> None:
    shared = {name: each for name, each in by_task_type.items() if each.items}
    if len(by_task_type) == 1 or not shared:
        return
    largest = sorted(sorted(shared, key=lambda name: -shared[name].items)[:MAX_TASK_TYPES])
    on_present = codebook.scale.present is not None
    heading("Agreement within task types")
    table(
        ["task type", "shared items", "alpha, present or not" if on_present else "alpha"],
        [
            [
                short(name),
                f"{each.items:,}",
                interval(each.alpha_present if on_present else each.alpha),
            ]
            for name, each in shared.items()
            if name in largest
        ],
    )
    say_left_out(len(largest), len(shared), "task types: the most shared", "agreement")


def _show_pairs(title: str, pairs: Pairs, codebook: Codebook) -> None:
    if not len(pairs):
        return
    # The top of the interval, unlike kappa itself, is not low merely for lack of items.
    lowest = np.lexsort((-pairs.n, pairs.kappa.high))[:MAX_PAIRS]
    shown = pairs[np.sort(lowest)]
    weighted = codebook.scale.ordinal and len(codebook.scale.labels) > 2
    heading(title if codebook.scale.present is None else f"{title}, present or not")
    table(
        ["rater", "rater", "items", "agree", "Cohen's kappa", *["weighted"] * weighted],
        [
            [
                short(codebook.raters[shown.a[index]], 14),
                short(codebook.raters[shown.b[index]], 14),
                f"{shown.n[index]:,}",
                percent(shown.agreement.value[index]),
                interval(shown.kappa.at(index)),
                *[coefficient(shown.weighted_kappa.value[index])] * weighted,
            ]
            for index in range(len(shown))
        ],
        left=2,
    )
    say_left_out(len(shown), len(pairs), "pairs: those surest to be low", "pairs")
