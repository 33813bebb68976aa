"""Write a simulated log in VoiceNet's format: python -m benchmarks.voicenet_log N FILE"""

import argparse
from pathlib import Path

import duckdb
import numpy as np

TASK_TYPES = ["affirmative", "contrastive_1", "contrastive_2", "ultimate", "penultimate"]
RATERS_PER_ITEM = 3
RATINGS_PER_BLOCK = 3_000_000
SECONDS_PER_RATING = 10

_AS_TEXT = """
SELECT md5(serial::VARCHAR)::UUID AS annotation_id,
       'user_' || rater AS username,
       'Emotion_' || (item * 7 % 40) AS source_emotion,
       'Emotion_' || (item % 40) AS queried_emotion,
       $types[task_type + 1] AS task_type,
       'EN_' || md5(item::VARCHAR)[:11] || '_W' || lpad((item % 1000)::VARCHAR, 6, '0') || '.mp3'
           AS file_name,
       ['not_present', 'weakly_present', 'strongly_present'][level + 1] AS rating,
       reaction AS reaction_time_ms,
       clip AS sample_time_ms,
       TIMESTAMP '2026-01-05' + to_seconds(second) AS created_at
FROM block
"""


def write_log(path: Path, ratings: int, *, raters: int = 50, seed: int = 0, start: int = 0) -> None:
    """Healthy raters, three to an item. `start` numbers the first rating, to continue a log."""
    random = np.random.default_rng([seed, start])
    offsets = np.random.default_rng(seed).normal(0, 0.05, raters)
    part = path.with_suffix(".part")
    with duckdb.connect() as database, path.open("wb") as log:
        for first in range(start, start + ratings, RATINGS_PER_BLOCK):
            size = min(RATINGS_PER_BLOCK, start + ratings - first)
            database.register("block", _block(random, first, size, offsets))
            rows = database.sql(_AS_TEXT, params={"types": TASK_TYPES})
            rows.write_csv(str(part), header=first == start)
            log.write(part.read_bytes())
            part.unlink()


def _block(random: np.random.Generator, first: int, size: int, offsets: np.ndarray) -> dict:
    raters, items = len(offsets), size // RATERS_PER_ITEM + 1
    item, turn = np.divmod(random.permutation(size), RATERS_PER_ITEM)
    stride = random.integers(1, (raters + 1) // 2, items)
    rater = (random.integers(raters, size=items)[item] + turn * stride[item]) % raters
    task_type = random.choice(5, items, p=[0.5, *[0.125] * 4])[item]
    latent = random.normal(0, 0.6**0.5, items)[item] + random.normal(0, 0.4**0.5, size)
    latent += np.where(task_type == 0, 0.58, -0.39) + offsets[rater]
    serial = first + np.arange(size)
    return {
        "serial": serial,
        "rater": rater,
        "item": first + item,
        "task_type": task_type,
        "level": (latent > 0).astype(int) + (latent > 0.9),
        "reaction": random.lognormal(8.8, 0.5, size).astype(int),
        "clip": random.integers(6_000, 18_000, items)[item],
        "second": serial * SECONDS_PER_RATING // raters,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=int)
    parser.add_argument("path", type=Path)
    for option in ("--raters", "--seed", "--start"):
        parser.add_argument(option, type=int, default=argparse.SUPPRESS)
    write_log(**vars(parser.parse_args()))
