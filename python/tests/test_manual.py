"""Runs the examples in the manual and in the package's docstring."""

import doctest
import re

import pytest

import fewest
from conftest import ROOT


@pytest.mark.parametrize(("name", "least"), [("docs/python.md", 20), ("python/README.md", 2)])
def test_the_manuals_examples_print_what_it_says(name: str, least: int) -> None:
    page = ROOT / name
    # A blank line in place of each fence ends an example's output, and keeps the line numbers.
    text = re.sub(r"^```.*$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0
    assert attempted > least


def test_the_packages_own_example() -> None:
    assert tuple(doctest.testmod(fewest)) == (0, 3)
