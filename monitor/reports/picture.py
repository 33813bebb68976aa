"""A picture of a finding, for messages."""

import warnings
from io import BytesIO

import numpy as np

from monitor.campaign import Overview
from monitor.findings import Finding
from monitor.ratings import Codebook, name_codes
from monitor.reports.measures import Scope
from monitor.reports.palette import rater_colours
from monitor.reports.team import SMALL_TEAM, Cell, Comparison, line_up
from monitor.wording import listed, percent

_NAME_WIDTH, _TITLE_WIDTH = 24, 56
_GREY = "#566072"


def alert_chart(finding: Finding, overview: Overview) -> bytes | None:
    """A PNG of the raters' rates side by side, for a gap. Counts cannot picture the other kinds."""
    tallies = {tally.codebook.question: tally for tally in overview.tallies if tally.counts.any()}
    if finding.kind != "gap" or not (tally := tallies.get(finding.question)):
        return None
    team = line_up(tally, (), rater_colours(overview.verdicts, [tally.codebook]))
    named = [rater for rater in team.raters if rater.name in finding.raters]
    others = [rater for rater in team.raters if rater.name not in finding.raters]
    if not named:
        return None
    scope = _scope(finding, tally.codebook)
    shown = max(
        (Comparison(team, measure, scope) for measure in team.measures),
        key=lambda each: each.distance(named[0]),
    )
    cells = [cell for rater in named + others if (cell := shown.cell(rater)).rate][:SMALL_TEAM]
    title = shown.measure.title + (f" on {scope.name}" if scope.name else "")
    return _draw(title, cells, finding.raters) if cells else None


def _scope(finding: Finding, codebook: Codebook) -> Scope:
    """The finding's task types, under their group's name if they make one up."""
    task_types, groups = codebook.task_types, codebook.groups
    in_groups = [code for name in finding.task_types for code in groups.get(name, ())]
    codes = sorted({*name_codes(task_types, finding.task_types), *in_groups})
    if len(codes) in (0, len(task_types)):
        return Scope("", range(len(task_types)))
    group = [name for name, members in groups.items() if sorted(members) == codes][:1]
    return Scope(listed(group or [task_types[code] for code in codes], 2), codes)


def _draw(title: str, cells: list[Cell], flagged: tuple[str, ...]) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 1.2 + 0.45 * len(cells)), dpi=130, layout="constrained")
    axes = figure.subplots()
    for row, cell in enumerate(cells):
        if rate := cell.rate:
            colour = cell.rater.colour
            axes.plot([rate.low, rate.high], [row, row], color=colour, alpha=0.35, linewidth=7)
            axes.plot(rate.value, row, "o", color=colour, markersize=9, clip_on=False)
            text = f"{percent(rate.value)} of {cell.ratings:,}"
            axes.text(1.03, row, text, va="center", fontsize=11)
    names = [" ".join(cell.rater.name.split())[:_NAME_WIDTH] for cell in cells]
    axes.set_yticks(range(len(cells)), names, parse_math=False, fontsize=11)
    for label, cell in zip(axes.get_yticklabels(), cells, strict=True):
        label.set_fontweight("bold" if cell.rater.name in flagged else "normal")
    ticks = np.linspace(0, 1, 5)
    axes.set_xticks(ticks, [percent(tick) for tick in ticks], color=_GREY)
    axes.set(xlim=(0, 1), ylim=(len(cells) - 0.5, -0.5))
    axes.set_xlabel("All ratings so far, with 95% intervals", color=_GREY)
    axes.tick_params(length=0)
    axes.grid(axis="x", color="#dfe3e9")
    axes.spines[:].set_visible(False)
    figure.suptitle(title[:_TITLE_WIDTH], x=0.01, ha="left", fontweight="bold", parse_math=False)
    picture = BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters that matplotlib's font lacks
        figure.savefig(picture, format="png")
    return picture.getvalue()
