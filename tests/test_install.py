"""diagrade as people install it. The copies use this environment's libraries, and no index."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from diagrade import __version__

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "src" / "diagrade"
PIP = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]

# One process for all five commands, since each would spend longer on imports than on its work.
SESSION = """
import contextlib, json, pathlib, sys
from diagrade.cli import main

def run(line, *more):
    assert main([*line.split(), *more]) == 0, line

model = ["--model", sys.argv[1], "--max_new_tokens", "2"]
run("build rdbench --out data --images 10 --workers 1")
run("train --data data --out train --trainer.max_steps 1 --optim.questions_per_step 1"
    " --trainer.limit_val_batches 0 --eval.every_n_steps 0", *model)
run("evaluate --data data --out after --adapter train --limit 4 --methods [vanilla,rd_mcts]"
    " --rd_mcts.parser source --rd_mcts.prior_similarity 0 --rd_mcts.question_embeddings false",
    *model)
with open("answer.json", "w") as file, contextlib.redirect_stdout(file):
    run("ask --json --adapter train", *model, str(min(pathlib.Path("data").rglob("*.png"))), "Why?")
run("report train after --out report")
ours = [each.__file__ for name, each in sys.modules.items() if name.split(".")[0] == "diagrade"]
pathlib.Path("modules.json").write_text(json.dumps(ours))
"""


def call(*line, **options):
    return subprocess.run(line, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    call(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    return folder / f"diagrade-{__version__}.tar.gz"


@pytest.fixture(scope="module")
def wheel(sdist):
    """Built from the sdist, as a release's is."""
    call(*PIP, "wheel", *ALONE, "--wheel-dir", sdist.parent, sdist)
    return sdist.with_name(f"diagrade-{__version__}-py3-none-any.whl")


def files_in(folder):
    paths = (path.relative_to(ROOT) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths if "__pycache__" not in path.parts}


def use_installed(source, folder, model):
    """Install into `folder`, run the five commands there, and return the evaluation's manifest."""
    site = folder / "site"
    call(*PIP, "install", *ALONE, "--no-compile", "--target", site, source)
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}}
    call(sys.executable, "-c", SESSION, model, **options)

    def stored(name):
        return json.loads((folder / name).read_text())

    assert all(Path(file).is_relative_to(site) for file in stored("modules.json"))
    assert stored("train/metrics.json")["train/steps"] == 1
    assert stored("after/metrics.json")["rdbench/vanilla/questions"] == 4
    assert stored("answer.json")["calls"] == 1
    assert "rd_mcts-source" in (folder / "report" / "report.html").read_text()
    manifest = stored("after/manifest.json")
    said = call(site / "bin" / "diagrade", "--version", **options)
    assert said.strip() == manifest["versions"]["diagrade"]
    return manifest


def test_a_wheel_runs_every_command_outside_the_checkout(wheel, tiny_model, tmp_path):
    if shutil.which("git"):  # The commit of a user's own project isn't diagrade's.
        call("git", "init", "--quiet", cwd=tmp_path)
        who = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        call("git", *who, "commit", "--allow-empty", "--message=Begin", cwd=tmp_path)
    assert use_installed(wheel, tmp_path, tiny_model)["commit"] is None


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this copy isn't a git checkout")
def test_an_install_from_a_git_url_runs_them_too_and_records_its_commit(tiny_model, tmp_path):
    head = call("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    assert use_installed(f"git+{ROOT.as_uri()}@{head}", tmp_path, tiny_model)["commit"] == head


def test_the_wheel_holds_all_of_the_package_and_nothing_else(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    about = {name for name in names if name.startswith(f"diagrade-{__version__}.dist-info/")}
    assert {f"src/{name}" for name in names - about} == files_in(PACKAGE)
    kinds = {".py", ".typed", ".yaml", ".html", ".css", ".js", ".otf", ".txt", ".md"}
    kinds |= {".json", ".npz"}  # The parser's fitted weights
    assert {Path(name).suffix for name in names - about} <= kinds
    assert any(name.endswith("licenses/LICENSE") for name in about)


def test_the_sdist_holds_what_a_checkout_needs_and_no_runs_or_data(sdist):
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    for folder in ("src/diagrade", "configs", "slurm", "docs", "tests/released"):
        assert files_in(ROOT / folder) <= names
    assert {"README.md", "LICENSE", "Makefile", "constraints.txt", "train.py"} <= names
    assert not {name.split("/")[0] for name in names} & {"runs", "data", "wandb", ".venv", ".git"}
    assert not [name for name in names if "__pycache__" in name]


def test_every_imported_library_is_declared():
    def plain(requirement):
        return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    always = set(map(plain, project["dependencies"]))
    optional = set(map(plain, project["optional-dependencies"]["cluster"]))
    providers, undeclared = packages_distributions(), set()
    for path in PACKAGE.rglob("*.py"):
        tree = ast.parse(path.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                # An extra may be imported only where it is used.
                allowed = always if node in tree.body else always | optional
                undeclared |= {
                    (name, path.name)
                    for name in (name.split(".")[0] for name in names)
                    if name not in (*sys.stdlib_module_names, "diagrade")
                    and not allowed & set(map(plain, providers.get(name, [name])))
                }
    assert undeclared == set()
