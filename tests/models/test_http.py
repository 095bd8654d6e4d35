import base64
import io
import json
import threading
import time

import numpy as np
import pytest
from PIL import Image

from diagrade.errors import UserError
from diagrade.models import chat, ordering
from diagrade.models.chat import data_url
from diagrade.models.http import HttpModel
from diagrade.models.protocol import Request, Turn
from diagrade.models.settings import HttpSettings
from tests.fakes import picture
from tests.folders import metrics, read_rows, refusal, run
from tests.models.chat_server import KEY, ask, completion, prompt_in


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


@pytest.mark.parametrize(
    ("response", "recorded"),
    [
        (completion(None, refusal="I can't help with that. Answer: B"), "refused"),
        (completion("B", "content_filter"), "refused"),
        ((400, {"error": {"message": "No.", "code": "content_policy_violation"}}), "refused"),
        (completion(""), "empty"),
        (completion("Let me think about", "length"), "cut_off"),
    ],
)
def test_a_reply_without_an_answer_is_recorded_as_what_it_is(
    server, data, tmp_path, response, recorded
):
    server.respond = lambda _: response
    run("evaluate", "--data", data, "--out", tmp_path / "run", "--model", "openai:m")
    found = metrics(tmp_path / "run")
    for name in ("refused", "empty", "cut_off"):
        assert found[f"custom/vanilla/{name}_per_question"] == (name == recorded)
    assert found["custom/vanilla/accuracy"] == 0


def test_a_reply_that_the_server_broke_off_is_a_failure(server):
    server.respond = lambda _: completion("B", "abort")
    with pytest.raises(UserError, match="broke a reply off"):
        ask()


def test_one_failing_call_holds_no_other_batch_up_and_alone_is_asked_again(
    server, data, tmp_path, capsys
):
    command = ["evaluate", "--data", data, "--out", tmp_path / "run", "--model", "openai:m"]
    command += ["--batch_size", 3, "--http.retries", 0, "--http.concurrency", 1]
    server.respond = lambda _: (503, {}) if len(server.bodies) == 3 else completion("B")
    assert "nothing is scored yet" in refusal(capsys, *command)
    assert len(read_rows(tmp_path / "run" / "predictions.jsonl")) == 6
    run(*command)
    assert (len(server.bodies), server.bodies[-1]) == (10, server.bodies[2])
    assert metrics(tmp_path / "run")["custom/vanilla/questions"] == 9


def test_a_batch_that_fails_for_every_method_counts_once(server, data, tmp_path, capsys):
    command = ["evaluate", "--data", data, "--out", tmp_path / "run", "--model", "openai:m"]
    command += ["--batch_size", 3, "--methods", "[vanilla, few_shot, amcv]", "--amcv.n", 1]
    command += ["--http.retries", 0]
    first = data_url(picture(7))
    server.respond = lambda body: (500, {}) if first in json.dumps(body) else completion("B")
    assert "nothing is scored yet" in refusal(capsys, *command)
    assert len(read_rows(tmp_path / "run" / "predictions.jsonl")) == 3 * 6


def test_paid_replies_outlast_a_run_with_no_result_and_serve_one_endpoint(
    server, data, tmp_path, capsys
):
    command = ["evaluate", "--data", data, "--model", "openai:m", "--http.concurrency", 1]
    server.respond = lambda _: (401, {}) if len(server.bodies) == 9 else completion("B")
    refusal(capsys, *command, "--out", tmp_path / "run")
    run(*command, "--out", tmp_path / "run")
    assert len(server.bodies) == 10
    elsewhere = ["--http.base_url", f"http://127.0.0.1:{server.server_port}/other/v1"]
    for number, (change, calls) in enumerate(
        [([], 1), (elsewhere, 9), (["--http.logprobs", "true"], 9)]  # One call checks the model.
    ):
        before, shared = len(server.bodies), ["--reply_cache", tmp_path / "run" / "replies"]
        run(*command, *shared, *change, "--out", tmp_path / str(number))
        assert len(server.bodies) - before == calls


def test_a_bad_key_stops_a_job_at_once(server, data, tmp_path, capsys):
    server.respond = lambda _: (401, {"error": {"message": f"Bad key {KEY}"}})
    command = ["evaluate", "--data", data, "--out", tmp_path / "run", "--model", "openai:m"]
    error = refusal(capsys, *command, "--http.concurrency", 1, "--wandb.mode", "offline")
    assert (len(server.bodies), KEY in error) == (1, False)
    files = filter(lambda path: path.is_file(), tmp_path.rglob("*"))
    assert not any(KEY.encode() in file.read_bytes() for file in files)


def test_retry_after_is_honoured(server):
    times, server.wait = [], ("Retry-After", "2")

    def respond(_):
        times.append(time.monotonic())
        return (429, {}) if len(times) == 1 else completion("ok")

    server.respond = respond
    assert ask()[0].text == "ok"
    assert times[1] - times[0] >= 2  # Without the header, it would wait half a second.


def test_a_silent_server_times_out(server):
    released = threading.Event()
    server.respond = lambda _: released.wait(60) and completion("late")
    server.handle_error = lambda *_: None  # The client has hung up by then.
    with pytest.raises(UserError, match=r"Raise --http\.timeout"):
        HttpModel("m", HttpSettings(timeout=0.2, retries=0)).generate([Request((), "hi")])
    released.set()


def test_no_more_calls_are_in_flight_than_asked_for(server):
    together, flying, most = threading.Barrier(3), [], []

    def respond(body):
        flying.append(body)
        together.wait(60)
        most.append(len(flying))
        together.wait(60)
        flying.remove(body)
        return completion("ok")

    server.respond = respond
    HttpModel("m", HttpSettings(concurrency=3)).generate([Request((), str(n)) for n in range(9)])
    assert set(most) == {3}


def test_token_probabilities_are_asked_for_only_on_request(server):
    tokens = [{"token": "B", "logprob": np.log(p), "top_logprobs": []} for p in (0.8, 0.5)]
    server.respond = lambda body: completion(
        "B", logprobs=body.get("logprobs") and {"content": tokens}
    )
    assert ask()[0].confidence is None
    (reply,) = HttpModel("m", HttpSettings(logprobs=True)).generate([Request((), "hi")])
    assert reply.confidence == pytest.approx(0.4)


def shown(body):
    parts = [part for turn in body["messages"] for part in turn["content"] if "image_url" in part]
    return tuple(part["image_url"]["url"] for part in parts)


@pytest.mark.parametrize("examples", [0, 2])
def test_the_server_computes_each_picture_once(server, examples):
    cached, computed = set(), []

    def respond(body):
        prefixes = {shown(body)[: n + 1] for n in range(examples + 1)}
        computed.extend(prefixes - cached)
        time.sleep(0.02)  # Any call that arrives meanwhile misses too.
        cached.update(prefixes)
        return completion(prompt_in(body))

    server.respond = respond
    history = tuple(Turn((picture(9 + n),), "This?", "B") for n in range(examples))
    asked = [Request((picture(n // 6),), str(n), history=history) for n in range(24)]
    assert [reply.text for reply in ask(*asked)] == [request.text for request in asked]
    assert len(computed) == 4 + examples


def test_a_slow_picture_holds_up_only_its_own_questions(server):
    together, others_done = threading.Barrier(3), threading.Event()

    def respond(body):
        if prompt_in(body) == "slow":
            assert others_done.wait(20)
        elif prompt_in(body) == "together":
            together.wait(20)
            others_done.set()
        return completion("ok")

    server.respond = respond
    first = [Request((picture(1),), "long", 99), Request((picture(1),), "slow", 9)]
    second = [Request((picture(2),), text) for text in ["leads", *["together"] * 3]]
    ask(*first, *second, concurrency=4)
    arrived = [prompt_in(body) for body in server.bodies]
    assert arrived[-1] == "long"
    arrived.remove("slow")  # It may arrive before or after any of the other picture's calls.
    assert arrived == ["leads", *["together"] * 3, "long"]


def test_a_picture_is_encoded_once_and_waited_for_once_within_a_bound(server, monkeypatch):
    encoded, together = [], threading.Barrier(2)
    monkeypatch.setattr(chat, "png_bytes", lambda one: encoded.append(one) or b"png")
    model = HttpModel("m", HttpSettings(retries=0))
    model.generate([Request((picture(1),), text) for text in "ab"])
    server.respond = lambda _: completion(str(together.wait(20)))
    model.generate([Request((picture(1),), text) for text in "cd"])
    assert encoded == [picture(1)]
    monkeypatch.setattr(ordering, "_KEPT_BYTES", 0)
    model.generate([Request((picture(n),), "e") for n in (2, 3)])
    model.generate([Request((picture(n),), "f") for n in (1, 4)])
    assert encoded == [picture(n) for n in (1, 2, 3, 1, 4)]
