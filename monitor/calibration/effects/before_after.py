"""Choosing the ratings on which a note is judged."""

from collections.abc import Iterable, Sequence

import numpy as np

from monitor.calibration.effects.conclusion import conclude
from monitor.calibration.effects.readings import MIN_RATINGS, Reading, telling_reading
from monitor.calibration.effects.stretches import Stretches
from monitor.calibration.timeline import moment_row, note_row, scope
from monitor.calibration.verdicts import Effect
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
        for_everyone = (each for each in notes if not each.raters)
        return _team_effects(_until_next(ratings, row, for_everyone), row)
    names = ratings.codebook.raters
    named = name_codes(names, note.raters)

    def effect_on(rater: int) -> Effect:
        own = (each for each in notes if rater in name_codes(names, each.raters))
        finding = _prompting(ratings, row, rater, findings)
        return _rater_effect(_until_next(ratings, row, own), row, rater, named, finding)

    return tuple(map(effect_on, sorted(named, key=names.__getitem__)))


def campaign_effects(campaign: Campaign, notes: Sequence[Note]) -> list[tuple[Note, list[Effect]]]:
    """Each note, with what followed it on each question of a judged campaign."""

    def effects(note: Note) -> list[Effect]:
        found = (note_effect(each, note, campaign.findings, notes) for each in campaign.questions)
        return [effect for on_question in found for effect in on_question]

    return [(note, effects(note)) for note in notes]


def _until_next(ratings: Ratings, row: int, notes: Iterable[Note]) -> Ratings:
    """The log up to the first of the notes that comes after the row."""
    rows = (note_row(ratings, each) or 0 for each in notes)
    return ratings[: min((later for later in rows if later > row), default=len(ratings))]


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
    readings = [
        Reading("agreement", "higher", sides.of_team(sides.accuracy())),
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
