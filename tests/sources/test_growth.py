"""Files that change between runs."""

import gzip
import os
import random

import pytest

from monitor.sources import growth
from tests.sources.logs import ROWS, as_csv, as_json_lines, as_records
from tests.sources.platforms.samples import annotation, choices, task, write

LATER = ("Zoë", "7", "present", "2026-04-15 08:00:00")


def append(path, text):
    with path.open("ab") as file:
        file.write(text.encode() if isinstance(text, str) else text)


@pytest.fixture
def log(tmp_path):
    append(tmp_path / "log.csv", as_csv())
    return tmp_path / "log.csv"


def test_only_appended_rows_are_read(follow, either_reader, log):
    follower = follow().run()
    assert follower.run().intake.deliveries == ()
    append(log, as_csv([LATER, ("ann",)], header=None))
    assert follower.run().rows_read == 2
    assert follower.ratings == [*ROWS, LATER]
    assert follower.rejected == [(7, "fewer fields than the header")]


def test_a_file_that_is_only_touched_is_not_read(follow, log):
    follower = follow().run()
    os.utime(log, (1e9, 1e9))
    assert follower.run().rows_read == 0
    assert follower.run(thorough=True).intake.deliveries == ()


def test_a_half_written_line_waits(follow, either_reader, log):
    line = as_csv([LATER], header=None).encode()
    append(log, line[:-5])
    follower = follow().run().run()
    assert (follower.ratings, follower.rejected) == (ROWS, [])
    append(log, line[-5:])
    assert follower.run().ratings == [*ROWS, LATER]


def test_a_line_that_stays_cut_is_rejected_in_the_end(follow, log, monkeypatch):
    append(log, "Zoë,7")
    follower = follow().run()
    monkeypatch.setattr(growth, "SETTLED_SECONDS", -5)
    assert follower.run().rejected == [(6, "fewer fields than the header")]
    append(log, ",present,2026-04-15 08:00:00\n")
    assert (follower.run().ratings, follower.rejected) == ([*ROWS, LATER], [])


def test_a_last_line_without_its_end_counts_at_once_and_only_once(follow, either_reader, log):
    append(log, as_csv([LATER], header=None).rstrip())
    follower = follow().run()
    assert follower.ratings == [*ROWS, LATER]
    append(log, "\n")
    assert (follower.run().rows_read, follower.ratings) == (0, [*ROWS, LATER])


def test_a_cut_that_could_not_be_seen_is_withdrawn(follow, either_reader, tmp_path):
    append(tmp_path / "log.csv", "rater,item,label\nann,1,cat\nann,2,do")
    follower = follow().run()
    append(tmp_path / "log.csv", "g\n")
    assert follower.run().select("said.text") == [("cat",), ("dog",)]


MULTI_LINE = [(rater, item.replace(", ", '\n"'), *rest) for rater, item, *rest in ROWS]
WRITTEN = {
    "csv": (as_csv().encode(), ROWS),
    "windows": (as_csv(lineterminator="\r\n").encode(), ROWS),
    "old mac": (as_csv(lineterminator="\r").encode(), ROWS),
    "utf-16": (as_csv().encode("utf-16"), ROWS),
    "multi-line": (as_csv(MULTI_LINE).encode(), MULTI_LINE),
    "json lines": (as_json_lines().encode(), ROWS),
    "untimed": (as_csv([row[:3] for row in ROWS], ["rater", "item", "label"]).encode(), None),
}


@pytest.mark.parametrize("kind", WRITTEN)
def test_a_log_that_arrives_in_any_pieces_is_stored_whole(follow, either_reader, tmp_path, kind):
    data, rows = WRITTEN[kind]
    seeds = int(os.environ.get("FUZZ_ROUNDS", 100)) // 100
    for seed in range(seeds):
        path = tmp_path / f"{seed}.log"
        cuts = sorted(random.Random(f"{kind}{seed}").sample(range(len(data)), 5))
        follower = follow(path)
        follower.database.execute("DELETE FROM answers")
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            append(path, data[start:end])
            follower.run()
        expected = rows or [(*row[:3], None) for row in ROWS]
        assert (sorted(follower.ratings), follower.rejected) == (sorted(expected), []), cuts


def test_gzip_members_may_be_appended(follow, tmp_path):
    append(tmp_path / "log.csv.gz", gzip.compress(as_csv().encode()))
    follower = follow().run()
    append(tmp_path / "log.csv.gz", gzip.compress(as_csv([LATER], header=None).encode()))
    assert follower.run().ratings == [*ROWS, LATER]


def test_an_export_made_again_newest_first_adds_only_its_news(follow, either_reader, log):
    follower = follow().run()
    log.write_bytes(as_csv([LATER, *ROWS[::-1]]).encode())
    assert follower.run().ratings == [*ROWS, LATER]


def test_truncating_rotating_and_deleting_lose_nothing(follow, log):
    follower = follow().run()
    log.with_suffix(".csv.1").write_bytes(log.read_bytes())
    log.write_bytes(b"")
    assert follower.run().ratings == ROWS
    append(log, as_csv([LATER]))
    assert follower.run().ratings == [*ROWS, LATER]
    log.unlink()
    assert (follower.run().ratings, follower.failure) == ([*ROWS, LATER], "")


def test_a_correction_of_the_same_length_is_seen_at_once(follow, log):
    follower = follow().run()
    log.write_bytes(log.read_bytes().replace(b"absent", b"unsure", 1))
    assert follower.run().ratings[1][2] == "unsure"


def test_an_edit_deep_in_a_growing_file_is_found_by_the_full_check(follow, log, monkeypatch):
    monkeypatch.setattr(growth, "EDGE_BYTES", 16)
    follower = follow().run()
    log.write_bytes(as_csv([*ROWS, LATER]).replace("absent", "unsure", 1).encode())
    assert follower.run().rows_read == 1
    assert follower.run(thorough=True).ratings[1][2] == "unsure"


def test_a_file_that_loses_a_mapped_column_fails_and_keeps_its_ratings(follow, log):
    follower = follow().run()
    log.write_text("rater,item,score\nann,1,5\n")
    assert "no longer has the column 'label'" in follower.run().failure
    assert follower.ratings == ROWS


def test_a_new_file_is_read_as_its_elders_were(follow, tmp_path):
    header = "rater,id,label,time\n"
    append(tmp_path / "a.csv", header + "ann,1,yes,13/04/2026\nbob,1,no,13/04/2026\n")
    follower = follow().run()
    append(tmp_path / "b.csv", header + "ann,2,yes,01/05/2026\n")
    assert follower.run().ratings[-1] == ("ann", "2", "yes", "2026-05-01 00:00:00")


def test_appended_json_may_lack_a_key_or_bring_a_new_one(follow, tmp_path):
    path, (first, second, *_) = tmp_path / "log.jsonl", as_records()
    append(path, as_json_lines([first | {"truth": "absent"}]))
    follower = follow(gold="truth").run()
    append(path, as_json_lines([second | {"duration_s": 2}]))
    assert follower.run().select("gold > 0, duration") == [(True, None), (False, 2)]


def test_a_label_first_ticked_later_was_absent_from_earlier_answers(follow, tmp_path):
    path, follower = tmp_path / "log.jsonl", follow()
    for item, ticks in enumerate([["a"], ["a", "b"], ["c"]]):
        append(path, as_json_lines([{"rater": "ann", "item": item, "label": ticks}]))
        follower.run()
    stored = follower.select("asked.text, said.text = 'present'")
    assert [name for name, _ in stored] == list("abc" * 3)
    assert [ticked for _, ticked in stored] == [1, 0, 0, 1, 1, 0, 0, 0, 1]


def test_raters_keep_their_names_while_a_colleagues_export_is_unreadable(follow, tmp_path):
    def export(name, *tasks):
        said = [annotation(n + ord(name[0]) * 9, 1, choices("tone", "kind")) for n in tasks]
        write(
            tmp_path / name,
            [task(n, each, text=str(n)) for n, each in zip(tasks, said, strict=True)],
        )

    export("ann.json", 1)
    export("bob.json", 1)
    follower = follow().run()
    before = follower.ratings
    assert len({rater for rater, *_ in before}) == 2
    export("ann.json", 1, 2)
    (tmp_path / "bob.json").write_text('[{"id": 1, "annot')
    assert "bob.json" in follower.run().failure
    assert follower.ratings == before
    export("bob.json", 1)
    assert len(follower.run().ratings) == 3
