from contextlib import ExitStack

import pandas as pd
import pytest

from monitor import pipeline
from monitor.config import load_settings
from monitor.store.database import scratch_store


@pytest.fixture
def read():
    """A campaign from some tables, through a real store that stays open for item names."""
    with ExitStack() as stack:

        def read(*frames, until=None, **settings):
            loaded, database = load_settings(**settings), stack.enter_context(scratch_store())
            pipeline.load(database, loaded, frame=pd.concat(frames, ignore_index=True))
            return pipeline.read_campaign(database, loaded, until=until)

        yield read
