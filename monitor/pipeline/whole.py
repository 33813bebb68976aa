"""One look at a whole log, for check, replay, status and reports."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from monitor import rules, sources
from monitor.campaign import Campaign
from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.pipeline.accounts import REJECTIONS_LISTED, account, inferences
from monitor.pipeline.assembly import Assembler
from monitor.pipeline.misspellings import refuse_misspelt_names
from monitor.pipeline.questions import survey
from monitor.pipeline.side_tables import SideTables
from monitor.sources.instalments import Indivisible, huge_file, stage_instalments
from monitor.staging import Reading
from monitor.store.answers import read_rejections
from monitor.store.database import Database, moved_to_disk
from monitor.store.merge import has_answers, merge_instalment, merge_staged
from monitor.wording import counted

if TYPE_CHECKING:
    import pandas as pd


def load(
    database: Database,
    settings: Settings,
    reading: Reading | None = None,
    *,
    frame: "pd.DataFrame | None" = None,
) -> None:
    """Fill an empty scratch store. Any source that cannot be read is an error."""
    reading = reading or Reading()
    if frame is not None or not _load_in_instalments(database, settings, reading):
        intake = sources.stage(database, settings, reading, frame=frame)
        for failure in intake.failures:
            raise MonitorError(failure.reason)
        merge_staged(database, intake.deliveries)
    if not has_answers(database):
        _refuse_if_rejected(database)
        if settings.question and not reading.live:
            raise MonitorError(f"No rating answers the question {settings.question!r}.")
    refuse_misspelt_names(database, settings, is_finished=True)


def _load_in_instalments(database: Database, settings: Settings, reading: Reading) -> bool:
    """Whether the log is a huge file, and could be loaded a part at a time."""
    huge = huge_file(settings, reading)
    if huge is None:
        return False
    try:
        with moved_to_disk(database) as connect:
            stage_instalments(connect, settings, huge, merge_instalment)
    except Indivisible:
        return False
    return True


def _refuse_if_rejected(database: Database) -> None:
    """With every row set aside, "no alerts" would be a false comfort."""
    rejected, rejections = read_rejections(database, (), limit=1)
    for first in rejections:
        raise MonitorError(
            f"No row could be read ({counted(rejected, 'row')} set aside). {first.source}, "
            f"line {first.line}: {first.reason}.\n"
            "Name the right column with its flag, or leave the time out with --time @none."
        )


def read_campaign(
    database: Database,
    settings: Settings,
    *,
    until: datetime | None = None,
    every: int | None = None,
    judge: bool = True,
    rejections: int | None = REJECTIONS_LISTED,
) -> Campaign:
    """The campaign as of the ratings timed before `until`, looked at every so many ratings."""
    found = survey(database, settings, until)
    assembler = Assembler(database, settings, SideTables.read(database, settings))
    questions = tuple(assembler.stretch(question).ratings for question in found.questions)
    standing = sum(len(each) - int(each.superseded.sum()) for each in questions)
    ledger, rejected = account(database, found, standing=standing, listed=rejections)
    inferred = tuple(inferences(database, settings, found, questions))
    campaign = Campaign(settings, questions, ledger, rejected, inferred)
    return judged(campaign, every=every) if judge else campaign


def judged(campaign: Campaign, *, every: int | None = None) -> Campaign:
    assessments = [
        rules.assess(ratings, campaign.settings, questions=len(campaign.questions), every=every)
        for ratings in campaign.questions
    ]
    return replace(
        campaign,
        findings=tuple(finding for each in assessments for finding in each.findings),
        verdicts=tuple(verdict for each in assessments for verdict in each.verdicts),
    )
