import base64
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from diagrade.errors import UserError
from diagrade.models.http import HttpModel
from diagrade.models.protocol import Request, Turn
from diagrade.models.settings import HttpSettings
from tests.fakes import picture
from tests.folders import metrics, read_rows, refusal, run

KEY = "sk-secret-123"


def completion(text, finish="stop"):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": finish,
    }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            made.bodies.append(body)
            status, reply = made.respond(body)
            payload = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(payload)

        def log_message(self, *_):
            pass

    made = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    made.bodies = []
    made.respond = lambda body: completion(body["messages"][-1]["content"][-1]["text"])
    threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{made.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    yield made
    made.shutdown()
    made.server_close()


def ask(*requests):
    return HttpModel("m", HttpSettings(retries=2)).generate(requests or [Request((), "hi")])


def test_replies_come_back_in_order_with_their_cost(server):
    replies = ask(*(Request((picture(),), str(number)) for number in range(20)))
    assert [reply.text for reply in replies] == [str(number) for number in range(20)]
    assert (replies[0].prompt_tokens, replies[0].completion_tokens) == (7, 3)


def test_a_request_is_greedy_and_carries_exact_pixels_and_examples(server):
    ask(Request((picture(1),), "And this?", 9, history=(Turn((picture(2),), "This?", "B"),)))
    (body,) = server.bodies
    assert (body["model"], body["temperature"], body["max_tokens"]) == ("m", 0, 9)
    assert [message["role"] for message in body["messages"]] == ["user", "assistant", "user"]
    url = body["messages"][2]["content"][0]["image_url"]["url"]
    sent = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    assert np.array_equal(sent, picture(1).pixels)


def test_empty_and_cut_off_replies(server):
    server.respond = lambda _: completion(None, "length")
    assert [(reply.text, reply.cut_off) for reply in ask()] == [("", True)]


@pytest.mark.parametrize("content", [[{"type": "text", "text": "B?"}], "B\ud83d"])
def test_odd_content_becomes_text(server, content):
    server.respond = lambda _: completion(content)
    assert ask()[0].text == "B?"


def test_short_caps_can_be_lifted_for_a_model_that_thinks(server, data, tmp_path):
    command = ["evaluate", "--data", data, "--model", "openai:m", "--max_new_tokens", 4096]
    run(*command, "--out", tmp_path / "short")
    assert {body["max_tokens"] for body in server.bodies} == {32, 64, 256}
    server.bodies.clear()
    run(*command, "--out", tmp_path / "long", "--short_reply_tokens", 2000)
    assert {body["max_tokens"] for body in server.bodies} == {2000}


def test_a_busy_server_is_tried_again(server):
    server.respond = lambda _: (429, {}) if len(server.bodies) < 3 else completion("ok")
    assert ask()[0].text == "ok"


def test_a_server_that_wants_the_caps_new_name_gets_it(server):
    error = 400, {"error": {"message": "Use 'max_completion_tokens' instead."}}
    server.respond = lambda body: error if "max_tokens" in body else completion("ok")
    assert ask()[0].text == "ok"
    assert server.bodies[-1]["max_completion_tokens"] == 1024


@pytest.mark.parametrize(
    ("response", "fix"),
    [
        ((401, {"error": {"message": f"Bad key {KEY}"}}), "OPENAI_API_KEY"),
        ((404, {}), "the model's name"),
        ((200, {}), "no chat completion"),
        ((200, b"<html>"), "Check the server"),
    ],
)
def test_a_failure_names_its_fix_and_never_the_key(server, response, fix):
    server.respond = lambda _: response
    with pytest.raises(UserError, match=fix) as caught:
        ask()
    assert KEY not in str(caught.value)
    assert len(server.bodies) == 1


def test_a_failed_call_is_not_scored_and_is_asked_again(server, data, tmp_path, capsys):
    out = tmp_path / "run"
    command = ["evaluate", "--data", data, "--out", out, "--model", "openai:m", "--batch_size", 3]
    command += ["--http.retries", 0]
    server.respond = lambda _: completion("B") if len(server.bodies) <= 3 else (500, {})
    assert "run the same command again" in refusal(capsys, *command)
    assert len(read_rows(out / "predictions.jsonl")) == 3
    assert not (out / "metrics.json").exists()
    server.bodies, server.respond = [], lambda _: completion("B")
    run(*command)
    assert len(server.bodies) == 6
    assert metrics(out)["custom/vanilla/accuracy"] == pytest.approx(1 / 3)
    assert not any(KEY.encode() in file.read_bytes() for file in out.rglob("*") if file.is_file())
