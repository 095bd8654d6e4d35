import pytest

from diagrade import api
from diagrade.errors import UserError
from diagrade.evaluation.predictions import Prediction, append_predictions
from diagrade.evaluation.results import score_run
from diagrade.methods import asking
from diagrade.methods.protocol import answers_of
from diagrade.models.protocol import Reply
from diagrade.questions.types import Answer
from diagrade.reporting.comparison import compare
from tests.folders import read_rows
from tests.reporting.made_runs import QUESTIONS, below, make_run


def test_the_surest_answers_are_given_first(tmp_path):
    run = make_run(tmp_path / "run", {"vanilla": below(12), "mine": below(0)})
    (run / "predictions.jsonl").unlink()
    # Of 96: 24 sure and right, 24 unsure of which 6 are right, 24 wrong and unrated, 24 unanswered.
    said = [(0.9, "gold")] * 24 + [(0.4, "gold")] * 6 + [(0.4, "wrong")] * 18
    said += [(None, "wrong")] * 24 + [(0.99, None)] * 24
    rows = []
    for at, (row, (confidence, text)) in enumerate(zip(QUESTIONS, said[::-1], strict=True)):
        rows.append(Prediction(row.id, "mine", 0, (text,) if text else (), confidence=confidence))
        rows.append(Prediction(row.id, "vanilla", 0, ("gold" if at % 2 else "wrong",)))
    append_predictions(run, rows)
    score_run(run)
    (plot,) = (plot for plot in compare([run]).plots if plot.name == "rdbench-coverage")
    vanilla, mine = (line.get_xydata().tolist() for line in plot.figure().axes[0].lines)
    assert vanilla == [[1, 0.5]]
    assert mine == [[0.25, 1], [0.5, 30 / 48], [0.75, 30 / 72]]


@pytest.mark.parametrize("confidence", [-0.1, 90, float("nan")])
def test_a_confidence_that_is_no_probability_is_refused(confidence):
    class Sure:
        def answer(self, model, queries):
            return [Answer(("yes",), confidence=confidence)]

    with pytest.raises(UserError, match="from 0 to 1"):
        answers_of(Sure(), None, [None])


def test_a_confidence_follows_its_answer_through_rescoring(data, tmp_path, monkeypatch):
    class Sure:
        def generate(self, requests):
            return [Reply("B", confidence=0.75) for _ in requests]

    def first(run):
        row = read_rows(run / "predictions.jsonl")[0]
        return row["answer"], row["confidence"]

    with monkeypatch.context() as earlier:
        earlier.setattr(asking, "read_reply", lambda *_, **__: ())
        run = api.evaluate(data=data, out=tmp_path / "run", model=Sure())
        assert first(run) == ([], None)
    api.rescore(run)
    assert first(run) == (["green"], 0.75)
    assert api.predictions(run).confidence[0] == 0.75
    monkeypatch.setattr(asking, "read_reply", lambda *_, **__: ())
    api.rescore(run)
    assert first(run) == ([], None)
