"""`rescore --judge`."""

import json
import re

import pytest

from diagrade import api
from diagrade.errors import UserError
from diagrade.evaluation.results import score_run
from tests.fakes import ScriptedModel, picture
from tests.folders import metrics, read_rows, refusal, run, write_rows
from tests.models.chat_server import chat_server, completion, error, prompt_in

# Each reply to a question whose answer is "car", and what the judge says of it.
VERDICTS = {
    "car": "Yes.",
    "Car": "yes",
    "The car": "No.",
    "automobile": "Yes, they mean the same.",
    "motorcar": "Yes",
    "boat": "No",
    "bus {0}": "no",
    "van": "No",
    "tram": "Perhaps.",
}


def verdict_on(prompt):
    return VERDICTS[json.loads(re.search("Given answer: (.*)", prompt)[1])]


@pytest.fixture
def answered(tmp_path):
    picture().to_pil().save(tmp_path / "a.png")
    free = {"image": "a.png", "answer": ["car"], "form": "text"}
    rows = [free | {"question": f"What is it? #{text}"} for text in (*VERDICTS, "")]
    rows.append(free | {"question": "Which? #A", "choices": ["car", "van"], "form": "choice"})
    write_rows(tmp_path / "rows.jsonl", rows)
    model = ScriptedModel(lambda request: re.search("#(.*)", request.text)[1])
    return api.evaluate(data=tmp_path / "rows.jsonl", out=tmp_path / "run", model=model)


def test_the_judge_has_figures_of_its_own(answered, capsys):
    before, judge = metrics(answered), ScriptedModel(lambda request: verdict_on(request.text))
    api.rescore(answered, judge=judge)
    assert "1 of the judge's 9 verdicts can't be read" in capsys.readouterr().err
    assert len(judge.requests) == 9  # Not the choice, nor the empty reply.
    after = metrics(answered)
    assert before.items() <= after.items()
    added = {k.split("/")[2]: v for k, v in after.items() if k not in before and "=" not in k}
    chance = (3 * 4 + 5 * 4) / 64
    assert added == pytest.approx(
        {
            "judge_accuracy": 5 / 11,
            "judge_agreement": 5 / 8,
            "judge_kappa": (5 / 8 - chance) / (1 - chance),
            "judge_verdicts": 8,
            "judge_unreadable": 1,
            "judge_only_right": 2,
            "rules_only_right": 1,
        }
    )
    stored = read_rows(answered / "verdicts.jsonl")
    assert [(row["rules"], row["judge"]) for row in stored if row["answer"] == "tram"] == [
        (False, None)
    ]
    run("rescore", answered)
    assert metrics(answered) == after
    (table,) = (table for table in api.compare(answered).tables if "kappa" in table.header)
    assert table.rows[0][-6:] == ("ScriptedModel", "8", "1", "2", "1", "0.250")
    assert "judge_accuracy" in (answered / "report.html").read_text()


def test_a_served_judge_resumes_after_an_outage(answered, capsys):
    with chat_server() as server:
        url = f"http://127.0.0.1:{server.server_port}/v1"
        line = "rescore", answered, "--judge", "openai:m", "--http.base_url", url
        line += "--http.retries", 0, "--http.concurrency", 1
        before = metrics(answered)
        server.respond = lambda body: (
            error("down", 500)
            if len(server.bodies) == 5
            else completion(verdict_on(prompt_in(body)))
        )
        assert "down" in refusal(capsys, *line)
        assert metrics(answered) == before
        run(*line)
    assert len(server.bodies) == 9 + 1
    assert metrics(answered)["custom/vanilla/judge_kappa"] == 0.25


def test_another_judge_replaces_the_figures_and_keeps_the_old(answered):
    api.rescore(answered, judge=ScriptedModel("yes"))
    assert metrics(answered)["custom/vanilla/judge_only_right"] == 6
    api.rescore(answered, judge=ScriptedModel("no"))
    assert metrics(answered)["custom/vanilla/judge_only_right"] == 0
    assert read_rows(answered / "superseded/2.verdicts.jsonl")[0]["judge"] is True


def test_a_local_judge_that_babbles_has_no_verdicts(answered, tiny_model):
    run("rescore", answered, "--judge", tiny_model)
    scores = metrics(answered)
    assert scores["custom/vanilla/judge_unreadable"] == 9
    assert "custom/vanilla/judge_kappa" not in scores


def misread(run):
    """Make the run one in which an earlier reader found no answer."""
    rows = read_rows(run / "predictions.jsonl")
    write_rows(run / "predictions.jsonl", [row | {"answer": []} for row in rows])
    score_run(run)


def test_verdicts_go_with_the_answers_that_they_were_of(answered, capsys):
    api.rescore(answered, judge=ScriptedModel("yes"))
    api.rescore(answered)
    assert len(read_rows(answered / "verdicts.jsonl")) == 9
    rows = read_rows(answered / "predictions.jsonl")
    write_rows(answered / "predictions.jsonl", [row | {"replies": ["van"]} for row in rows])
    api.rescore(answered)
    assert "`diagrade rescore --judge`" in capsys.readouterr().err
    assert not any("judge" in name for name in metrics(answered))
    assert not read_rows(answered / "verdicts.jsonl")
    assert len(read_rows(answered / "superseded/2.verdicts.jsonl")) == 9


def test_a_judge_that_fails_leaves_the_page_with_the_rules_new_figures(answered):
    page = (answered / "report.html").read_text()
    misread(answered)
    (answered / "report.html").write_text("The earlier reader's figures")
    with pytest.raises(ZeroDivisionError):
        api.rescore(answered, judge=ScriptedModel(lambda _: 1 / 0))
    assert (answered / "report.html").read_text() == page


class MyJudge:
    def terms(self, outcome):
        return {"judge_accuracy": (1, 1), "judge_agreement": (1, 2)}


def test_a_users_metric_of_the_same_name_is_no_judges(answered):
    api.rescore(answered, metrics=[MyJudge()])
    with pytest.raises(UserError, match="would replace"):
        api.rescore(answered, judge=ScriptedModel("no"))
    own = {k.split("/")[2]: v for k, v in metrics(answered).items() if "judge" in k}
    assert own == {"judge_accuracy": 1, "judge_agreement": 0.5}
