"""The `calibrate` command."""

from typing import Annotated

import typer

from monitor.cli.loop.arguments import history_of, open_campaign, share_flag
from monitor.cli.options import AsJson, Log, option, takes_log


@takes_log
def calibrate(
    log: Log,
    only: Annotated[list[str] | None, option("RATER", "Judge only these raters.")] = None,
    max_gap: Annotated[str | None, option("15%", "The furthest from the panel.")] = None,
    min_accuracy: Annotated[str | None, option("70%", "The least share right.")] = None,
    min_kappa: Annotated[str | None, option("0.2", "The least kappa; 0 is off.")] = None,
    as_json: AsJson = False,
) -> None:
    """Pass or hold each rater, or ask for more anchors. Exits 1 unless all of them pass.

    With no SOURCE it reads the stored campaign, as of the last `monitor run`.
    """
    from monitor.calibration.gate.roster import judge_roster
    from monitor.cli.loop.roster_tables import show_roster
    from monitor.cli.terminal import print_json

    typed = {"max_gap": max_gap, "min_accuracy": min_accuracy, "min_kappa": min_kappa}
    given = {
        key: share_flag(f"--{key.replace('_', '-')}", text) for key, text in typed.items() if text
    }
    limits = log.settings.calibration.model_copy(update=given)
    history = history_of(log)
    with open_campaign(log) as campaign:
        roster = judge_roster(campaign, limits, history, only or ())
    if as_json:
        print_json(roster.to_dict())
    else:
        show_roster(roster)
    raise typer.Exit(0 if roster.all_pass else 1)
