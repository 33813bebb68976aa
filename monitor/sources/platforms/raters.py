"""Who gave an answer, where the export's own field does not tell raters apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from monitor.sources.platforms.answers import Answer, Files, Platform

# What every installation calls its first users, and what Prodigy calls an unnamed session.
_SERIAL = re.compile(r"\d+|(.*-)?default")
_SESSION = re.compile(r"(.*-)?\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")
_STOCK_FILE_NAME = re.compile(
    r"admin|all|result|annotated_instances|(export_\d+_)?project-\d+-at-.*"
)

Renames = Mapping[str | None, str]


@dataclass(frozen=True)
class Naming:
    renames: Sequence[Renames]  # for each file
    notes: tuple[str, ...] = ()

    @classmethod
    def unchanged(cls, files: Files) -> "Naming":
        return cls([{}] * len(files))


def name_raters(platform: Platform, paths: Sequence[Path], files: Files) -> Naming:
    raters = [{answer.rater for answer in file} for file in files]
    nameless = [
        own if all(_is_nameless(each, len(files)) for each in own) else set() for own in raters
    ]
    counts = Counter(rater for own in raters for rater in own)
    shared = {name for name, count in counts.items() if count > 1 and _SERIAL.fullmatch(name or "")}
    if not shared and not any(nameless):
        return Naming.unchanged(files)

    origins = _origins(files)
    shared = _different_people(shared, origins, files)
    unclear = [unnamed or own & shared for own, unnamed in zip(raters, nameless, strict=True)]
    to_name = {origin: paths[origin] for origin, own in zip(origins, unclear, strict=True) if own}
    place, names = _names(platform, to_name, unique=bool(shared))

    def rename(file: int, rater: str | None) -> str:
        name = names[origins[file]]
        return name if nameless[file] or len(raters[file]) == 1 else f"{name}/{rater}"

    renames = [{each: rename(file, each) for each in own} for file, own in enumerate(unclear)]
    why = "Separate installations number their raters alike" if shared else "Records name no rater"
    notes = (f"{why}, so raters are named by {place}. --rater changes that.",)
    return Naming(renames, notes if to_name else ())


def without_summaries(paths: Sequence[Path], files: Files) -> Files:
    """Leave out what a file repeats from the raters' own folders beside or above it."""
    folders = {path.parent for path in paths}

    def kept(path: Path, file: Sequence[Answer]) -> Sequence[Answer]:
        raters = {answer.rater for answer in file if answer.rater} - {path.parent.name}
        told = {each for each in raters if any(up / each in folders for up in path.parents)}
        return [answer for answer in file if answer.rater not in told]

    return [*map(kept, paths, files)]


def _is_nameless(rater: str | None, files: int) -> bool:
    return rater is None or (files > 1 and _SESSION.fullmatch(rater) is not None)


def _origins(files: Files) -> list[int]:
    """For each file, the first that was exported from the same place: it holds the same answers."""
    seen: dict[tuple[str | None, ...], dict[int, Answer]] = defaultdict(dict)
    origins: list[int] = []
    for index, file in enumerate(files):
        stamped = {(a.item, a.rater, a.time): a for a in file if a.time}
        copied: Counter[int] = Counter()
        contradicted = set()
        for stamp, answer in stamped.items():
            for earlier, twin in seen[stamp].items():
                copied[earlier] += 1
                if twin.revised == answer.revised and twin.ticks != answer.ticks:
                    contradicted.add(earlier)
        mostly_copied = (
            earlier
            for earlier, count in copied.most_common()
            if earlier not in contradicted and 2 * count >= min(len(file), len(files[earlier]))
        )
        origin = next(mostly_copied, index)
        origins.append(origin)
        for stamp, answer in stamped.items():
            seen[stamp][origin] = answer
    return origins


def _different_people(
    serials: set[str | None], origins: list[int], files: Files
) -> set[str | None]:
    """Those of these rater numbers that stand for different people in different files."""

    def recurring(key: Callable[[Answer], object]) -> set[object]:
        first: dict[object, int] = {}
        return {
            each
            for origin, file in zip(origins, files, strict=True)
            for each in map(key, file)
            if each is not None and first.setdefault(each, origin) != origin
        }

    serials = serials & recurring(lambda answer: answer.rater)
    if not serials:
        return serials
    ids_restart = bool(recurring(lambda answer: answer.id))
    items_repeat = bool(
        recurring(lambda a: (a.rater, a.input_name or a.item) if a.rater in serials else None)
    )
    # A team may well rate its items twice in two projects. One server never reuses an id, though.
    alone = all(len({answer.rater for answer in file}) <= 1 for file in files)
    separate = (ids_restart or items_repeat) if alone else (ids_restart and items_repeat)
    return serials if separate else set()


def _names(
    platform: Platform, paths: Mapping[int, Path], *, unique: bool
) -> tuple[str, dict[int, str]]:
    """Which part of the path names the rater, and that part of each path."""
    files = {key: Path(path.name.removesuffix(".gz")).stem for key, path in paths.items()}
    folders = {key: path.absolute().parent.name for key, path in paths.items()}
    alike = len({*files.values()}) == 1
    stock = alike or all(map(_STOCK_FILE_NAME.fullmatch, files.values()))
    if (stock and len({*folders.values()}) > 1) or (alike and platform.rater_in == "folder"):
        place, names = "folder", folders
    else:
        place, names = "file", files
    if unique and len({*names.values()}) < len(paths):
        return "folder and file", {key: f"{folders[key]}/{files[key]}" for key in paths}
    return place, names
