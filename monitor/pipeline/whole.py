"""One look at a whole log, for check, replay, status and reports."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from monitor import rules, sources
from monitor.campaign import Campaign
from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.pipeline.accounts import account, inferences
from monitor.pipeline.assembly import Assembler
from monitor.pipeline.questions import survey
from monitor.pipeline.side_tables import SideTables
from monitor.scales import label_key, name_key
from monitor.staging import Reading
from monitor.store.answers import read_terms
from monitor.store.database import Database
from monitor.store.merge import merge_staged
from monitor.store.sources import switch_mapping

if TYPE_CHECKING:
    import pandas as pd


def load(
    database: Database,
    settings: Settings,
    *,
    frame: "pd.DataFrame | None" = None,
    progress: Callable[[str, float], None] = Reading.progress,
) -> None:
    """Fill an empty store. Any source that cannot be read is an error."""
    if frame is None and not settings.sources:
        raise MonitorError("No source is set. Name a log, or list one under `sources`.")
    intake = sources.stage(database, settings, Reading(progress=progress), frame=frame)
    for failure in intake.failures:
        raise MonitorError(failure.reason)
    switch_mapping(database, "one look")
    merge_staged(database, intake.deliveries)
    _refuse_misspelt_names(settings, read_terms(database)[1:])


def read_campaign(
    database: Database,
    settings: Settings,
    *,
    until: datetime | None = None,
    every: int | None = None,
    judge: bool = True,
) -> Campaign:
    """The campaign as of the ratings timed before `until`, looked at every so many ratings."""
    found = survey(database, settings, until)
    assembler = Assembler(database, settings, SideTables.read(database, settings))
    questions = tuple(assembler.stretch(question).ratings for question in found.questions)
    standing = sum(len(each) - int(each.superseded.sum()) for each in questions)
    ledger, rejections = account(database, found, standing=standing)
    inferred = tuple(inferences(database, settings, found, questions))
    campaign = Campaign(settings, questions, ledger, rejections, inferred)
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


def _refuse_misspelt_names(settings: Settings, terms: list[str]) -> None:
    if not terms:
        return
    if settings.gold_rater and name_key(settings.gold_rater) not in map(name_key, terms):
        raise MonitorError(f"The gold rater {settings.gold_rater!r} gave no answer in this log.")
    known = set(map(label_key, terms))
    unseen = [label for label in settings.present if label_key(label) not in known]
    if unseen and not settings.absent and not settings.scale:
        raise MonitorError(
            f"No answer has the present label {unseen[0]!r}. {suggestion(unseen[0], terms)}"
        )
