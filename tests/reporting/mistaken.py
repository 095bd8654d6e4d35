"""Models that go wrong in known ways, and the data of the browser of mistakes."""

import json
import re

from diagrade.models.protocol import Reply
from tests.folders import run

HOSTILE = "</script><img src=x onerror=\"document.title='hacked'\"> '流程' &amp; <!-- {{ 7 * 7 }}"


class Digests:
    """Answers with the digest of the picture that it was shown."""

    def generate(self, requests):
        return [Reply(f"x{request.images[0].digest}") for request in requests]


class Fooled:
    """Says B, but A where a grey box covers something, and C when it is asked to think again."""

    def generate(self, requests):
        return [Reply(self._reply(request)) for request in requests]

    def _reply(self, request):
        if "Look at the image again" in request.text:
            return f"{HOSTILE} {'So long. ' * 5_000}\nAnswer: C"
        return "A" if (request.images[0].pixels == 128).all(axis=2).mean() > 0.015 else "B"


def model(name):
    return json.dumps({"class_path": f"tests.reporting.mistaken.{name}"})


def evaluate(data, out, model, methods, *flags):
    run("evaluate", "--data", data, "--out", out, "--model", model, "--methods", methods, *flags)
    return out


def data_of(html):
    return json.loads(re.search(r'class="mk-data">(.*?)</script>', html, re.DOTALL)[1])
