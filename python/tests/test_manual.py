"""The code in the manual and in the docstrings."""

import doctest
import re
from pathlib import Path

import flotsam

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    # test_dask.py runs that one, in a network namespace.
    blocks = [block for block in blocks if "dask" not in block]
    assert len(blocks) >= 5
    names = {}
    for block in blocks:
        exec(block, names)


def test_the_readmes_code_prints_what_it_says(capsys):
    readme = (MANUAL.parents[1] / "README.md").read_text(encoding="utf-8")
    (block,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(block, {})
    assert f"# {capsys.readouterr().out.strip()}," in block


def test_the_packages_docstring_is_true():
    assert doctest.testmod(flotsam) == (0, 4)
