"""Replies that are stuck in a loop. The tiny model is made to write given texts, byte by byte."""

from dataclasses import replace

import pytest
import torch

from diagrade.methods.asking import read, request_for
from diagrade.models.local import decoding, pack_decoding
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Request
from diagrade.models.settings import LocalSettings
from diagrade.models.wrappers import AskingAgain, Caps
from diagrade.questions.types import Form, Query
from tests.fakes import picture

STUCK = {
    "Pack order; Ship order" + "; Ship order" * 20: "Pack order; Ship order;\n",
    "Go; " + "Cut; Sew; " * 20: "Go; Cut; Sew;\n",
    "flowchart\n Go -> A" + "\n A -> B\n B -> A" * 20: "flowchart\n Go -> A\n A -> B\n B -> A\n",
    "Go" + " -> A -> B" * 20: "Go -> A -> B ->\n",
    "开始；" + "检查；" * 20: "开始；检查；\n",
}
SOUND = [
    "Go" + " -> Fix -> Test" * 8 + " -> End",
    "Cut the cloth\nSew it\n" * 4 + "End",
    "1" + "0" * 80,
    "Name\n" + "-" * 80,
    "| n/a | n/a |\n" * 7 + "That is all",
    "<think>" + "Wait, no. " * 10 + "</think>B",
]


@pytest.fixture
def writing(tiny_model, monkeypatch):
    def model(script, **settings):
        backbone = Backbone(resolve(tiny_model, LocalSettings(**settings), on_gpu=False))
        prompter = backbone.prompter

        def choose(logits, rows):
            ids = [prompter.encode(script(job.request)) for job, _ in rows]
            ids = [[i for i in own if prompter.spoken([i])] + [*prompter.end_ids] for own in ids]
            steps = [own[min(at, len(own) - 1)] for own, (_, at) in zip(ids, rows, strict=True)]
            return torch.tensor(steps), torch.zeros(len(rows))

        for module in (decoding, pack_decoding):
            monkeypatch.setattr(module, "choose", choose)
        return LocalModel(backbone)

    return model


@pytest.mark.parametrize("fast_path", [True, False])
def test_only_a_reply_that_is_stuck_ends_early_and_without_its_repeats(writing, fast_path):
    model = writing(lambda request: request.text, fast_path=fast_path, batch_size=16)
    requests = [Request((), text, 400) for text in (*STUCK, *SOUND)]
    *replies, sampled = model.generate([*requests, replace(requests[1], temperature=1, n=2)])
    assert [reply.text for reply in replies] == [*STUCK.values(), *SOUND]
    stuck = [True] * len(STUCK) + [False] * len(SOUND)
    assert [r.looped for r in replies] == [r.cut_off for r in replies] == stuck
    assert [reply.completion_tokens for reply in replies[:5]] == [80, 72, 112, 128, 72]
    assert [(sample.text, sample.looped) for sample in sampled.samples] == [
        (replies[1].text, True)
    ] * 2


def test_a_looped_reply_keeps_its_last_item_and_isnt_asked_again(writing):
    texts = {Form.LIST: "Go; " + "Cut; Sew; " * 20, Form.OPEN: "Go\n" + "Cut\nSew\n" * 20}
    queries = [Query(picture(), "Which steps?", form) for form in texts]
    requests = [replace(request_for(query), is_answered_by=lambda _: False) for query in queries]
    script = {request.text: text for request, text in zip(requests, texts.values(), strict=True)}
    replies = AskingAgain(writing(lambda r: script[r.text]), Caps()).generate(requests)
    assert [*map(read, queries, replies)] == [("Go", "Cut", "Sew")] * 2
    assert [reply.calls for reply in replies] == [1, 1]
