"""Answers that were changed after they were first given."""

from collections.abc import Sequence

from monitor.sources.platforms.answers import Answer, Files


def credit_edits(answers: Sequence[Answer]) -> Sequence[Answer]:
    """Edited answers are their editor's, if the editor is a rater with no answer on that item.

    The rest keep their `editor`, and are rejected: a lead who only corrects is no rater.
    """
    editors = {answer.editor for answer in answers} - {None}
    if not editors:
        return answers
    rated = {(each.rater, each.item) for each in answers if each.rater in editors}
    editors &= {rater for rater, _ in rated}
    credited = []
    for answer in answers:
        if answer.editor in editors and (answer.editor, answer.item) not in rated:
            rated.add((answer.editor, answer.item))
            answer = answer._replace(rater=answer.editor, editor=None, duration=None)
        credited.append(answer)
    return credited


def latest_versions(files: Files) -> Files:
    """Let an older export tell an answer as a newer one does, for a revision keeps its time."""

    def key(answer: Answer) -> tuple[str | None, ...]:
        return answer.id, answer.rater, answer.time, answer.editor

    if len(files) == 1:
        return files
    revised = sorted((a for file in files for a in file if a.id and a.revised), key=_revised)
    latest = {key(answer): answer for answer in revised}
    return [
        [_as_revised(answer, latest.get(key(answer), answer)) for answer in file] for file in files
    ]


def _revised(answer: Answer) -> str:
    return answer.revised or ""


def _as_revised(answer: Answer, latest: Answer) -> Answer:
    if _revised(latest) <= _revised(answer):
        return answer
    return answer._replace(ticks=latest.ticks, duration=latest.duration)
