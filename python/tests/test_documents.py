"""The examples in the manual and the docstrings, and the package's own description of itself."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import quadrille

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/variables.md", "python/README.md", "README.md"]
)
def test_the_examples_of_a_page_run(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```pycon\n(.*?)```", text, flags=re.S))
    examples = doctest.DocTestParser().get_doctest(code, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0


def test_the_examples_in_the_docstrings_run():
    failed, attempted = doctest.testmod(quadrille)
    assert attempted > 0
    assert failed == 0


def test_everything_public_is_listed_and_has_a_docstring():
    assert [name for name in dir(quadrille) if name[0] != "_"] == quadrille.__all__
    for name in quadrille.__all__:
        kind = getattr(quadrille, name)
        assert kind.__doc__, name
        assert f"class {name}" in inspect.getsource(kind)
        for member, function in inspect.getmembers(kind, inspect.isfunction):
            assert member[0] == "_" or function.__doc__, (name, member)


def test_the_version_is_the_librarys():
    assert f'\nversion = "{quadrille.__version__}"\n' in (ROOT / "Cargo.toml").read_text("utf-8")


def test_it_works_without_numpy():
    code = (
        "import sys; sys.modules['numpy'] = None; import quadrille;"
        "print(quadrille.Model.from_matrix([[1, 0], [0, 1], [1, 1]]).count())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2\n"
