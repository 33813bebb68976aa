"""The audit's CPU time beside that of reading the log: python -m benchmarks.audit_speed LOG...

`python -m benchmarks.voicenet_log N FILE` writes a simulated log of any size.
"""

import sys
from pathlib import Path
from time import process_time

from monitor import pipeline
from monitor.auditing import audit_campaign
from monitor.config import load_settings
from monitor.store.database import scratch_store


def measure(path: Path) -> tuple[int, float, float]:
    """The number of ratings, and the seconds to read them and to audit them."""
    settings = load_settings(sources=[path.absolute()])
    with scratch_store() as database:
        start = process_time()
        pipeline.load(database, settings)
        campaign = pipeline.read_campaign(database, settings, judge=False)
        read = process_time()
        audit_campaign(campaign, with_labels=False).to_dict()
        return campaign.ledger.ratings, read - start, process_time() - read


if __name__ == "__main__":
    results = [measure(Path(name)) for name in sys.argv[1:]]
    first = results[0][2] / results[0][0]
    for ratings, reading, auditing in results:
        print(
            f"{ratings:>10,} ratings: read {reading:.1f} s, audit {auditing:.1f} s; "
            f"{auditing / ratings / first:.2f} times the first log's audit time per rating"
        )
