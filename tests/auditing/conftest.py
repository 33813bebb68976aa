import pandas as pd
import pytest

import monitor
from benchmarks.panels import voicenet_like


@pytest.fixture(scope="session")
def voicenet():
    """Simulated, to VoiceNet-Emo's published rates and kappas."""
    return voicenet_like()


@pytest.fixture(scope="session")
def voicenet_audit(voicenet):
    return monitor.audit(voicenet)


@pytest.fixture(scope="session")
def log_of():
    def build(items, **columns):
        """From a string for each item and a character for each rater: + present, - absent."""
        names = {"+": "present", "-": "absent"}
        rows = [
            {"rater": f"r{rater}", "item": f"i{item:03}", "label": names.get(answer, answer)}
            | {name: values[item] for name, values in columns.items()}
            for item, answers in enumerate(items)
            for rater, answer in enumerate(answers)
            if answer != " "
        ]
        return pd.DataFrame(rows)

    return build
