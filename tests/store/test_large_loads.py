"""A load that is read, coded and sorted in pieces equals one that is done at once."""

import csv
import gzip

import pandas as pd
import pytest

import monitor
from monitor.errors import MonitorError
from monitor.simulate import Scenario, Shift, simulate
from monitor.sources import parts
from monitor.sources.text import Content
from monitor.store import answers, coding, merge

BLOCK_BYTES = 4096


@pytest.fixture(scope="module")
def log():
    log = simulate(Scenario(items=600, faults=(Shift(rater=0, by=0.3),)), seed=5).frame()
    log = pd.concat([log, log[:50].assign(label="absent"), log[50:60]])
    return log.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize("files", [1, 2])
def test_coding_and_sorting_in_pieces_change_nothing(tmp_path, monkeypatch, log, files):
    for index in range(files):
        log[index::files].to_csv(tmp_path / f"{index}.csv", index=False)
    at_once = monitor.check(tmp_path).to_dict()
    monkeypatch.setattr(coding, "BATCH_ROWS", 700)
    monkeypatch.setattr(answers, "ROWS_SORTED_AT_ONCE", 700)
    monkeypatch.setattr(answers, "ROWS_IN_A_PERIOD", 500)
    assert at_once["alerts"]
    assert monitor.check(tmp_path).to_dict() == at_once


@pytest.fixture
def cut_small(monkeypatch):
    """Makes a small file count as huge. Returns the extent of each delivery that is then stored."""

    def cut(part_bytes):
        extents, record = [], merge.record_deliveries

        def noting(database, deliveries):
            extents.extend(each.extent for each in deliveries)
            record(database, deliveries)

        monkeypatch.setattr(merge, "record_deliveries", noting)
        monkeypatch.setattr(parts, "PART_BYTES", part_bytes)
        monkeypatch.setattr(Content.blocks, "__defaults__", (0, BLOCK_BYTES))
        return extents

    return cut


def with_bad_rows(log):
    lines = log.to_csv(index=False).splitlines(keepends=True)
    lines[40], lines[900], lines[1300], lines[-3] = "r1,cut\n", "\n", 'r1,"stray\n', "r2,cut\n"
    return "".join(["Batch 7\n", "\n", *lines]).encode()


def with_long_comments(log):
    comments = ["fine"] * len(log)
    comments[::90] = ['a, b\n"c"\n' * 150] * len(comments[::90])
    return log.assign(comment=comments).to_csv(index=False).encode()


SAVED_AS = {
    "plain.csv": lambda log: log.to_csv(index=False).encode(),
    "untimed.csv": lambda log: log.drop(columns="created_at").to_csv(index=False).encode(),
    "half timed.csv": lambda log: (
        log.assign(created_at=log["created_at"][::2]).to_csv(index=False).encode()
    ),
    "quoted.csv": lambda log: log.to_csv(quoting=csv.QUOTE_ALL, lineterminator="\r\n").encode(),
    "unended.tsv": lambda log: log.to_csv(index=False, sep="\t").rstrip().encode("utf-16"),
    "zipped.csv.gz": lambda log: gzip.compress(log.to_csv(index=False).encode(), compresslevel=0),
    "bad rows.csv": with_bad_rows,
    "comments.csv": with_long_comments,
}


@pytest.mark.parametrize("part_bytes", [5_000, 20_000], ids=["by Python", "in place"])
@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_in_instalments_equals_the_whole(tmp_path, log, cut_small, name, part_bytes):
    (tmp_path / name).write_bytes(SAVED_AS[name](log))
    at_once = monitor.check(tmp_path / name)
    extents = cut_small(part_bytes)
    in_instalments = monitor.check(tmp_path / name)
    assert len(extents) > 2 and set(extents) == {"appended"}
    assert at_once.to_dict()["rejected"] == 3 * (name == "bad rows.csv")
    assert in_instalments.to_dict() == at_once.to_dict()


@pytest.mark.parametrize("rater, expected", [("@file", "ana"), ("@folder", "team")])
def test_instalments_take_the_rater_from_the_real_path(tmp_path, log, cut_small, rater, expected):
    (tmp_path / "team").mkdir()
    log.drop(columns="rater").to_csv(tmp_path / "team" / "ana.csv", index=False)
    extents = cut_small(20_000)
    assert set(monitor.check(tmp_path, rater=rater).rates["rater"]) == {expected}
    assert len(extents) > 2


def test_a_list_of_labels_late_in_the_file_has_it_read_whole(tmp_path, log, cut_small):
    log = log.assign(label=log["label"].map({"present": '["joy"]', "absent": '["fear"]'}))
    log.loc[len(log) - 5, "label"] = '["joy", "fear"]'
    log.to_csv(tmp_path / "log.csv", index=False)
    at_once = monitor.check(tmp_path).to_dict()
    extents = cut_small(20_000)
    assert monitor.check(tmp_path).to_dict() == at_once
    assert (extents[0], extents[-1]) == ("appended", "whole")


def test_dates_that_only_a_later_part_settles_have_the_file_read_whole(tmp_path, log, cut_small):
    times = pd.date_range("2026-04-01", "2026-04-14", periods=len(log))
    log.assign(created_at=times.strftime("%m.%d.%Y %H:%M")).to_csv(tmp_path / "a.csv", index=False)
    at_once = monitor.check(tmp_path).to_dict()
    extents = cut_small(20_000)
    assert monitor.check(tmp_path).to_dict() == at_once
    assert (extents[0], extents[-1]) == ("appended", "whole")


def test_a_last_part_with_no_rows_changes_nothing(tmp_path, log, cut_small):
    text = log.to_csv(index=False)
    (tmp_path / "log.csv").write_text(text)
    at_once = monitor.check(tmp_path).to_dict()
    cut_small(len(text) // 2 - BLOCK_BYTES)
    assert monitor.check(tmp_path).to_dict() == at_once


def test_an_error_in_a_late_instalment_names_the_real_file_and_line(tmp_path, log, cut_small):
    path = tmp_path / "log.csv"
    path.write_text(log.to_csv(index=False) + log[log.columns[::-1]][:5].to_csv(index=False))
    extents = cut_small(20_000)
    with pytest.raises(MonitorError, match=f"{path}, line {len(log) + 2}: a second header"):
        monitor.check(path)
    assert extents
