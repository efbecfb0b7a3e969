import itertools
import signal

import pytest

from quadrille import Model


@pytest.fixture(scope="session")
def queens():
    """Makes the model of n queens, where a queen costs more the further it is from a diagonal."""

    def make(n):
        squares = list(itertools.product(range(n), repeat=2))
        return Model.from_options(
            {(r, c): [("row", r), ("col", c), ("up", r + c), ("down", r - c)] for r, c in squares},
            secondary=[(d, k) for d in ("up", "down") for k in range(-n, 2 * n)],
            costs={(r, c): (r - c) ** 2 + (r * c) % 7 for r, c in squares},
        )

    return make


@pytest.fixture(scope="session")
def endless(queens):
    """A model whose solutions are easy to find, and that nobody can count."""
    return queens(30)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def with_ctrl_c():
    """A shell starts its background jobs with Ctrl-C ignored, and Python then leaves it so."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
