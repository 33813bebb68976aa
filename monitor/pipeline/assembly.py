"""One question's stored answers -> Ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from monitor.campaign import Tally
from monitor.config import Settings
from monitor.pipeline.questions import Question
from monitor.pipeline.side_tables import SideTables
from monitor.pipeline.spellings import Spellings
from monitor.ratings import (
    NO_GOLD,
    ONLY_TASK_TYPE,
    Codebook,
    Ints,
    Ratings,
    find_superseded,
    name_codes,
)
from monitor.store.answers import Columns, fetch_answers
from monitor.store.checkpoints import Checkpoint
from monitor.store.coding import UNTIMED
from monitor.store.database import Database

BLANK_TASK_TYPE = "(none)"


@dataclass(frozen=True)
class Stretch:
    """Ratings, with what ties them to the store."""

    ratings: Ratings
    rater_keys: tuple[str, ...]
    task_type_keys: tuple[str, ...]
    stored: Columns  # the extra columns that were asked for


@dataclass(frozen=True)
class Assembler:
    database: Database
    settings: Settings
    side_tables: SideTables

    def stretch(
        self, question: Question, *, after: Checkpoint | None = None, extra: Sequence[str] = ()
    ) -> Stretch:
        """All the answers; or those after a checkpoint, behind the earlier ones on their items."""
        optional = ["moment" if name == "time" else name for name in question.optional_columns]
        columns = fetch_answers(
            self.database,
            question.counted,
            list(dict.fromkeys(["rater", "item", "task_type", "label", *optional, *extra])),
            tie_order=question.tie_order,
            since=after.moment if after else None,
        )
        raters = question.raters.by_first_appearance(
            columns["rater"], after=after.raters if after else ()
        )
        task_types = question.task_types.by_first_appearance(
            columns["task_type"], after=after.task_types if after else ()
        )
        rater, item = raters.code[columns.pop("rater")], columns.pop("item")
        anchor = columns.get("anchor")
        if (listed := self.side_tables.anchors) is not None:
            anchor = listed[item] if anchor is None else listed[item] | anchor
        ratings = Ratings(
            self._codebook(question, raters, task_types),
            rater=rater,
            item=item,
            task_type=task_types.code[columns.pop("task_type")],
            label=question.label_code[columns.pop("label")],
            superseded=find_superseded(rater, item),
            time=_times(columns["moment"]) if "moment" in optional else None,
            duration=columns.get("duration"),
            clip_length=columns.get("clip_length"),
            gold=self._gold(question, item, columns.get("gold")),
            anchor=anchor,
        )
        return Stretch(
            ratings, raters.keys, task_types.keys, {name: columns[name] for name in extra}
        )

    def tally(self, question: Question) -> Tally:
        census, codebook = question.census, self.codebook(question)
        shape = len(codebook.raters), len(codebook.task_types), len(codebook.scale.labels)
        cells = (
            question.raters.code[census["rater"]],
            question.task_types.code[census["task_type"]],
            question.label_code[census["label"]],
        )
        counts = np.zeros(shape, dtype=np.int64)
        np.add.at(counts, cells, census["answers"] * ~census["superseded"])
        return Tally(codebook, counts)

    def codebook(self, question: Question) -> Codebook:
        """With raters and task types in order of name."""
        return self._codebook(question, question.raters, question.task_types)

    def _codebook(self, question: Question, raters: Spellings, task_types: Spellings) -> Codebook:
        blank = ONLY_TASK_TYPE if len(task_types.names) == 1 else BLANK_TASK_TYPE
        types = tuple(name or blank for name in task_types.names)
        groups = {name: name_codes(types, listed) for name, listed in self.settings.groups.items()}
        return Codebook(
            raters.names,
            types,
            question.scale,
            self.side_tables.items,
            question.name,
            groups={name: codes for name, codes in groups.items() if codes},
            traits=self.side_tables.traits(raters.keys),
        )

    def _gold(self, question: Question, item: Ints, in_log: Ints | None) -> Ints | None:
        gold = None if in_log is None else question.gold_code[in_log]
        if not question.gold_answers:
            return gold
        given = fetch_answers(
            self.database, question.by_gold_rater, ["item", "label"], tie_order=question.tie_order
        )
        latest = ~find_superseded(np.zeros_like(given["item"]), given["item"])
        by_item = np.full(self.side_tables.items.count, NO_GOLD, dtype=np.int32)
        by_item[given["item"][latest]] = question.label_code[given["label"][latest]]
        return by_item[item] if gold is None else np.where(gold == NO_GOLD, by_item[item], gold)


def _times(moment: Ints) -> NDArray[np.datetime64]:
    times = moment.view("datetime64[us]")
    untimed = int(np.searchsorted(moment, UNTIMED // 2))
    if untimed:
        times = times.copy()
        times[:untimed] = np.datetime64("NaT")
    return times
