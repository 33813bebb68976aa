from contextlib import ExitStack

import pytest

from monitor.store.database import scratch_store
from tests.sources.platforms.stored import Stored


@pytest.fixture
def read():
    """Load sources into a store of their own."""
    with ExitStack() as stores:
        yield lambda *sources, **settings: Stored(
            stores.enter_context(scratch_store()), *sources, **settings
        ).run()
