"""pandas DataFrames. A row's line is its place in the frame, from 1."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd

from monitor.config import Settings
from monitor.scales import means_no_answer
from monitor.sources.columnar import described
from monitor.sources.inference import infer_layout
from monitor.sources.projection import insert
from monitor.sources.receipts import Receipts, plain_errors
from monitor.sources.table import SAMPLE_ROWS, Database, Scan, Table, cell_text, tidy
from monitor.staging import Delivery

NAME = "the DataFrame"
_VIEW = "source_frame"


def stage_frame(receipts: Receipts, settings: Settings, frame: pd.DataFrame) -> None:
    database, source = receipts.database, receipts.next_index
    with receipts.attempt(NAME), _registered(database, frame) as table:
        layout = infer_layout(table, settings)
        layout = insert(database, settings, [table], layout, source=source, paths=[None])
        receipts.deliver(Delivery(NAME, "whole", {}, layout.item, layout.inferred))


def label_order(database: Database, settings: Settings, frame: pd.DataFrame) -> list[str]:
    """The categories from low to high, if every column of labels has the same ordered ones."""
    orders = {tidy(str(name)): _order(dtype) for name, dtype in frame.dtypes.items()}
    if not any(orders.values()):
        return []
    with plain_errors(NAME), _registered(database, frame.head(SAMPLE_ROWS)) as table:
        answers = infer_layout(table, settings).answers
    first, *others = (orders.get(answer.column, []) for answer in answers)
    return first if all(order == first for order in others) else []


def _order(dtype: object) -> list[str]:
    if not (isinstance(dtype, pd.CategoricalDtype) and dtype.ordered):
        return []
    levels = (tidy(_text(category) or "") for category in dtype.categories)
    return [level for level in levels if level and not means_no_answer(level)]


@contextmanager
def _registered(database: Database, frame: pd.DataFrame) -> Iterator[Table]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [tidy(str(name)) for name in frame.columns]
    columns = {f"c{index}": _scannable(values) for index, (_, values) in enumerate(frame.items())}
    columns["place"] = pd.RangeIndex(1, len(frame) + 1)
    database.register(_VIEW, pd.DataFrame(columns, copy=False))
    try:
        table = described(database, Table(NAME, (), (), Scan(_VIEW, "place")))
        named = (replace(each, name=name) for each, name in zip(table.columns, names, strict=False))
        yield replace(table, columns=tuple(named))
    finally:
        database.unregister(_VIEW)


def _scannable(values: "pd.Series[Any]") -> Any:
    """DuckDB would judge mixed values by a sample, and fail on a later one of another type."""
    values = values.reset_index(drop=True)
    if values.dtype.kind in "biufMm" and not isinstance(values.dtype, pd.SparseDtype):
        return values
    is_category = isinstance(values.dtype, pd.CategoricalDtype)
    if pd.api.types.infer_dtype(values.cat.categories if is_category else values) == "string":
        return values
    return values.map(_text, na_action="ignore").astype("string")


def _text(value: Any) -> str | None:
    return cell_text(value.tolist() if hasattr(value, "tolist") else value)
