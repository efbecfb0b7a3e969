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
and every question takes the keywords of `Settings`.
"""

from . import _native
from ._answers import (
    Certificate,
    CostedSolution,
    Estimate,
    Explanation,
    Forced,
    Progress,
    Uniqueness,
)
from ._entries import Colored, Weighted
from ._model import Model
from ._network import Network
from ._pieces import Piece, Placement
from ._settings import Settings
from ._stops import Interrupted, Stopped
from ._sudoku import Grid, Sudoku
from ._tiling import Layout, Tiling

__all__ = [
    "Certificate",
    "Colored",
    "CostedSolution",
    "Estimate",
    "Explanation",
    "Forced",
    "Grid",
    "Interrupted",
    "Layout",
    "Model",
    "Network",
    "Piece",
    "Placement",
    "Progress",
    "Settings",
    "Stopped",
    "Sudoku",
    "Tiling",
    "Uniqueness",
    "Weighted",
]
__version__: str = _native.VERSION

# Pickles and tracebacks then have the public names, which stay when a private module is renamed.
for _name in __all__:
    globals()[_name].__module__ = __name__
