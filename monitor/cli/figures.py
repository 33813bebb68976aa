"""Figures as terminal tables that stay short however large the campaign is."""

from collections.abc import Sequence

from monitor.cli.agreement_tables import ALL_AGREEMENT, show_agreement
from monitor.cli.cells import say_left_out, short
from monitor.cli.rate_tables import show_rates
from monitor.cli.terminal import heading, say, table
from monitor.figures import Figures
from monitor.stats.intervals import with_interval
from monitor.wording import percent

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
            short(figures.codebook.question or "(unnamed)", 27),
            f"{n:,}",
            percent(None if figures.codebook.scale.present is None else present / n),
            f"{figures.agreement.items:,}",
            with_interval(figures.agreement.alpha),
        ]

    heading("Questions")
    header = ["question", "ratings", "present", "shared", "alpha (95% interval)"]
    table(header, map(line, questions[:MAX_QUESTIONS]))
    say_left_out(MAX_QUESTIONS, len(questions), "questions", ALL_AGREEMENT)
    say("For each rater's figures on one of them, add --question NAME.", "dim")
