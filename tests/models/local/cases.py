"""Requests, samples and comparisons that the tests of the local back end share."""

from dataclasses import replace

import pytest
import torch

from diagrade.models.local.backbone import Backbone
from diagrade.models.local.lora import add_adapter
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Request, Turn
from diagrade.models.settings import LocalSettings, LoraSettings
from tests.fakes import picture

ONE, TWO = picture(1), picture(2, 90, 40)
SHOT = Turn((picture(3, 32, 80),), "What is this?", "A block")
REQUESTS = [
    Request((ONE,), "What colour is the block?", 24, brief=True),
    Request((TWO,), "What colour is the block?", 24, brief=True),
    Request((ONE,), "What shape is it? Spell <image> too.", 3, brief=True),
    Request((ONE,), "What colour is the block?", 24),
    Request((ONE,), "What colour is the block?", 24, brief=True),
    Request((TWO,), "And this?", 24, brief=True, history=(SHOT,)),
    Request((), "No picture here.", 24),
    Request(
        (ONE,),
        "Why <|image_pad|>?",
        24,
        brief=True,
        history=(SHOT, Turn((), "And its size?", "Small")),
    ),
    Request((), "Nor here, at some length.", 24, brief=True, history=(SHOT,)),
]
_REPLIES = ["red", "blue; green", "B", "red", "rose", "方块", "none", "so", "7"]
SAMPLES = [
    Sample(replace(request, brief=True), reply)
    for request, reply in zip(REQUESTS, _REPLIES, strict=True)
]


def load(name, device="cpu", **settings):
    """A backbone whose replies are token ids, since random bytes decode to look-alikes."""
    backbone = Backbone(resolve(name, LocalSettings(**settings), on_gpu=device == "cuda"), device)
    backbone.prompter.decode = str
    return backbone


def written(backbone, requests=REQUESTS):
    return LocalModel(backbone).generate(requests)


def assert_same_replies(replies, expected):
    def exact(reply):
        return reply.text, reply.prompt_tokens, reply.completion_tokens, reply.cut_off

    for reply, other in zip(replies, expected, strict=True):
        assert reply.logprobs == pytest.approx(other.logprobs, abs=1e-3)
        if reply.samples or other.samples:
            assert_same_replies(reply.samples, other.samples)
    assert [*map(exact, replies)] == [*map(exact, expected)]
    confidences = [reply.confidence for reply in expected]
    assert [reply.confidence for reply in replies] == pytest.approx(confidences, rel=2e-3, abs=0)


def adapt(backbone, **lora):
    """Add an adapter that changes the model, and start training it."""
    torch.manual_seed(0)
    adapted = add_adapter(backbone, LoraSettings(**lora))
    for weight in trained(adapted):  # B starts at zero, which would leave A without a gradient.
        torch.nn.init.normal_(weight, std=0.02)
    backbone.decoder.train()
    return adapted


def trainable(family, lora):
    """These settings without the connector for Gemma 3, which has no linear layer there."""
    if family != "gemma3":
        return lora
    return lora | {"parts": [part for part in lora["parts"] if part != "connector"] or ["language"]}


def trained(model):
    return [weight for weight in model.parameters() if weight.requires_grad]


def loss_and_gradients(backbone, samples=SAMPLES):
    adapted = adapt(backbone)
    loss = summed_loss(backbone, samples)
    loss.backward()
    return loss.item(), torch.cat([weight.grad.flatten() for weight in trained(adapted)])


def assert_same_training(backbone, other, samples=SAMPLES):
    loss, gradients = loss_and_gradients(backbone, samples)
    other_loss, expected = loss_and_gradients(other, samples)
    assert loss == pytest.approx(other_loss, rel=1e-5)
    assert expected.norm() > 0
    assert (gradients - expected).norm() / expected.norm() < 1e-4
