"""Stands in for `vllm serve`. It takes only flags that vLLM 0.36.0 has, and answers B.

With FAKE_VLLM_GGUF, llama.cpp's server answers in its place. It writes each start to `starts.jsonl`
and each call to `calls.jsonl`, and does as the word in the file `fault` says.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PLAIN = """served-model-name chat-template host port middleware revision tokenizer-revision
code-revision max-model-len gpu-memory-utilization max-loras max-cpu-loras tensor-parallel-size"""
SWITCHES = "enable-lora enable-prefix-caching trust-remote-code disable-uvicorn-access-log"
WORKER = "trap '' TERM; exec sleep 3600"  # Like one of vLLM's that is stuck, and holds its GPU.


def parse(line):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("model")
    for name in PLAIN.split():
        parser.add_argument(f"--{name}")
    for name in [*SWITCHES.split(), "enforce-eager"]:
        parser.add_argument(f"--{name}", action="store_true")
    parser.add_argument("--dtype", choices=["bfloat16", "float16", "float32"])
    parser.add_argument("--generation-config", default="auto")
    parser.add_argument("--chat-template-content-format", choices=["auto", "string", "openai"])
    parser.add_argument("--max-lora-rank", type=int, choices=[1, 8, 16, 32, 64, 128, 256, 320, 512])
    parser.add_argument("--mm-processor-kwargs", type=json.loads)
    parser.add_argument("--limit-mm-per-prompt", type=json.loads)
    parser.add_argument("--lora-modules", type=json.loads, nargs="+", default=[])
    return parser.parse_args(line)


def record(name, row):
    with Path(name).open("a") as file:
        file.write(json.dumps(row) + "\n")


def serve(given, key, fault):
    names = [given.served_model_name, *(lora["name"] for lora in given.lora_modules)]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send(200, {"data": [{"id": name, "root": given.model} for name in names]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            record("calls.jsonl", body)
            if fault in ("dies", "hangs"):
                os.kill(os.getpid(), signal.SIGKILL if fault == "dies" else signal.SIGSTOP)
            is_rejected = fault == "rejects" and "Width" in json.dumps(body)
            status = 404 if body["model"] not in names else 400 if is_rejected else 200
            choice = {"message": {"content": " B<end_of_utterance>"}, "finish_reason": "stop"}
            self.send(status, {"model": body["model"], "choices": [choice]})

        def send(self, status, reply):
            self.send_response(status if self.headers["Authorization"] == f"Bearer {key}" else 401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer((given.host, int(given.port)), Handler).serve_forever()


def become_llama_server(given, key, gguf):
    line = [os.environ["LLAMA_SERVER"], "-m", gguf / "model.gguf", "--mmproj", gguf / "mmproj.gguf"]
    line += ["--host", given.host, "--port", given.port, "--alias", given.served_model_name]
    line += ["--chat-template-file", given.chat_template, "--offline", "--no-ui", "--no-warmup"]
    line += ["--threads", "1", "--parallel", "1", "--ctx-size", "2048"]
    os.execve(line[0], line, os.environ | {"LLAMA_API_KEY": key})


def main():
    assert sys.argv[1] == "serve"
    given, key = parse(sys.argv[2:]), os.environ["VLLM_API_KEY"]
    __import__(given.middleware.rpartition(".")[0])
    fault = Path("fault").read_text() if Path("fault").exists() else ""
    pids = [os.getpid(), subprocess.Popen(["bash", "-c", WORKER]).pid]
    files = sorted(path.name for path in Path(given.model).glob("*"))
    record("starts.jsonl", vars(given) | {"pids": pids, "key": key, "files": files})
    if fault == "crashes":
        sys.exit("Out of memory.")
    if fault == "stalls":
        time.sleep(3600)
    if gguf := os.environ.get("FAKE_VLLM_GGUF"):
        become_llama_server(given, key, Path(gguf))
    serve(given, key, fault)


def assert_all_stopped(starts):
    import psutil

    for pid in (pid for start in starts for pid in start["pids"]):
        for _ in range(200):
            try:
                if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                    break
            except psutil.NoSuchProcess:
                break
            time.sleep(0.1)
        else:
            raise AssertionError(f"Process {pid} still holds its GPU.")


def assert_no_key_in(folder, starts):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "starts.jsonl"]
    assert not [path for path in files for s in starts if s["key"].encode() in path.read_bytes()]


if __name__ == "__main__":
    main()
