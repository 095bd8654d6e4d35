"""Asking the model about the doubtful parts of a graph that could change an answer.

Each question chooses its checks, and uses no others, as if it were the only one. A verdict is
remembered only to save asking again, so an answer doesn't depend on what was asked before it.
"""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from PIL import ImageDraw
from scipy.special import softmax

from diagrade.images.picture import Picture
from diagrade.methods.asking import read, request_for
from diagrade.methods.likelihood import YES_NO
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.weighing import Vote, totals
from diagrade.models.protocol import Model, Reply
from diagrade.questions.types import Form, Query

_WORTH_A_CALL = 0.02
"""How much likelier a check must be expected to make a right answer."""
_COLOURS = ("red", "blue")
_MARGIN = 1.5
"""Around the marked nodes, in the heights of the taller one."""


class Claim(NamedTuple):
    """That a node is one, that an edge joins two, or that it does so with this label."""

    nodes: tuple[str, ...]
    label: str = ""


@dataclass
class Inquiry:
    """One question's votes, as its checks reweigh them."""

    picture: Picture
    votes: list[Vote]
    verdicts: MutableMapping[Claim, float]
    """The picture's: how likely the model found each claim that it has been asked about."""
    asked: dict[Claim, str] = field(default_factory=dict)
    replies: list[Reply] = field(default_factory=list)
    """Those that this question pays for, as the first to need them."""

    def notes(self) -> list[str]:
        return [f"Checked: {text} Yes: {self.verdicts[c]:.2f}" for c, text in self.asked.items()]


def check(
    model: Model, inquiries: Sequence[Inquiry], settings: MctsSettings, can_score: bool
) -> None:
    """A round of calls for each check, since a verdict decides which is worth asking next."""
    reliability = settings.check_reliability
    for _ in range(settings.checks):
        chosen = [(one, claim) for one in inquiries if (claim := _best_claim(one, reliability))]
        new: dict[tuple[str, Claim], tuple[Inquiry, Query]] = {}
        for one, claim in chosen:
            graph = next(vote.graph for vote in one.votes if claim in claims_of(vote.graph))
            one.asked[claim] = question_about(claim, graph)
            if claim not in one.verdicts and (one.picture.digest, claim) not in new:
                new[one.picture.digest, claim] = one, query_about(claim, graph, one.picture)
        options = YES_NO if can_score else ()
        requests = [replace(request_for(q), continuations=options) for _, q in new.values()]
        replies = model.generate(requests) if requests else ()
        for ((_, claim), (one, query)), reply in zip(new.items(), replies, strict=True):
            one.verdicts[claim] = chance_of_yes(query, reply)
            one.replies.append(reply)
        for one, claim in chosen:
            one.votes = _reweighed(one.votes, claim, one.verdicts[claim], reliability)


def claims_of(graph: Graph) -> set[Claim]:
    """Only those that can be marked on the picture."""
    placed = {node.id for node in graph.diagram.nodes if node.box}
    edges = [edge for edge in graph.edges if edge.source in placed and edge.target in placed]
    return {
        *(Claim((node,)) for node in placed),
        *(Claim((e.source, e.target), label) for e in edges for label in ("", e.label)),
    }


def _best_claim(inquiry: Inquiry, reliability: float) -> Claim | None:
    """By the value of information: how likely the best answer is to be right after the verdict."""
    votes = inquiry.votes
    if len(now := totals(votes)) < 2:
        return None
    held = [claims_of(vote.graph) for vote in votes]

    def value(claim: Claim) -> float:
        after = 0.0
        for says_yes in (True, False):
            weights = dict.fromkeys(now, 0.0)
            for vote, own in zip(votes, held, strict=True):
                is_right = (claim in own) == says_yes
                weights[vote.items] += vote.weight * (reliability if is_right else 1 - reliability)
            after += max(weights.values())
        return (after - max(now.values())) / sum(now.values())

    open_claims = sorted(set().union(*held) - set.intersection(*held) - inquiry.asked.keys())
    best = max(open_claims, key=value, default=None)
    return best if best and value(best) > _WORTH_A_CALL else None


def _reweighed(votes: list[Vote], claim: Claim, yes: float, reliability: float) -> list[Vote]:
    if_true = reliability * yes + (1 - reliability) * (1 - yes)
    return [
        replace(v, weight=v.weight * (if_true if claim in claims_of(v.graph) else 1 - if_true))
        for v in votes
    ]


def question_about(claim: Claim, graph: Graph) -> str:
    first, *second = (
        f'"{graph.labels[node]}" in the {colour} frame'
        for node, colour in zip(claim.nodes, _COLOURS, strict=False)
    )
    if not second:
        return f"Is {first} a step of the flowchart, and not a note, a legend or a title?"
    arrow = f'an arrow labelled "{claim.label}"' if claim.label else "an arrow"
    return f"Does {arrow} point directly from {first} to {second[0]}?"


def query_about(claim: Claim, graph: Graph, picture: Picture) -> Query:
    """The question, on a crop around the claim's nodes with a frame on each."""
    boxes = np.array([graph.diagram.node(node).box for node in claim.nodes], float)
    boxes[:, 2:] += boxes[:, :2]
    height = (boxes[:, 3] - boxes[:, 1]).max()
    image = picture.to_pil()
    # Frames stand clear of the arrowheads, which touch the outlines.
    for box, colour in zip(boxes + np.array([2, 2, -2, -2]), _COLOURS, strict=False):
        corners = np.sort(box.reshape(2, 2), axis=0).ravel().tolist()
        ImageDraw.Draw(image).rectangle(corners, outline=colour, width=max(round(height / 20), 2))
    # A line between distant nodes swings wide of them.
    margin = _MARGIN * height + 0.25 * np.ptp(boxes.reshape(-1, 2), axis=0)[::-1]
    left, top = np.maximum(boxes[:, :2].min(axis=0) - margin, 0).astype(int)
    right, bottom = np.ceil(boxes[:, 2:].max(axis=0) + margin).astype(int)
    crop = Picture.of(np.asarray(image)[top:bottom, left:right], picture.origin)
    return Query(crop, question_about(claim, graph), Form.YES_NO)


def chance_of_yes(query: Query, reply: Reply) -> float:
    """A half, which changes no weight, if the reply says neither."""
    if reply.logprobs and np.isfinite(max(reply.logprobs)):
        return float(softmax(reply.logprobs)[:2].sum())
    said: Mapping[tuple[str, ...], float] = {("yes",): 1, ("no",): 0}
    return 0.5 if reply.logprobs else said.get(read(query, reply), 0.5)
