"""The `note` command."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import typer

from monitor.cli.options import RULES_FILE, AsJson, RulesFile, option, settings_in_force
from monitor.errors import MonitorError


def note(
    text: Annotated[str | None, typer.Argument(help="What was done.")] = None,
    rater: Annotated[list[str] | None, option("NAME", "Whom for. Default: everyone.")] = None,
    kind: Annotated[
        Literal["coaching", "equipment", "guideline"] | None,
        typer.Option(help="Default: coaching with --rater, else guideline."),
    ] = None,
    at: Annotated[str | None, option("TIME", "When: '2026-04-07 14:30'. Default: now.")] = None,
    remove: Annotated[int | None, option("ID", "Delete a note.", min=1, max=10**9)] = None,
    rules_file: RulesFile = RULES_FILE,
    as_json: AsJson = False,
) -> None:
    """Record coaching, equipment or a guideline change. With no TEXT, say what each note did."""
    from monitor import pipeline
    from monitor.calibration.effects import campaign_effects
    from monitor.calibration.noting import draft_note
    from monitor.cli.loop.note_lines import show_effects, show_noted
    from monitor.cli.terminal import say
    from monitor.store.database import open_store, transaction
    from monitor.store.job_state import mark_news
    from monitor.store.notes import add_note, load_notes, remove_note

    if text is None and (rater or kind or at):
        raise MonitorError('Say what was done: monitor note "Went through 20 clips" --rater NAME')
    if text is not None and remove:
        raise MonitorError("Give a note's text or --remove, not both.")
    settings, now = settings_in_force(rules_file), datetime.now(UTC)
    with open_store(settings.database) as database:
        if remove:
            with transaction(database):
                remove_note(database, remove)
                mark_news(database, now)
            say(f"Removed note {remove}.")
        elif text is None:
            campaign = pipeline.read_campaign(database, settings)
            show_effects(campaign_effects(campaign, load_notes(database)), settings.zone, as_json)
        else:
            with transaction(database):
                overview = pipeline.overview(database, settings)
                draft = draft_note(overview, text, raters=rater or (), kind=kind, at=at, now=now)
                added = add_note(database, draft)
                mark_news(database, now)
            show_noted(added, overview, as_json)
