"""Model files. The native half reads and writes every format, and trades JSON with this one."""

import json
import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from . import _checks, _data, _native, _rules
from ._checks import Bounds, Cost
from ._entries import Colored, Penalty, Weighted
from ._rules import Rule

FilePath: TypeAlias = str | os.PathLike[str]

WRITTEN = ("dlx", "strict-dlx", "json", "csv", "cnf", "lp")
MOST_WARNINGS = 10


class Parts(NamedTuple):
    """The arguments of `Model.from_options`."""

    options: Mapping[Any, Sequence[Hashable]]
    bounds: Mapping[Hashable, Bounds]
    secondary: Sequence[Hashable]
    costs: Mapping[Any, Cost]
    rules: Sequence[Rule]
    penalties: Sequence[Penalty]


@contextmanager
def faults_of(path: FilePath) -> Iterator[None]:
    """Puts the file's name before any `ValueError`."""
    try:
        yield
    except ValueError as error:
        raise ValueError(_reworded(path, str(error))) from None


def _reworded(path: FilePath, message: str) -> str:
    """With our keywords in place of the command line's flags."""
    message = re.sub(
        r"--(format) (dlx|json|matrix|sets|spp|scp|rail|nonogram|sudoku|tiling)\b",
        r'\1="\2"',
        message,
    )
    message = message.replace("--skip-drawings", "skip_drawings=True")
    message = re.sub(r"--header (yes|no)\b", r"header=\1", message)
    message = re.sub(r"--row-labels (yes|no)\b", r"row_labels=\1", message)
    message = re.sub(r"\b(header|row_labels)=yes\b", r"\1=True", message)
    message = re.sub(r"\b(header|row_labels)=no\b", r"\1=False", message)
    message = re.sub(r"--(format|secondary|alphabet)\b", r"\1=", message)
    return f"{os.fspath(path)}: {message}"


def _extension(path: FilePath) -> str:
    return Path(path).suffix[1:].lower()


def read(
    path: FilePath,
    format: str | None,
    secondary: Iterable[str | int] | None,
    header: bool | None,
    row_labels: bool | None,
) -> tuple[Parts, list[str]]:
    """A file's model, and the warnings for its user."""
    if _extension(path) == "tiling" and format is None:
        format = "tiling"
    columns = [] if secondary is None else list(map(str, _data.names(secondary, "secondary")))
    header = _checks.optional_flag(header, "header")
    row_labels = _checks.optional_flag(row_labels, "row_labels")
    if format == "tiling" and (columns or header is not None or row_labels is not None):
        raise ValueError("secondary, header and row_labels do not apply to a tiling file")
    with faults_of(path):
        text, notes = _native.read_model(path, format, columns, header, row_labels)
        parts = parts_of(json.loads(text), notes)
    if len(notes) > MOST_WARNINGS:
        notes[MOST_WARNINGS:] = [f"and {len(notes) - MOST_WARNINGS} more warnings"]
    return parts, [_reworded(path, note) for note in notes]


def parts_of(document: dict[str, Any], notes: list[str]) -> Parts:
    if "chosen" in document:
        raise ValueError("its solutions go by chosen options or variables, which no Model can hold")
    bounds: dict[Hashable, Bounds] = {}
    for item in document["primary"]:
        if isinstance(item, str):
            bounds[item] = (1, 1)
        else:
            bounds[item["name"]] = (item["lower"], item.get("upper"))
    rows = [row if isinstance(row, dict) else {"items": row} for row in document["options"]]
    options = {}
    costs = {}
    labels = _labels(rows, notes)
    for label, row in zip(labels, rows, strict=True):
        entries = [_entry(entry) for entry in row["items"]]
        # The reader has warned of any other.
        if any(getattr(entry, "item", entry) in bounds for entry in entries):
            options[label] = entries
            costs[label] = row.get("cost", 0)
    rules = [_rules.from_form(form, labels) for form in document.get("rules", ())]
    penalties = [Penalty(**form) for form in document.get("penalties", ())]
    return Parts(options, bounds, document["secondary"], costs, rules, penalties)


def _entry(entry: Any) -> Hashable:
    if isinstance(entry, str):
        return entry
    if "color" in entry:
        return Colored(entry["item"], entry["color"])
    return Weighted(entry["item"], entry["weight"])


def _labels(rows: list[dict[str, Any]], notes: list[str]) -> Sequence[Hashable]:
    """Each option's label in the file, or its position if that label is missing or shared."""
    given = [row.get("label", position) for position, row in enumerate(rows)]
    uses = Counter(given)
    if len(uses) == len(given):
        return given
    shared = next(label for label in given if uses[label] > 1)
    labels = [label if uses[label] == 1 else position for position, label in enumerate(given)]
    is_enough = len(set(labels)) == len(labels)
    which = "those that share one are" if is_enough else "all options are"
    notes.append(f"several options have the label {shared!r}, so {which} labeled by position")
    return labels if is_enough else range(len(rows))


def write(parts: Parts, path: FilePath, format: str | None) -> None:
    extension = _extension(path)
    if format is None and extension not in WRITTEN:
        raise ValueError(f"{os.fspath(path)}: give a format, one of {', '.join(WRITTEN)}")
    if format is not None:
        _checks.choice(format, WRITTEN, "format")
    with faults_of(path):
        document = json.dumps(_document(parts), ensure_ascii=False).encode()
        text = _native.convert(document, format or extension)
    Path(path).write_bytes(text.encode())


def _document(parts: Parts) -> dict[str, Any]:
    entries = (entry for option in parts.options.values() for entry in option)
    colors = _data.spellings(entry.color for entry in entries if isinstance(entry, Colored))
    names = _data.spellings([*parts.bounds, *parts.secondary])
    labels = _data.spellings(parts.options)

    def written(entry: Hashable) -> Any:
        if isinstance(entry, Colored):
            return {"item": names[entry.item], "color": colors[entry.color]}
        if isinstance(entry, Weighted):
            return {"item": names[entry.item], "weight": entry.weight}
        return names[entry]

    rows = []
    for position, (label, option) in enumerate(parts.options.items()):
        row: dict[str, Any] = {"items": list(map(written, option)), "cost": parts.costs[label]}
        number = _data.plain(label)
        if type(number) is not int:
            row["label"] = labels[label]
        elif number != position:
            row["label"] = number
        rows.append(row)
    primary = [
        {"name": names[item], "lower": lower, "upper": upper}
        for item, (lower, upper) in parts.bounds.items()
    ]
    secondary = [names[item] for item in parts.secondary]
    document = {"version": 3, "primary": primary, "secondary": secondary, "options": rows}
    penalties = [asdict(replace(it, item=names[it.item])) for it in parts.penalties]
    return document | {"rules": _rules.forms(parts.rules, parts.options), "penalties": penalties}
