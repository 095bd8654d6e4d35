from collections import Counter

import pytest

from diagrade.datasets.rdbench.kinds import KINDS
from diagrade.datasets.rdbench.library import wordings
from diagrade.questions.canonical import canonical
from diagrade.questions.constraints import CountConstraints, SetConstraints
from diagrade.questions.types import Form
from tests.datasets.rdbench.solver import Solver, read_conditions, read_question

LEVEL_OF = {kind: level for level, kinds in KINDS["flowchart"].items() for kind in kinds}


@pytest.fixture(scope="module")
def rows(rdbench_rows):
    return [row for split in rdbench_rows.values() for row in split]


@pytest.fixture(scope="module")
def solvers(rdbench, rows):
    return {name: Solver(rdbench / name) for name in {row.diagram for row in rows}}


@pytest.mark.parametrize("kind", LEVEL_OF)
def test_the_answer_is_what_a_brute_force_solver_finds(kind, rows, solvers):
    asked = [row for row in rows if row.kind == kind]
    assert len(asked) >= 5
    for row in asked:
        read_as, slots = read_question(row.question)
        assert (read_as, row.level) == (kind, LEVEL_OF[kind])
        found = getattr(solvers[row.diagram], kind)(**slots)
        if row.form is Form.CHOICE:
            assert [choice for choice in row.choices if choice in found] == [*row.answer], row.id
        elif row.form is Form.PATH:
            assert found == [*row.answer], row.id
        else:
            assert sorted(found) == sorted(row.answer), row.id
            assert row.form is Form.LIST or len(found) == 1


def test_every_wording_belongs_to_a_kind_and_every_kind_has_several():
    questions = wordings().questions
    assert {name.removesuffix(".one_of") for name in questions} == set(LEVEL_OF)
    assert min(map(len, questions.values())) >= 2


def test_level_4_rows_and_no_others_store_constraints_that_their_answer_meets(rows):
    for row in rows:
        if row.level < 4:
            assert row.constraints is None
        elif row.form is Form.NUMBER:
            assert row.constraints == CountConstraints(count=int(row.answer[0]))
        elif row.form is not Form.PATH:
            assert row.constraints == SetConstraints(items=row.answer)


def test_a_paths_constraints_say_what_the_question_and_the_file_say(rows, solvers):
    paths = [row for row in rows if row.form is Form.PATH]
    for row in paths:
        solver, stored = solvers[row.diagram], row.constraints
        assert (stored.start, stored.end) == (row.answer[0], row.answer[-1])
        assert list(stored.edges) == solver.edges
        assert stored.conditions == read_conditions(row.question)
        assert set(stored.mandatory) == set(solver.prerequisites(stored.end))
        assert set(stored.unreachable) == set(solver.styles) - set(row.answer)
    assert any(len(set(row.answer)) < len(row.answer) for row in paths), "no path takes a loop"


def test_listing_every_node_is_never_right(rows, solvers):
    for row in rows:
        assert sorted(row.answer) != sorted(solvers[row.diagram].styles)


def test_choices_differ_when_scored_and_no_question_is_repeated(rows):
    for row in rows:
        assert len({canonical(choice) for choice in row.choices}) == len(row.choices) != 1
    assert len({(row.image, row.question) for row in rows}) == len(rows)


def test_neither_yes_nor_any_place_among_the_choices_is_favoured(rows):
    said = Counter(row.answer for row in rows if row.form is Form.YES_NO)
    assert set(said) == {("yes",), ("no",)}
    assert said[("yes",)] / said.total() == pytest.approx(0.5, abs=0.07)
    places = Counter(row.choices.index(row.answer[0]) for row in rows if len(row.choices) == 4)
    assert [places[at] / places.total() for at in range(4)] == pytest.approx([0.25] * 4, abs=0.05)
