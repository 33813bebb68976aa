"""Figures as terminal tables that stay short however large the campaign is."""

from collections import defaultdict
from collections.abc import Sequence

from monitor.cli.agreement_tables import ALL_AGREEMENT, show_agreement
from monitor.cli.cells import say_left_out, short
from monitor.cli.rate_tables import show_rates
from monitor.cli.terminal import heading, say, table
from monitor.figures import Figures
from monitor.stats.intervals import with_interval
from monitor.wording import listed, percent

MAX_QUESTIONS = 15


def show_figures(*questions: Figures) -> None:
    """One question in full, or a line for each of several."""
    rated = [figures for figures in questions if figures.rates]
    if len(rated) > 1:
        _show_questions(rated)
    elif rated:
        [figures] = rated
        show_rates(figures)
        show_agreement(figures)


def _show_questions(questions: Sequence[Figures]) -> None:
    def line(figures: Figures) -> list[str]:
        answers = [rate.cumulative for rate in figures.rater_rates]
        n = sum(each.n for each in answers)
        present = sum(each.present or 0 for each in answers)
        return [
            _name(figures),
            f"{n:,}",
            percent(None if figures.codebook.scale.present is None else present / n),
            f"{figures.agreement.items:,}",
            with_interval(figures.alpha),
        ]

    heading("Questions")
    header = ["question", "ratings", "present", "shared", "alpha (95% interval)"]
    shown = questions[:MAX_QUESTIONS]
    table(header, map(line, shown))
    _say_which_alpha(shown)
    say_left_out(len(shown), len(questions), "questions", ALL_AGREEMENT)
    say("For each rater's figures on one of them: monitor check --question NAME", "dim")


def _say_which_alpha(questions: Sequence[Figures]) -> None:
    by_basis = defaultdict(list)
    for figures in questions:
        by_basis[figures.alpha_on].append(_name(figures))
    for basis, names in by_basis.items():
        which = f" for {listed(names, MAX_QUESTIONS)}" if len(by_basis) > 1 else ""
        say(f"Alpha is on {basis}{which}.", "dim")


def _name(figures: Figures) -> str:
    return short(figures.codebook.question or "(unnamed)", 27)
