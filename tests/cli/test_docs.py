import re
import sys
from pathlib import Path

import pytest

from tests.folders import metrics, run

ROOT = Path(__file__).resolve().parents[2]


def test_the_example_of_a_users_own_classes_runs(data, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "extending.md").read_text()
    for text, name in re.findall(r"```\w+\n(# (mine\.\w+)\n.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    run("evaluate", "--config", "mine.yaml", "--data", data, "--out", "run")
    assert metrics(tmp_path / "run")["custom/hinted/accuracy"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}
            assert anchor in slugs, f"{file}#{anchor}"
