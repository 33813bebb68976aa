"""Finding the rater, the item and the answers, which every figure rests on."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.sources.formats import Format
from monitor.sources.layout import NO_COLUMN, PATH_RATERS, SHEET_COLUMN, Answer
from monitor.sources.names import CANONICAL, named_as
from monitor.sources.table import Table, column_key
from monitor.wording import listed

_REMARK = re.compile("comment|feedback|remark|note|reason|explanation|rationale", re.IGNORECASE)
_ENOUGH_PAIRS = 100
_FAR_MORE_AGREEMENT = 0.2


@dataclass(frozen=True)
class Roles:
    """A flag settles a role; else the format does; else an ordinary name that has no rival."""

    table: Table
    settings: Settings
    format: Format

    def rater(self) -> str:
        named = self.settings.rater or self.format.rater
        if named in PATH_RATERS:
            return named
        if self.settings.rater:
            return self.table[self.settings.rater].name
        if found := self.declared(named) or self.by_name("rater"):
            return found
        raise self._unnamed(
            "says who rated. Name it with --rater, or use --rater @file, --rater @folder, "
            "or --wide for a column per rater"
        )

    def item(self, rater: str | None, taken: Sequence[str] = ()) -> tuple[str, ...]:
        if self.settings.item:
            names = [self.table.matching([name]) or [name] for name in self.settings.item]
            return tuple(self.table[name].name for each in names for name in each)
        declared = self.table.matching(self.format.item)
        if any(any(self.table.values(name)) for name in declared):
            return tuple(declared)
        if declared := self.table.matching(self.format.inputs) or declared:
            return tuple(declared)
        free = [name for name in self._free() if name not in taken]
        if found := self.by_name("item", free) or self._bare_id(rater):
            return (found,)
        if content := named_as("content", free) or (free if not rater and len(free) == 1 else []):
            return tuple(content)
        raise self._unnamed("says what was rated. Name one or more with --item")

    def missing_key_part(
        self, rater: str, key: Sequence[str], label: str, used: Sequence[str]
    ) -> str | None:
        """A column that tells apart most "repeats", as the emotion that a clip is rated for."""
        slot = [name for name in (rater, *key) if name not in PATH_RATERS]
        rows = len(self.table.sample)
        repeats = rows - self.distinct(*slot)
        if repeats < 3:
            return None
        for name in self.table.names:
            is_category = name not in used and self.distinct(name) <= rows / 2
            if not is_category or rows - self.distinct(*slot, name) > repeats / 10:
                continue
            # In a crowd few raters meet an item twice, and a session would tell those apart too.
            if repeats >= rows / 10 or self._divides_items(name, key, slot, label):
                return name
        return None

    def rater_columns(self, pattern: str) -> list[str]:
        """A glob leaves out the columns that plainly say what was rated."""
        patterns = self.table.names_in(pattern)
        matches = self.table.matching(patterns)
        unnested = [name for name in matches if "." not in name]  # ann.text may be Ann's answer
        of_item = {*named_as("item", unnested), *named_as("content", unnested)}
        free = set(self._free()) - (of_item - set(map(self.declared, patterns)))
        if columns := [name for name in matches if name in free]:
            return columns
        raise self._unnamed(f"matches --wide {pattern!r}")

    def label_columns(self, key: Sequence[str]) -> tuple[list[str], list[str]]:
        """The columns of answers, and those among a format's answers that are left out."""
        question = self.settings.question
        asked = self._answer_columns(question) if question and not self.format.question else []
        if label := self.settings.label:
            found = [self._answer_columns(each) or [each] for each in self.table.names_in(label)]
            named = [self.table[name].name for each in found for name in each]
            return [name for name in named if name in asked] or named, []
        if asked:
            return asked, []
        if columns := self.table.matching(self.format.labels):
            closed = [name for name in columns if not self._is_remark(name)] or columns
            return closed, [name for name in columns if name not in closed]
        if self.format.bookkeeping:
            return [self._answer_among_inputs(key)], []
        free = [name for name in self._free() if name not in key]
        if guess := self.by_name("label", free) or self.by_name("weak_label", free):
            return [guess], []
        raise self._unnamed("holds the answer. Name it with --label")

    def answers(self, columns: Sequence[str], gold: str | None) -> tuple[Answer, ...]:
        if len(columns) > 1 and gold and "*" not in gold:
            raise MonitorError(
                f"{self.table.name} has several questions, and {gold!r} can be the gold of one. "
                "Pick it with --question, or write a * for the question, as in --gold '*_gold'."
            )
        return tuple(
            Answer(
                column,
                self._question_of(column) if columns[1:] or self._is_asked_for(column) else None,
                gold=self.gold_column(gold, column),
            )
            for column in columns
        )

    def gold_column(self, gold: str | None, label: str) -> str | None:
        """A * in `gold` stands for the label's question."""
        return self.declared(gold and gold.replace("*", self._question_of(label)))

    def question_column(self, item: Sequence[str]) -> str | None:
        if self.settings.question_column == NO_COLUMN:
            return None
        if self.settings.question_column:
            return self.table[self.settings.question_column].name
        if self.format.name:
            return self.declared(self.format.question)
        for name in named_as("question", [name for name in self._free() if name not in item]):
            # An item's own question, as in a quiz, is part of what is rated.
            values, items = set(self.table.values(name)) - {""}, self.distinct(*item)
            follows_item = len(values) > 1 and self.distinct(*item, name) == items
            is_free_text = len(values) > 20 or any(" " in value for value in values)
            items_recur = items <= len(self.table.sample) / 2
            if values and not (follows_item and (is_free_text or items_recur)):
                return name
        return None

    def declared(self, name: str | None) -> str | None:
        """The table's own spelling of a column that it may lack."""
        column = self.table.find(name) if name else None
        return column.name if column else None

    def by_name(self, role: str, among: Sequence[str] | None = None) -> str | None:
        found = named_as(role, self._free() if among is None else among)
        found = [name for name in found if any(self.table.values(name))] or found
        if not found:
            return None
        if role in CANONICAL and column_key(found[0]) == role:
            return found[0]
        # An id and a name for the same things give the same figures.
        interchangeable = role in ("rater", "item") and all(
            self.distinct(name) == self.distinct(*found) for name in found
        )
        if len(found) > 1 and not interchangeable:
            flag = role.removeprefix("weak_").replace("_", "-")
            raise MonitorError(
                f"In {self.table.name}, each of {listed(found, 8)} could be the "
                f"{flag.replace('-', ' ')}. Choose with --{flag}."
            )
        return found[0]

    def distinct(self, *columns: str) -> int:
        return len(set(zip(*map(self.table.values, columns), strict=True)))

    def _pairs(self, *columns: str) -> int:
        """How many pairs of rows are alike in these columns."""
        alike = Counter(zip(*map(self.table.values, columns), strict=True))
        return sum(comb(rows, 2) for rows in alike.values())

    def _divides_items(
        self, name: str, key: Sequence[str], slot: Sequence[str], label: str
    ) -> bool:
        """Whether a column cuts items into parts, with far more agreement within than across."""
        within = self._pairs(*key, name)
        across = self._pairs(*key) - within
        # A column that restates the label tells apart only the answers that changed.
        may_restate_label = self._pairs(*slot, label, name) == self._pairs(*slot, label)
        if may_restate_label or within < _ENOUGH_PAIRS or across < max(_ENOUGH_PAIRS, within / 2):
            return False
        agree_within = self._pairs(*key, name, label)
        agree_across = self._pairs(*key, label) - agree_within
        return agree_within / within - agree_across / across > _FAR_MORE_AGREEMENT

    def _free(self) -> list[str]:
        """The log's own columns that no flag has claimed."""
        flags = self.settings
        named = (flags.rater, flags.label, flags.time, flags.gold, flags.task_type, flags.duration)
        others = (flags.clip_length, flags.anchor_column, flags.question_column, *flags.item)
        claimed = {self.declared(name) for name in (*named, *others, SHEET_COLUMN)}
        return [name for name in self.table.names if name not in claimed]

    def _bare_id(self, rater: str | None) -> str | None:
        """`id` may number the rows, so it is the item only if it recurs or a row is an item."""
        name = self.declared("id")
        row_is_item = rater is None or rater in PATH_RATERS
        recurs = name and self.distinct(name) < len(self.table.sample)
        return name if row_is_item or recurs else None

    def _answer_columns(self, name: str) -> list[str]:
        """A column by its name, a glob, or its question: `radio` is MTurk's `Answer.radio`."""
        prefixed = [glob.replace("*", name) for glob in self.format.labels if "*" in glob]
        return self.table.matching(prefixed) or self.table.matching([name])

    def _question_of(self, column: str) -> str:
        prefixes = [glob[:-1].lower() for glob in self.format.labels if glob.endswith("*")]
        return next((column[len(p) :] for p in prefixes if column.lower().startswith(p)), column)

    def _is_asked_for(self, column: str) -> bool:
        asked = self.settings.question
        return asked is not None and column in self._answer_columns(asked)

    def _is_remark(self, name: str) -> bool:
        answers = Counter(filter(None, self.table.values(name)))
        is_varied = len(answers) > max(20, answers.total() / 2)
        return is_varied or bool(_REMARK.search(name))

    def _answer_among_inputs(self, key: Sequence[str]) -> str:
        """Inputs are the same for all of an item's raters, so only an answer can differ."""
        own = (self.format.time, self.format.duration, *self.format.bookkeeping)
        known = {*key, *self.table.matching(filter(None, own))}
        columns = [name for name in self._free() if name not in known]
        if self.settings.question:
            raise MonitorError(
                f"{self.table.name} has no question {self.settings.question!r}. "
                f"{suggestion(self.settings.question, columns)}"
            )
        item = self.table.matching(self.format.item)
        varying = [name for name in columns if self.distinct(*item, name) > self.distinct(*item)]
        closed = [name for name in varying if not self._is_remark(name)]
        if len(closed) == 1:
            return closed[0]
        raise MonitorError(
            f"{self.table.name} does not mark which columns are answers. Name one with --label, "
            f"or several as --label A,B.\nCandidates: {listed(closed or columns, 12)}."
        )

    def _unnamed(self, missing: str) -> MonitorError:
        columns = listed([name[:40] for name in self.table.names if name[:1] != "@"], 15)
        return MonitorError(f"No column of {self.table.name} {missing}.\nIts columns: {columns}.")
