"""The `anchors` command."""

from pathlib import Path
from typing import Annotated

from monitor.cli.loop.arguments import Force, open_campaign, share_flag
from monitor.cli.options import AsJson, Log, option, takes_log


@takes_log
def anchors(
    log: Log,
    gap: Annotated[
        str | None, option("15%", "The gap to detect. Default: calibration's max_gap.")
    ] = None,
    count: Annotated[
        int | None, option("N", "How many to propose. Default: enough for the gap.", min=0)
    ] = None,
    out: Annotated[Path | None, option("FILE", "Write them, as CSV or Parquet.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Propose anchor items from pilot ratings, and say who has done the declared ones."""
    from monitor.calibration.anchors.plan import plan_anchors
    from monitor.calibration.export import write_table
    from monitor.cli.destination import check_destination
    from monitor.cli.loop.anchor_tables import show_plan
    from monitor.cli.terminal import print_json

    if out:
        check_destination(out, log.settings, force=force)
    wanted = share_flag("--gap", gap) if gap else log.settings.calibration.max_gap
    with open_campaign(log) as campaign:
        plan = plan_anchors(campaign, wanted, count)
    written = out if out and plan.proposed else None
    if written:
        write_table(plan.table, written)
    if as_json:
        print_json(plan.to_dict())
    else:
        show_plan(plan, written)
