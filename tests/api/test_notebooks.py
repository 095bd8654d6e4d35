"""The notebooks, at a smaller size. They share a kernel, whose imports take longer than they do."""

import html
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.api.voters import FICKLE, LEANING
from tests.folders import metrics, read_wandb

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = {path.stem[0]: path for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
HANDLERS = "import signal; print([signal.getsignal(n) for n in (signal.SIGTERM, signal.SIGUSR1)])"


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("notebooks")


@pytest.fixture(scope="module")
def shown(work, tiny_model):
    """Each cell's output, by its notebook's number and its id."""
    plain = work / "no_embeddings.yaml"
    plain.write_text("rd_mcts: {prior_similarity: 0, question_embeddings: false}")
    smaller = {
        "1": f"CONFIG = [{str(plain)!r}]",
        "2": f"MODEL, ADAPTER, LOCAL, N, TAU = {LEANING}, None, {{}}, [2, 10], [0.4, 1]\n"
        "DATA, OPTIONS = WORK / 'scidiagram-2', {}",
        "3": f"MODEL, CONFIG = {FICKLE}, [*CONFIG, {str(plain)!r}]\n"
        "CELLS, OPTIONS['limit'] = [CELLS[0], CELLS[1]], 16",
        "4": f"MODEL, WHERE = {tiny_model!r}, {{}}\nOPTIONS |= dict(limit=8, max_new_tokens=2)\n"
        f"TRAINING['trainer'] = dict(max_steps=1)\nOPTIONS['config'] = {str(plain)!r}",
    }
    cells = {("before", ""): new_code_cell(HANDLERS)}
    for number, path in NOTEBOOKS.items():
        cells[number, "reset"] = new_code_cell("%reset -f")
        for cell in nbformat.read(path, 4).cells:
            if "parameters" in cell.metadata.get("tags", ()):
                cell.source += f"\nWORK, IMAGES, QUESTIONS = Path({str(work)!r}), 3, 2\n"
                cell.source += smaller[number]
            if cell.cell_type == "code":
                cell.outputs = []
            cells[number, cell.id], cell.id = cell, f"{number}-{cell.id}"
    cells["after", ""] = new_code_cell(HANDLERS)
    notebook = new_notebook()
    notebook.cells = list(cells.values())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.setenv("WANDB_MODE", "offline")
        for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
            patch.setenv(name, str(work / name))
        client = NotebookClient(notebook, timeout=None, startup_timeout=600, kernel_name="python3")
        client.execute(cwd=str(ROOT / "notebooks"))
    nbformat.write(notebook, work / "executed.ipynb")
    return {key: _output(cell) for key, cell in zip(cells, notebook.cells, strict=True)}


def _output(cell):
    parts = (out.get("text") or out.data.get("text/html", "") for out in cell.get("outputs", ()))
    return "".join(parts)


def rows(page):
    """The text of each table row's cells, without the intervals, by its first."""
    found = (re.findall(r"<t[dh][^>]*>([^<]*)", row) for row in page.split("<tr")[1:])
    return {cells[0]: [html.unescape(cell) for cell in cells[1:]] for cells in found if cells}


@pytest.mark.parametrize("path", NOTEBOOKS.values(), ids=lambda path: path.stem)
def test_a_notebook_keeps_its_outputs_reaches_a_finding_and_uses_only_the_api(path):
    every = nbformat.read(path, 4).cells
    cells = [cell for cell in every if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    kinds = {output.output_type for cell in cells for output in cell.outputs}
    assert "execute_result" in kinds
    assert "error" not in kinds
    assert any(cell.source.startswith("## Finding") for cell in every)
    code = "\n".join(cell.source for cell in cells)
    assert re.findall(r"(?m)^ *(?:from|import|def|class) .*", code) == [
        "from pathlib import Path",
        "from diagrade import api",
    ]


def test_the_tour_shows_both_datasets(shown):
    assert rows(shown["1", "rdbench"])["images"] == ["1", "1", "1", "3"]
    assert rows(shown["1", "scidiagram"])["questions"][-2] == "2"
    assert shown["1", "rdbench-samples"].count("<b>") == 5
    assert set(re.findall(r">L(\d)<", shown["1", "level"])) == {"4"}
    assert shown["1", "views"].count("<img") == 11
    assert shown["1", "views"].count('quiet">view') == 10
    assert {"rdbench", "rdbench_hard"} <= rows(shown["1", "solved"]).keys()


def test_amcv_is_replayed_and_its_gaps_are_filled(shown, work):
    votes = rows(shown["2", "n"])
    assert [votes[name][-3] for name in votes][1:] == ["1.00", "3.00", "11.00"]
    assert rows(shown["2", "tau"])["tau 1.0"][-1].endswith("of 2 answers")
    filled, real = rows(shown["2", "pending"])["tau 1.0"], metrics(work / "amcv")
    assert filled[0] == f"{real['scidiagram-synthetic/amcv-tau1.0/ca']:.1f}"
    assert filled[-3:] == ["12.00", "100%", ""]
    assert shown["2", "pending"].count("<img") == 1
    assert "<td>amcv_repair</td>" in shown["2", "repair"]


def test_rd_mcts_variants_are_compared_with_the_default(shown):
    assert "<td>rd_mcts-source" in shown["3", "compare"]
    assert "<th>confidence</th>" in shown["3", "confidence"]
    assert "<th>search</th>" in shown["3", "sources"]
    assert "Found by searching the graph." in shown["3", "trace"]


def test_a_model_is_compared_before_and_after_training(shown, work):
    assert metrics(work / "tuning-3" / "lora")["train/steps"] == 1
    assert "<td>untuned</td>" in shown["4", "figures"]
    assert "<img" in shown["4", "compare"]
    assert "level=3" in shown["4", "metrics"]
    assert "<td>before</td>" in shown["4", "mistakes"]


def test_jobs_in_turn_keep_their_own_wandb_runs_and_leave_the_signals_alone(shown, work):
    assert shown["before", ""] == shown["after", ""] != ""
    runs = [work / "tuning-3" / name for name in ("lora", "before", "after")]
    segments = [segment for run in runs for segment in read_wandb(run)]
    assert len({segment["id"] for segment in segments}) == 3
    assert [segment["config"]["out"] for segment in segments] == list(map(str, runs))
    assert all(segment["history"] for segment in segments)
