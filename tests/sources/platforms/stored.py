"""A campaign in a real store, advanced through the real pipeline, and read back as plain values."""

from collections import Counter
from typing import NamedTuple

from monitor import pipeline
from monitor.config import load_settings
from monitor.ratings import NO_GOLD
from monitor.store.database import transaction


class Rating(NamedTuple):
    question: str | None
    rater: str
    item: str
    label: str


class Stored:
    def __init__(self, database, *sources, **settings):
        self.database = database
        self.settings = load_settings(sources=list(sources), **settings)

    def run(self, *, thorough=False):
        self.intake = pipeline.collect(self.database, self.settings, thorough=thorough)
        with transaction(self.database):
            pipeline.advance(self.database, self.intake, self.settings, thorough=thorough)
        self.campaign = pipeline.read_campaign(self.database, self.settings, judge=False)
        self.ledger = self.campaign.ledger
        return self

    @property
    def failures(self):
        return " ".join(failure.reason for failure in self.intake.failures)

    @property
    def ratings(self):
        found = []
        for question in self.campaign.questions:
            book, standing = question.codebook, question[~question.superseded]
            items = book.items.names(standing.item)
            found += [
                Rating(book.question, book.raters[rater], item, book.scale.labels[label])
                for rater, item, label in zip(standing.rater, items, standing.label, strict=True)
            ]
        return found

    @property
    def answers(self):
        """Rater, item and label, for a campaign with one question."""
        return sorted(rating[1:] for rating in self.ratings)

    @property
    def golds(self):
        [question] = self.campaign.questions
        return [question.codebook.scale.labels[gold] for gold in question.gold if gold != NO_GOLD]

    @property
    def raters(self):
        return {rating.rater for rating in self.ratings}

    @property
    def labels(self):
        """How often each question got each label."""
        return Counter((rating.question, rating.label) for rating in self.ratings)
