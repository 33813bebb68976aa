"""Writing a file so that a reader, or a crash, never meets half of it."""

from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """Runs never overlap, so the draft has a fixed name and a killed run leaves one at most."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
