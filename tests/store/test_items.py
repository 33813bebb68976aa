import numpy as np
import pandas as pd
import pytest

from monitor import MonitorError, pipeline
from monitor.config import load_settings
from monitor.store.database import scratch_store

LOG = pd.DataFrame(
    {
        "rater": "r1",
        "clip": ["b.wav", "a.wav", "b.wav"],
        "emotion": ["joy", "joy", "fear"],
        "licence": ["cc0", None, "by"],
        "label": "present",
    }
)


@pytest.fixture
def ratings():
    settings = load_settings(item=["clip", "emotion"], audit={"by": ["licence"]})
    with scratch_store() as database:
        pipeline.load(database, settings, frame=LOG)
        yield pipeline.read_campaign(database, settings, judge=False).questions[0]


def test_kept_columns_follow_the_key(ratings):
    assert ratings.codebook.items.columns == ("clip", "emotion", "licence")


def test_names_come_in_the_order_asked_for(ratings):
    names = ratings.codebook.items.names(ratings.item[np.array([2, 0, 2])])
    assert names == ["b.wav / fear", "b.wav / joy", "b.wav / fear"]


def test_a_column_is_coded_with_blanks_apart(ratings):
    licence = ratings.codebook.items.column("Licence")
    assert licence.names == ("by", "cc0")
    assert licence.codes[ratings.item].tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("rows", "names", "codes"),
    [([0], ("cc0",), [0]), ([1], (), [-1]), ([1, 0, 0], ("cc0",), [-1, 0, 0]), ([], (), [])],
)
def test_a_column_of_some_items_has_only_their_values(ratings, rows, names, codes):
    licence = ratings.codebook.items.column("licence", ratings.item[rows])
    assert (licence.names, licence.codes.tolist()) == (names, codes)


def test_an_unknown_column_gets_a_suggestion(ratings):
    with pytest.raises(MonitorError, match="Did you mean 'emotion'"):
        ratings.codebook.items.column("emotoin")
