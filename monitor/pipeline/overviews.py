"""The stored campaign's counts and findings, brought up to date without reading it all."""

from itertools import product

from monitor.campaign import Overview
from monitor.config import Settings
from monitor.pipeline.accounts import account
from monitor.pipeline.assembly import Assembler
from monitor.pipeline.folding import Fold
from monitor.pipeline.questions import survey
from monitor.pipeline.side_tables import SideTables
from monitor.store.answers import last_answer_time
from monitor.store.database import Database
from monitor.store.merge import Change

NEVER = 2**62


def take_overview(
    database: Database,
    settings: Settings,
    settings_digest: str,
    change: Change,
    owed: int | None,
) -> tuple[Overview, int]:
    """Also how many of the changed answers are ratings. `owed` is a moment to refold from."""
    found = survey(database, settings)
    assembler = Assembler(database, settings, SideTables.read(database, settings))
    assessments = []
    for question in found.questions:
        moments = [change.since.get(term, NEVER) for term in question.counted.questions]
        fold = Fold(assembler, question, len(found.questions), settings_digest)
        assessments.append(fold.judge(changed_from=min(*moments, NEVER if owed is None else owed)))
    found = survey(database, settings)  # judging has marked the newly superseded answers
    tallies = tuple(map(assembler.tally, found.questions))
    standing = sum(int(tally.counts.sum()) for tally in tallies)
    new_ratings = sum(
        change.answers.get(terms, 0)
        for question in found.questions
        for terms in product(question.counted.questions, question.counted.labels)
    )
    overview = Overview(
        settings,
        tallies,
        *account(database, found, standing=standing),
        last_rating=last_answer_time(database),
        findings=tuple(finding for each in assessments for finding in each.findings),
        verdicts=tuple(verdict for each in assessments for verdict in each.verdicts),
    )
    return overview, new_ratings
