from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta

from diagrade.images.repair import repair, restored_view
from diagrade.methods.amcv.method import Amcv
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.amcv.voting import Tally
from diagrade.models.protocol import Reply
from diagrade.questions.types import Form, Query
from tests.fakes import ScriptedModel, picture

IMAGES = [picture(seed) for seed in range(11)]
QUERY = Query(IMAGES[0], "Which?", Form.CHOICE, ("x", "y", "z"), views=tuple(IMAGES[1:]))


class Voter:
    def __init__(self, votes, confidence=None):
        self.votes, self.confidence, self.waves = votes, confidence, []

    def generate(self, requests):
        self.waves.append(len(requests))
        said = [self.votes[IMAGES.index(r.images[0])] if r.brief else "Answer: C" for r in requests]
        return [Reply(text, confidence=self.confidence) for text in said]


class Angles:
    """Embeds each known text at an angle, in degrees, and all others at 0."""

    def embed(self, texts):
        angles = np.radians([{"falls": 90, "goes up": 20, "climbs": 40}.get(t, 0) for t in texts])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)


@pytest.mark.parametrize(
    ("votes", "confidence", "item", "waves"),
    [
        ("ABBBBBBBBBB", 0.95, "x", [1]),
        ("?AAAAAAAAAA", 0.95, "x", [1, 3]),  # Being sure of no answer settles nothing.
        ("AAAAAAAAAAA", 0.85, "x", [1, 2]),
        ("AAAAAAAAAAA", None, "x", [1, 2]),
        ("BAAAAAAAAAA", None, "x", [1, 2, 3]),  # 5 to 1 is the first lead that is 90% sure.
        ("A???AAAAAAA", None, "z", [1, 2, 2, 1, 1]),  # 3 of 6 is below tau.
        ("ABABABABABA", None, "z", [1, 2, 3, 4, 1, 1]),
    ],
)
def test_adaptive_stops_once_the_leader_is_probably_the_mode(votes, confidence, item, waves):
    model = Voter(votes, confidence)
    (answer,) = Amcv(AmcvSettings(stop="adaptive")).answer(model, [QUERY])
    assert (answer.items, model.waves) == ((item,), waves)


@pytest.mark.parametrize(("lead", "second"), [(1, 0), (3, 0), (4, 1), (7, 4), (5, 5)])
def test_certainty_is_the_beta_posterior(lead, second):
    tally = Tally.of([("a",)] * lead + [("b",)] * second, Form.TEXT, 11)
    assert tally.certainty() == pytest.approx(beta.sf(0.5, lead + 1, second + 1))


def test_the_views_of_all_questions_are_asked_in_one_wave():
    model = Voter("A" * 11)
    Amcv(AmcvSettings(stop="decided")).answer(model, [QUERY, replace(QUERY, question="And?")])
    assert model.waves == [14]


def vote(replies, similarity=0.9, form=Form.TEXT, **more):
    settings = AmcvSettings(n=len(replies) - 1, rounds=0, stop="all", similarity=similarity)
    query = Query(IMAGES[0], "Trend?", form, views=tuple(IMAGES[1:]))
    (answer,) = Amcv(settings, **more).answer(Voter(replies), [query])
    return answer.items[0], round(answer.trace["consistency"] * len(replies))


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["falls", "falls", "rises", "goes up", "grows"], ("rises", 3)),
        (["rises", "goes up", "climbs"], ("rises", 2)),  # Likeness doesn't chain.
        (["12", "21", "21"], ("21", 2)),
        (["12 km", "21 km", "21 kilometres"], ("21 km", 2)),
        (["point A", "point B", "curve B"], ("point B", 2)),
        (["it floats", "it doesn't float", "it doesn't swim"], ("it doesn't float", 2)),
    ],
)
def test_answers_that_mean_the_same_vote_together(replies, expected):
    assert vote(replies, embedder=Angles()) == expected


def test_grouping_is_off_unless_asked_for_and_for_lists():
    replies = ["falls", "falls", "rises", "goes up", "grows"]
    assert vote(replies, None) == vote(replies, form=Form.LIST, embedder=Angles()) == ("falls", 2)


@pytest.mark.slow
@pytest.mark.real_model
def test_real_embeddings_join_synonyms_and_part_opposites():
    replies = ["it decreases", "it decreases", "it increases", "it is increasing", "increases"]
    assert vote(replies, 0.85) == ("it increases", 3)


def test_restore_votes_over_repaired_copies_of_the_given_image_alone():
    model, method = ScriptedModel("A"), Amcv(AmcvSettings(views="restore"))
    method.answer(model, [QUERY])
    copies = [restored_view(repair(IMAGES[0]).picture, index) for index in range(1, 7)]
    assert [request.images[0] for request in model.requests] == [IMAGES[0], *copies]
    assert len({IMAGES[0], *copies}) == 7
    assert not method.votes_over_views


def test_within_a_slice_only_its_views_vote():
    query = replace(QUERY, views=(IMAGES[4], IMAGES[9]))
    (answer,) = Amcv(AmcvSettings()).answer_within(Voter("AAAABAAAABA"), [query])
    assert (answer.items, answer.calls) == (("y",), 3)
