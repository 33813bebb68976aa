"""A small log in every flat format, and what staging it leaves behind."""

import csv
import io
import json
import zipfile
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

from monitor import sources
from monitor.config import load_settings
from monitor.staging import KEY_SEPARATOR, Reading
from monitor.store.database import transaction
from monitor.store.merge import merge_staged
from monitor.store.sources import read_positions, stored_records

HEADER = ("rater", "item", "label", "created_at")
ROWS = [
    ("Zoë", "00012", "present", "2026-04-13 09:00:00"),
    ("José", "00012", "absent", "2026-04-13 09:01:00"),
    ("Zoë", "a, b", "absent", "2026-04-14 10:30:00"),
    ("José", "a, b", "present", "2026-04-14 22:15:05"),
]


def as_csv(rows=ROWS, header=HEADER, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n", **dialect})
    writer.writerows([header, *rows] if header else rows)
    return text.getvalue()


def as_records(rows=ROWS, header=HEADER):
    return [dict(zip(header, row, strict=True)) for row in rows]


def as_json_lines(records=None):
    records = as_records() if records is None else records
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def workbook_parts(**sheets):
    """The files within an xlsx archive."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def sheet(rows):
        lines = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        return f"<worksheet><sheetData>{lines}</sheetData></worksheet>"

    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="{0}" Type="' + schema + '/{1}" Target="{2}"/>'
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(link.format(name, "worksheet", f"worksheets/{name}.xml") for name in sheets)
    root = link.format("book", "officeDocument", "xl/workbook.xml")
    return {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        **{f"xl/worksheets/{name}.xml": sheet(rows) for name, rows in sheets.items()},
    }


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return data.getvalue()


def as_workbook(**sheets):
    return zipped(workbook_parts(**sheets))


class Look:
    """One call of `stage`."""

    def __init__(self, database, source, **settings):
        paths = [source] if isinstance(source, Path) else source
        frame = None if isinstance(paths, list) else source
        settings = load_settings(sources=paths if frame is None else [], **settings)
        self.intake = sources.stage(database, settings, Reading(), frame=frame)
        self.failure = "\n".join(failure.reason for failure in self.intake.failures)
        self.inferred = "\n".join(line for each in self.intake.deliveries for line in each.inferred)
        result = database.execute("SELECT * REPLACE (time::VARCHAR AS time) FROM staged")
        self.rows = as_records(result.fetchall(), [name for name, *_ in result.description])

    def __getitem__(self, names):
        """One column, or several as tuples, of the rows that were accepted."""
        assert not self.failure
        rows = [row for row in self.rows if not row["problem"]]
        if isinstance(names, str):
            return [row[names] for row in rows]
        return [tuple(row[name] for name in names) for row in rows]

    @property
    def ratings(self):
        return self["rater", "item", "label", "time"]

    @property
    def keys(self):
        return [tuple(item.split(KEY_SEPARATOR)) for item in self["item"]]

    @property
    def rejected(self):
        return [(row["line"], row["problem"]) for row in self.rows if row["problem"]]


class Follower:
    def __init__(self, database, source, **settings):
        self.database, self.settings = database, load_settings(sources=[source], **settings)

    def run(self, *, thorough=False):
        database = self.database
        positions = read_positions(database)
        reading = Reading(True, thorough, positions.get, partial(stored_records, database))
        self.intake = sources.stage(database, self.settings, reading)
        [(self.rows_read,)] = database.execute("SELECT count(*) FROM staged").fetchall()
        self.failure = "\n".join(failure.reason for failure in self.intake.failures)
        if self.intake.deliveries:
            with transaction(database):
                merge_staged(database, self.intake.deliveries)
        return self

    def select(self, columns):
        return self.database.execute(f"""
            SELECT {columns} FROM answers JOIN items ON items.id = item
            JOIN terms who ON who.id = rater JOIN terms said ON said.id = label
            JOIN terms asked ON asked.id = question ORDER BY time, items.name, asked.text
        """).fetchall()

    @property
    def ratings(self):
        return self.select("who.text, items.name, said.text, time::VARCHAR")

    @property
    def rejected(self):
        return self.database.execute("SELECT line, reason FROM rejects ORDER BY line").fetchall()
