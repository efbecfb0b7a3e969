"""A fast exact-cover solver.

A problem has *items* and *options*, and each option holds some items. A solution is a set of
options that holds each *primary* item exactly once, and each *secondary* item at most once.

>>> import quadrille
>>> model = quadrille.Model.from_options(
...     {"tea": ["drink"], "cake": ["food"], "tea with cake": ["drink", "food"]}
... )
>>> sorted(model.solutions())
[('tea', 'cake'), ('tea with cake',)]

Start from `Model`, or from `Network`, `Sudoku` or `Tiling`. They all answer the same questions,
and every question takes the keywords of `Settings`. A `Graph` gives models.
"""

import copyreg as _copyreg
from typing import Any as _Any

from . import _native
from ._answers import (
    Certificate,
    CostedSolution,
    Estimate,
    Explanation,
    Forced,
    Progress,
    Puzzle,
    Uniqueness,
)
from ._entries import Colored, Penalty, Weighted
from ._expression import Expression
from ._graph import Graph
from ._model import Model
from ._network import Network
from ._pieces import Piece, Placement
from ._rules import Connected, Forest, Rule, SimplePath, SingleLoop, Tree
from ._sequence import Sequence
from ._settings import Settings
from ._stops import Interrupted, Stopped
from ._sudoku import Grid, Sudoku
from ._tiling import Layout, Tiling

__all__ = [
    "Certificate",
    "Colored",
    "Connected",
    "CostedSolution",
    "Estimate",
    "Explanation",
    "Expression",
    "Forced",
    "Forest",
    "Graph",
    "Grid",
    "Interrupted",
    "Layout",
    "Model",
    "Network",
    "Penalty",
    "Piece",
    "Placement",
    "Progress",
    "Puzzle",
    "Rule",
    "Sequence",
    "Settings",
    "SimplePath",
    "SingleLoop",
    "Stopped",
    "Sudoku",
    "Tiling",
    "Tree",
    "Uniqueness",
    "Weighted",
]
__version__: str = _native.VERSION


def _unpickle(name: str, is_bare: bool, *arguments: _Any) -> _Any:
    """Stored pickles call this by its name."""
    kind = globals()[name]
    return kind.__new__(kind, *arguments) if is_bare else kind(*arguments)


def _reduce(value: _Any) -> tuple[_Any, ...]:
    """A pickle has its class's public name, which stays when a private module is renamed."""
    make, arguments, *state = value.__reduce_ex__(2)
    is_bare = make is not type(value)
    return _unpickle, (type(value).__name__, is_bare, *arguments[is_bare:]), *state


for _name in set(__all__) - {"Expression"}:
    _copyreg.pickle(globals()[_name], _reduce)
