"""Made-up exports in each platform's shape, written from one neutral list of answers."""

import csv
import json
from collections import defaultdict
from typing import NamedTuple


class Said(NamedTuple):
    rater: int
    item: int
    labels: list[str] | None  # None is a skip


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        return _write_table(path, records)
    lines = "".join(json.dumps(record) + "\n" for record in records)
    path.write_text(lines if path.suffix == ".jsonl" else json.dumps(records))
    return path


def _write_table(path, records):
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, sorted({name for record in records for name in record}))
        writer.writeheader()
        writer.writerows(
            {name: json.dumps(v) if isinstance(v, list | dict) else v for name, v in each.items()}
            for each in records
        )
    return path


def stamp(second):
    return f"2026-03-02T{10 + second // 3600}:{second // 60 % 60:02}:{second % 60:02}.000000Z"


def choices(question, *labels):
    return {"from_name": question, "type": "choices", "value": {"choices": list(labels)}}


def annotation(number, rater, *result, **fields):
    return {
        "id": number,
        "completed_by": rater,
        "updated_by": rater,
        "result": list(result),
        "was_cancelled": False,
        "ground_truth": False,
        "created_at": stamp(number),
        "updated_at": stamp(number),
        "lead_time": 4.5,
        **fields,
    }


def task(number, *annotations, project=1, **data):
    data = data or {"text": f"text {number}"}
    return {"id": number, "project": project, "data": data, "annotations": list(annotations)}


def grouped(answers, key):
    groups = defaultdict(list)
    for number, said in enumerate(answers, start=1):
        groups[getattr(said, key)].append((number, said))
    return groups.items()


def label_studio(answers):
    def made(number, said):
        if said.labels is None:
            return annotation(number, said.rater, was_cancelled=True)
        return annotation(number, said.rater, choices("q", *said.labels))

    tasks = [task(item, *(made(*each) for each in own)) for item, own in grouped(answers, "item")]
    return {"export.json": tasks}


def label_studio_min(answers):
    def value(labels):
        return labels[0] if len(labels) == 1 else {"choices": labels}

    records = [
        {"text": f"text {said.item}", "id": said.item}
        | ({"q": value(said.labels)} if said.labels else {})
        | {"annotator": said.rater, "annotation_id": number}
        | {"created_at": stamp(number), "updated_at": stamp(number), "lead_time": 4.5}
        for number, said in enumerate(answers, start=1)
    ]
    return {"export.json": records}


def label_studio_csv(answers):
    return {"export.csv": label_studio_min(answers)["export.json"]}


def prodigy(answers):
    records = [
        {
            "text": f"text {said.item}",
            "options": [],
            "_input_hash": -said.item,
            "_task_hash": number,
            "_view_id": "choice",
            "accept": said.labels or [],
            "answer": "accept" if said.labels else "ignore",
            "_timestamp": 1772445600 + number,
            "_annotator_id": f"set-rater{said.rater}",
        }
        for number, said in enumerate(answers)
    ]
    return {"export.jsonl": records}


def argilla(answers):
    def value(labels):
        return labels[0] if labels and len(labels) == 1 else labels

    records = [
        {
            "id": f"record-{item}",
            "fields": {"text": f"text {item}"},
            "metadata": {},
            "suggestions": {"q": {"value": "model's guess"}},
            "responses": {
                "q": [{"value": value(said.labels), "user_id": f"u{said.rater}"} for _, said in own]
            },
            "status": "completed",
        }
        for item, own in grouped(answers, "item")
    ]
    return {"records.json": records}


def doccano(answers):
    return {
        f"member{rater}.jsonl": [
            {
                "id": said.item,
                "text": f"text {said.item}",
                "label": said.labels or [],
                "Comments": [],
            }
            for _, said in own
        ]
        for rater, own in grouped(answers, "rater")
    }


def potato(answers):
    return {
        f"user{rater}/annotated_instances.jsonl": [
            {
                "id": str(said.item),
                "label_annotations": {"q": dict.fromkeys(said.labels or [], "true")},
                "span_annotations": {},
                "behavioral_data": {"time_string": "Time spent: 0d 0h 1m 5s "},
            }
            for _, said in own
        ]
        for rater, own in grouped(answers, "rater")
    }


WRITERS = {
    "Label Studio": label_studio,
    "Label Studio JSON-MIN": label_studio_min,
    "Label Studio CSV": label_studio_csv,
    "Prodigy": prodigy,
    "Argilla": argilla,
    "doccano": doccano,
    "Potato": potato,
}


def export(platform, answers, folder):
    for name, records in WRITERS[platform](answers).items():
        write(folder / name, records)
    return folder
