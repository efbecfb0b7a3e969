"""Model files. The native half reads and writes every format."""

import json
import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _checks, _data, _native, _rules
from ._checks import Bounds, Cost
from ._entries import Colored, Penalty, Weighted
from ._rules import Rule

if TYPE_CHECKING:
    from ._model import Model

FilePath: TypeAlias = str | os.PathLike[str]

WRITTEN = ("dlx", "strict-dlx", "json", "csv", "cnf", "lp")
MOST_WARNINGS = 10
HAS_CHOSEN = "its solutions go by chosen options or variables, which no Model can hold"


class Parts(NamedTuple):
    """The arguments of `Model.from_options`."""

    options: Mapping[Any, Sequence[Hashable]]
    bounds: Mapping[Hashable, Bounds]
    secondary: Sequence[Hashable]
    costs: Mapping[Any, Cost]
    rules: Sequence[Rule]
    penalties: Sequence[Penalty]


class Loaded(NamedTuple):
    """A file's model, and the warnings for its user."""

    problem: _native.Problem
    labels: Sequence[Hashable]
    colors: list[str]
    notes: list[str]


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
) -> Loaded:
    if _extension(path) == "tiling" and format is None:
        format = "tiling"
    columns = [] if secondary is None else list(map(str, _data.names(secondary, "secondary")))
    header = _checks.optional_flag(header, "header")
    row_labels = _checks.optional_flag(row_labels, "row_labels")
    if format == "tiling" and (columns or header is not None or row_labels is not None):
        raise ValueError("secondary, header and row_labels do not apply to a tiling file")
    with faults_of(path):
        file = _native.read_model(path, format, columns, header, row_labels)
        notes = file["warnings"]
        labels: Sequence[Hashable] = range(file["count"])
        if given := dict(json.loads(file["labels"])):
            labels = _labels([given.get(position, position) for position in labels], notes)
        if file["has_chosen"]:
            raise ValueError(HAS_CHOSEN)
    if left_out := set(file["left_out"]):
        labels = [label for position, label in enumerate(labels) if position not in left_out]
    if len(notes) > MOST_WARNINGS:
        notes[MOST_WARNINGS:] = [f"and {len(notes) - MOST_WARNINGS} more warnings"]
    notes = [_reworded(path, note) for note in notes]
    return Loaded(file["problem"], labels, file["colors"], notes)


def parts_of(document: dict[str, Any], notes: list[str]) -> Parts:
    if "chosen" in document:
        raise ValueError(HAS_CHOSEN)
    bounds: dict[Hashable, Bounds] = {}
    for item in document["primary"]:
        if isinstance(item, str):
            bounds[item] = (1, 1)
        else:
            bounds[item["name"]] = (item["lower"], item.get("upper"))
    rows = [row if isinstance(row, dict) else {"items": row} for row in document["options"]]
    labels = _labels([row.get("label", position) for position, row in enumerate(rows)], notes)
    labeled = list(zip(labels, rows, strict=True))
    options = {label: list(map(_entry, row["items"])) for label, row in labeled}
    costs = {label: row.get("cost", 0) for label, row in labeled}
    rules = [_rules.from_form(form, labels) for form in document.get("rules", ())]
    penalties = [Penalty(**form) for form in document.get("penalties", ())]
    return Parts(options, bounds, document["secondary"], costs, rules, penalties)


def _entry(entry: Any) -> Hashable:
    if isinstance(entry, str):
        return entry
    if "color" in entry:
        return Colored(entry["item"], entry["color"])
    return Weighted(entry["item"], entry["weight"])


def _labels(given: list[Any], notes: list[str]) -> Sequence[Hashable]:
    """Each option's label in the file, or its position if that label is missing or shared."""
    uses = Counter(given)
    if len(uses) == len(given):
        return given
    shared = next(label for label in given if uses[label] > 1)
    labels = [label if uses[label] == 1 else position for position, label in enumerate(given)]
    is_enough = len(set(labels)) == len(labels)
    which = "those that share one are" if is_enough else "all options are"
    notes.append(f"several options have the label {shared!r}, so {which} labeled by position")
    return labels if is_enough else range(len(given))


def write(model: "Model[Any]", path: FilePath, format: str | None) -> None:
    extension = _extension(path)
    if format is None and extension not in WRITTEN:
        raise ValueError(f"{os.fspath(path)}: give a format, one of {', '.join(WRITTEN)}")
    if format is not None:
        _checks.choice(format, WRITTEN, "format")
    with faults_of(path):
        text = _text(model, format or extension)
    Path(path).write_bytes(text.encode())


def _text(model: "Model[Any]", format: str) -> str:
    labels: list[tuple[str, bool] | None] = []
    if model._labels != range(len(model._labels)):
        texts = _data.spellings(model._labels)
        for position, label in enumerate(model._labels):
            if type(number := _data.plain(label)) is not int:
                labels.append((texts[label], False))
            else:
                labels.append(None if number == position else (str(number), True))
    items = list(_data.spellings(model._item_numbers).values())
    colors = list(_data.spellings(model._colors).values())
    return _native.write_model(model._problem, items, colors, labels, format)
