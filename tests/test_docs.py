"""Every Python example in the manual runs, page by page, beside the demo corpus."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyvt

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def examples(page):
    """The page's Python blocks as one program, each line at its line number in the page."""
    text, code = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + block[1]
    return code


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, alice, bob, sentence, voice_file):
    shutil.copytree(alice, tmp_path / "alice")
    shutil.copytree(bob, tmp_path / "bob")
    shutil.copy(voice_file, tmp_path / "bob.pyvt")
    pyvt.write(tmp_path / "me.wav", sentence.alice, sentence.sample_rate)
    result = subprocess.run(
        [sys.executable, "-c", examples(page)], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
