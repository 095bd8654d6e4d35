"""What the manual names exists. tests/api/test_manual.py runs its examples."""

import contextlib
import inspect
import io
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest
from lightning import Trainer

from diagrade.cli import main

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FLAG = r"(?<![\w-])--[a-z][\w.-]*[a-zA-Z0-9]"
TRAINER_FLAGS = {f"--trainer.{key}" for key in ("KEY", *inspect.signature(Trainer).parameters)}
OTHER_PROGRAMS_FLAGS = {
    *("--array", "--gpus-per-node", "--kill-on-bad-exit", "--nodes", "--test-only", "--time"),
    *("--enable-lora", "--generation-config", "--lora-modules"),
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def help_of(*command):
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        main([*command, "--help"])
    return printed.getvalue()


def flags_of(command):
    benchmarks = ["rdbench", "scidiagram", "sadu", "my.function"]
    kinds = {"build": benchmarks, "sweep": ["run", "list", "rank"]}
    texts = [help_of(command, kind) for kind in kinds.get(command, ())] or [help_of(command)]
    # --help breaks a long line at a hyphen.
    flags = set(re.findall(FLAG, re.sub(r"-\n +", "-", " ".join(texts))))
    return flags | TRAINER_FLAGS if command in ("train", "evaluate") else flags


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            text = re.sub(r"```.*?```", "", target.read_text(), flags=re.DOTALL)
            headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
            slugs = {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}
            assert anchor in slugs, f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text().partition("## Manual")[2]
    assert set(re.findall(r"docs/([\w-]+\.md)", table)) == {page.name for page in PAGES[2:]}


@each_page
def test_every_path_into_the_repository_exists(page):
    named = r"(?<![\w/])(?:src|tests|configs|benchmarks|slurm)/[\w./-]*[\w/]"
    paths = re.findall(named, page.read_text())
    assert [path for path in paths if not (ROOT / path).exists()] == []


@each_page
def test_every_flag_exists(page):
    text = page.read_text().replace("\\\n", " ")
    commands = re.findall(r"(?m)^  (\w+)", help_of())
    scripts = "".join(path.read_text() for path in ROOT.glob("benchmarks/*.py"))
    known = OTHER_PROGRAMS_FLAGS.union(re.findall(FLAG, scripts), *map(flags_of, commands))
    known |= {f"{flag.partition('.')[0]}{end}" for flag in known for end in ("", ".KEY")}
    assert set(re.findall(FLAG, text)) - known == set()
    for command, rest in re.findall(r"(?m)(?:^|`)(?:diagrade |python )(\w+)([^`\n]*)", text):
        if command in commands and command not in ("cells", "fetch"):  # They take another's flags.
            assert set(re.findall(FLAG, rest)) - flags_of(command) == set(), command


def test_every_public_name_exists():
    page = (ROOT / "docs" / "extending.md").read_text()
    rows = re.findall(r"(?m)^\| `(diagrade[\w.]+)` \| (.*) \|$", page)
    assert rows
    for module, names in rows:
        for name in re.findall(r"\w+", names):
            assert hasattr(import_module(module), name), f"{module}.{name}"
