"""Agreement as terminal tables that stay short however large the campaign is."""

import numpy as np

from monitor.cli.cells import MAX_TASK_TYPES, TOO_FEW, say_left_out, short
from monitor.cli.terminal import heading, say, table
from monitor.figures import Figures
from monitor.ratings import Codebook
from monitor.stats.agreement import Agreement
from monitor.stats.agreement_pairs import Pairs
from monitor.stats.intervals import with_interval
from monitor.stats.reliability import alpha_basis, main_alpha
from monitor.wording import coefficient, counted, percent

FEW_ITEMS = 100
MAX_PAIRS = 10
ALL_AGREEMENT = "monitor export agreement"
ALL_PAIRS = "monitor export pairs"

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
# With two labels, every way of measuring distance gives the nominal figure.
_NEED_THREE_LABELS = ("alpha_present", "alpha_ordinal", "alpha_interval", "fleiss_kappa_present")


def show_agreement(figures: Figures) -> None:
    overall, anchors = figures.agreement, figures.anchor_agreement
    heading("Agreement")
    if not overall.items:
        say("No item has two ratings, so agreement is unknown. Give the raters some anchors.")
        return
    if overall.items < FEW_ITEMS:
        say(f"It rests on only {counted(overall.items, 'shared item')}, so it is rough.", "yellow")
    repeated = _NEED_THREE_LABELS if len(figures.codebook.scale.labels) <= 2 else ()
    scopes = {counted(overall.items, "shared item"): overall}
    if anchors:
        scopes[counted(anchors.items, "shared anchor")] = anchors
    table(
        ["with 95% intervals", *scopes],
        [
            [title, *(with_interval(getattr(each, name)) for each in scopes.values())]
            for name, title in _COEFFICIENTS.items()
            if getattr(overall, name) and name not in repeated
        ],
    )
    if overall.alpha is None:
        say("Every answer on them is the same, so agreement beyond chance is undefined.")
    _show_task_types(figures.by_task_type, figures.codebook)
    _show_pairs("Pairs of raters", figures.pairs, figures.codebook)
    _show_pairs("Pairs of raters on anchors", figures.anchor_pairs, figures.codebook)


def _show_task_types(by_task_type: dict[str, Agreement], codebook: Codebook) -> None:
    shared = {name: each for name, each in by_task_type.items() if each.items >= TOO_FEW}
    if len(by_task_type) == 1 or not shared:
        return
    largest = sorted(sorted(shared, key=lambda name: -shared[name].items)[:MAX_TASK_TYPES])
    heading("Agreement within task types")
    table(
        ["task type", "shared items", f"alpha on {alpha_basis(codebook.scale)}"],
        [
            [
                short(name),
                f"{each.items:,}",
                with_interval(main_alpha(each, codebook.scale)),
            ]
            for name, each in shared.items()
            if name in largest
        ],
    )
    say_left_out(len(largest), len(by_task_type), "task types, the most shared", ALL_AGREEMENT)


def _show_pairs(title: str, pairs: Pairs, codebook: Codebook) -> None:
    if not len(pairs):
        return
    shown = pairs
    if len(pairs) > MAX_PAIRS:
        # The top of the interval, unlike kappa itself, is not low merely for lack of items.
        shown = pairs[np.lexsort((-pairs.n, pairs.kappa.value, pairs.kappa.high))[:MAX_PAIRS]]
    weighted = codebook.scale.ordinal and len(codebook.scale.labels) > 2
    width = 12 if weighted else 18
    heading(title if codebook.scale.present is None else f"{title}, present or not")
    table(
        ["rater", "rater", "items", "agree", "Cohen's kappa", *["weighted"] * weighted],
        [
            [
                short(codebook.raters[shown.a[index]], width),
                short(codebook.raters[shown.b[index]], width),
                f"{shown.n[index]:,}",
                percent(shown.agreement.value[index]),
                with_interval(shown.kappa.at(index)),
                *[coefficient(shown.weighted_kappa.value[index])] * weighted,
            ]
            for index in range(len(shown))
        ],
        left=2,
    )
    say_left_out(len(shown), len(pairs), "pairs, by kappa's upper bound, lowest first", ALL_PAIRS)
