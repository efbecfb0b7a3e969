"""A network in the JSON form of variables and constraints."""

import json
from collections.abc import Hashable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _data, _files, _native
from ._expression import number
from ._files import FilePath

if TYPE_CHECKING:
    from ._network import Network


def _map_names(form: Any, spell: Any) -> Any:
    """A string is a name unless it begins a call. These operations take lists of operands."""
    if type(form) is not list:
        return spell(form) if type(form) is str else form
    operation, *operands = form
    lists = _LISTS.get(operation, 0)
    inner = [[_map_names(part, spell) for part in parts] for parts in operands[:lists]]
    if operation in ("table", "automaton"):
        return [operation, *inner, *operands[1:]]
    if operation in ("in", "lookup"):
        return [operation, _map_names(operands[0], spell), operands[1]]
    return [operation, *inner, *(_map_names(part, spell) for part in operands[lists:])]


_LISTS = dict.fromkeys(("count", "element", "table", "automaton"), 1) | {"cumulative": 3}
_LISTS |= dict.fromkeys(("inverse", "lex_less", "lex_at_most", "no_overlap"), 2)


def save(network: "Network", path: FilePath) -> None:
    domains, integers = network._domains, network._integers
    names = _data.spellings([*domains, *integers])
    by_key = {key: names[name] for name, key in network._keys.items()}
    numbers = {value: number(value) for domain in domains.values() for value in domain}
    others = [value for value, whole in numbers.items() if whole is None]
    values: dict[Hashable, Any] = numbers | _data.spellings(others)
    if len({str(value) for value in values.values()}) < len(values):
        raise ValueError("a file cannot tell a number from a value that is spelled like it")
    constraints: list[dict[str, Any]] = []
    for kind, scope, *details in network._rules:
        if kind == "require":
            constraints.append({"require": _map_names(details[0], by_key.get), "name": details[1]})
            continue
        spelled = [names[name] for name in scope]
        if kind == "all_different":
            constraints.append({kind: spelled})
        elif kind == "sum":
            bounds = dict(zip(("coefficients", "lower", "upper"), details, strict=True))
            constraints += [{kind: spelled} | bounds] * (details[1:] != [None, None])
        else:
            rows = [row for row in details[0] if all(map(_has, map(domains.get, scope), row))]
            allowed = [[values[value] for value in row] for row in rows]
            constraints.append({"variables": spelled, "allowed": allowed})
    document = {
        "version": 3,
        "variables": [
            {"name": names[name], "values": [values[it] for it in domain]}
            | ({"costs": list(domain.values())} if any(domain.values()) else {})
            for name, domain in domains.items()
        ],
        "integers": [
            {"name": names[name], "lower": lower, "upper": upper, "helper": is_helper}
            for name, (lower, upper, is_helper) in integers.items()
        ],
        "constraints": constraints,
    }
    if network._objective is not None:
        document["minimize"] = _map_names(network._objective, by_key.get)
    Path(path).write_bytes(json.dumps(document, ensure_ascii=False).encode() + b"\n")


def _has(domain: Any, value: Hashable) -> bool:
    return value in domain


def _value(token: Any) -> Hashable:
    """In a file, 1 and "1" are the same value."""
    text = str(token)
    is_whole = text.isascii() and text.removeprefix("-").isdigit() and len(text) < 21
    return int(text) if is_whole and str(int(text)) == text else text


def load(network: "Network", path: FilePath) -> None:
    with _files.faults_of(path):
        _native.read_model(path, "json", [], None, None)
        document = json.loads(Path(path).read_bytes(), parse_float=str)
        if "variables" not in document:
            raise ValueError("the file has items and options, so it is for Model.load")
    for it in document["variables"]:
        values = [_value(token) for token in it["values"]]
        costs = map(_whole, it.get("costs") or [0] * len(values))
        network.variable(str(it["name"]), values, costs=dict(zip(values, costs, strict=True)))
    for it in document.get("integers", ()):
        declare = network.helper if it.get("helper") else network.integer
        declare(str(it["name"]), (_whole(it.get("lower")), _whole(it.get("upper"))))
    keys = network._keys
    for it in document.get("constraints", ()):
        given = {key: part for key, part in it.items() if part is not None}
        scope = [str(name) for key in _SCOPES for name in given.get(key, ())]
        if "require" in given:
            name = None if it.get("name") is None else str(it["name"])
            network._add("require", [], _map_names(it["require"], keys.get), name)
        elif "all_different" in given:
            network.all_different(scope)
        elif "sum" in given:
            factors = list(map(_whole, given.get("coefficients", [1] * len(scope))))
            network._add("sum", scope, factors, _whole(it.get("lower")), _whole(it.get("upper")))
        else:
            network._add("allowed", scope, [tuple(map(_value, row)) for row in it["allowed"]])
    if document.get("minimize") is not None:
        network._objective = _map_names(document["minimize"], keys.get)
    elif document.get("maximize") is not None:
        network._objective = ["-", _map_names(document["maximize"], keys.get)]


_SCOPES = ("all_different", "sum", "variables")


def _whole(token: Any) -> Any:
    """A file may spell a whole number as 2.0."""
    return int(Decimal(token)) if type(token) is str else token
