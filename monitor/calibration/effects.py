"""Whether what a note records made a difference."""

from collections.abc import Sequence

import numpy as np

from monitor.calibration.readings import telling_reading
from monitor.calibration.stretches import Stretches
from monitor.calibration.timeline import concerned, moment_row, note_row, scope
from monitor.calibration.verdicts import MIN_RATINGS, Effect, Reading, conclude
from monitor.campaign import Campaign
from monitor.findings import Finding
from monitor.ratings import Bools, Ints, Ratings, name_codes
from monitor.store.notes import Note

USUAL_STRETCH = 200  # a rater's ratings before the note, where no alert dates the trouble
LONGEST_STRETCH = 500
TEAM_STRETCH = 2000
_PEER_RATINGS = 300  # the fewest to take on each side, since colleagues may work other hours


def note_effect(
    ratings: Ratings, note: Note, findings: Sequence[Finding], notes: Sequence[Note] = ()
) -> tuple[Effect, ...]:
    """A verdict for each rater that the note names, or on the team's agreement and rate.

    `ratings` should include superseded answers. A rater's next note in `notes` ends the time
    after this one, so that it is not credited with what the next one did.
    """
    row = note_row(ratings, note)
    if row is None:
        reason = "The log has no times, so the note has no place in it."
        return (Effect(ratings.codebook.question, None, "not enough evidence", reason),)
    if not note.raters:
        return _team_effects(ratings[: _next_row(ratings, row, notes, None)], row)
    named, names = concerned(ratings, note.raters), ratings.codebook.raters
    return tuple(
        _rater_effect(
            ratings[: _next_row(ratings, row, notes, code)],
            row,
            code,
            named,
            _prompting(ratings, row, code, findings),
        )
        for code in sorted(named, key=names.__getitem__)
    )


def campaign_effects(campaign: Campaign, notes: Sequence[Note]) -> list[tuple[Note, list[Effect]]]:
    """Each note, with what followed it on each question of a judged campaign."""
    return [
        (
            note,
            [
                effect
                for ratings in campaign.questions
                for effect in note_effect(ratings, note, campaign.findings, notes)
            ],
        )
        for note in notes
    ]


def _next_row(ratings: Ratings, row: int, notes: Sequence[Note], rater: int | None) -> int:
    own = (each for each in notes if rater in name_codes(ratings.codebook.raters, each.raters))
    relevant = (each for each in notes if not each.raters) if rater is None else own
    rows = (note_row(ratings, each) or 0 for each in relevant)
    return min((later for later in rows if later > row), default=len(ratings))


def _prompting(
    ratings: Ratings, row: int, rater: int, findings: Sequence[Finding]
) -> Finding | None:
    """The first finding on the rater that was under way when the note was written."""
    for finding in findings:
        if (
            finding.question == ratings.codebook.question
            and ratings.codebook.raters[rater] in finding.raters
            and moment_row(ratings, finding.onset) < row
            and (finding.ended is None or moment_row(ratings, finding.ended) >= row)
        ):
            return finding
    return None


def _team_effects(ratings: Ratings, row: int) -> tuple[Effect, ...]:
    rows = np.arange(max(row - TEAM_STRETCH, 0), min(row + TEAM_STRETCH, len(ratings)))
    sides = Stretches.around(ratings, rows, row)
    everyone = np.ones(len(sides.item), dtype=bool)
    readings = [
        Reading("agreement", "higher", sides.of_team(sides.accuracy(everyone))),
        Reading(sides.yardstick.measure, "none", sides.of_team(sides.scores)),
    ]
    usable = [reading for reading in readings if reading.is_usable] or readings[:1]
    return tuple(
        conclude(ratings.codebook.question, None, each, row / TEAM_STRETCH + 1) for each in usable
    )


def _rater_effect(
    ratings: Ratings, row: int, rater: int, named: Sequence[int], finding: Finding | None
) -> Effect:
    task_types = scope(ratings, finding) if finding else ()
    in_scope = np.isin(ratings.task_type, task_types) if task_types else np.ones(len(ratings), bool)
    own = np.flatnonzero(in_scope & (ratings.rater == rater))
    split = int(np.searchsorted(own, row))
    length = USUAL_STRETCH
    if finding:
        since_onset = split - int(np.searchsorted(own, moment_row(ratings, finding.onset)))
        length = min(max(since_onset, 2 * MIN_RATINGS), LONGEST_STRETCH)
    own = own[max(split - length, 0) : split + LONGEST_STRETCH]

    # Others named in the note may have moved too, so they are no reference, if anyone else is.
    is_peer = in_scope & ~np.isin(ratings.rater, named)
    if not is_peer.any():
        is_peer = in_scope & (ratings.rater != rater)
    sides = Stretches.around(ratings, np.union1d(own, _alongside(own, is_peer, row)), row)
    # The note might have followed a bad stretch of any rater, at any time, on other task types.
    stretches = len(ratings.codebook.raters) * max(split / length, 1)
    stretches *= len(ratings.codebook.task_types) if task_types else 1
    reading = telling_reading(sides, rater, finding.kind if finding else None, ratings)
    return conclude(ratings.codebook.question, ratings.codebook.raters[rater], reading, stretches)


def _alongside(own: Ints, is_peer: Bools, row: int) -> Ints:
    """The peers' rows over the same stretch of the log."""
    peers = np.flatnonzero(is_peer)
    first, split, end = np.searchsorted(peers, [own.min(initial=row), row, own.max(initial=row)])
    return peers[max(min(first, split - _PEER_RATINGS), 0) : max(end, split + _PEER_RATINGS)]
