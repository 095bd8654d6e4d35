"""A stand-in for W&B's server, on the loopback address, to which the real client can talk."""

import gzip
import json
import os
import re
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import matplotlib
import wandb

KEY = "0123456789abcdef0123456789abcdef01234567"


class Project(ThreadingHTTPServer):
    """Keeps runs, artifacts and files. Artifacts of one name and one digest are the same."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.runs, self.artifacts, self.files = defaultdict(dict), {}, {}
        self.heard, self.refused = [], set()
        self.sweep, self.trials, self.summary = None, [], {}

    def variables(self):
        """They send all that the client asks for here, whichever host it has in mind."""
        named = ("WANDB_BASE_URL", "WANDB__STATS_COREWEAVE_METADATA_BASE_URL")
        return {
            **dict.fromkeys((*named, "HTTP_PROXY", "HTTPS_PROXY"), self.url),
            "WANDB_API_KEY": KEY,
            "WANDB_MODE": "online",
        }

    def of_type(self, kind):
        return [each for each in self.artifacts.values() if each["type"] == kind]

    def answer(self, operation, given):
        given = given.get("input", given)
        match operation:
            case "Viewer" | "GetViewer" | "GetDefaultEntity":
                return {"viewer": {"id": "me", "entity": "me", "username": "me", "flags": "{}"}}
            case "RunResumeStatus":
                return {"model": {"id": "p", "name": "p", "bucket": self._stored(given["name"])}}
            case "UpsertBucket":
                name = given.get("name") or given["id"]
                self.runs[name] |= {k: v for k, v in given.items() if v is not None}
                project = {"id": "p", "name": "diagrade", "entity": {"id": "me", "name": "me"}}
                return {"upsertBucket": {"bucket": {"id": name, "name": name, "project": project}}}
            case "CreateRunFiles":
                files = [{"name": n, "uploadUrl": f"{self.url}/run/{n}"} for n in given["files"]]
                return {"createRunFiles": {"runID": "r", "uploadHeaders": [], "files": files}}
            case "ArtifactType":
                return {"project": None}
        return self._answer_on_sweeps(operation, given) or self._answer_on_artifacts(
            operation, given
        )

    def _answer_on_sweeps(self, operation, given):
        match operation:
            case "UpsertSweep":
                self.sweep = given["config"]
                return {"upsertSweep": {"sweep": {"name": "abc"}}}
            case "SweepWithRuns":
                return {"project": {"sweep": {"config": self.sweep, "runs": {"edges": []}}}}
            case "CreateAgent":
                return {"createAgent": {"agent": {"id": "agent"}}}
            case "Heartbeat":
                commands, self.trials = self.trials, []
                return {"agentHeartbeat": {"commands": json.dumps(commands)}}
        return None

    def _answer_on_artifacts(self, operation, given):
        match operation:
            case "CreateArtifact":
                name = f"{given['artifactCollectionName']}-{given['digest']}"
                new = {"id": name, "type": given["artifactTypeName"], "state": "PENDING"}
                made = {"made_by": given.get("runName"), "used_by": set(), "files": []}
                state = self.artifacts.setdefault(name, new | made)["state"]
                artifact = {"id": name, "state": state, "artifactSequence": {}}
                return {"createArtifact": {"artifact": artifact}}
            case "CreateArtifactManifest":
                file = {"id": "f", "uploadUrl": f"{self.url}/manifest", "uploadHeaders": []}
                return {"createArtifactManifest": {"artifactManifest": {"id": "m", "file": file}}}
            case "CreateArtifactFiles":
                edges = [{"node": self._upload(each)} for each in given["artifactFiles"]]
                return {"createArtifactFiles": {"files": {"edges": edges}}}
            case "CommitArtifact":
                self.artifacts[given["artifactID"]]["state"] = "COMMITTED"
            case "UseArtifact":
                self.artifacts[given["artifactID"]]["used_by"].add(given["runName"])
        return {}

    def _upload(self, file):
        path = f"/{file['artifactID']}/{file['name']}"
        self.artifacts[file["artifactID"]]["files"].append(path)
        return {"uploadUrl": self.url + path, "uploadHeaders": [], "artifact": {"id": "a"}}

    def _stored(self, name):
        if name not in self.runs:
            return None
        counts = dict.fromkeys(("logLineCount", "historyLineCount", "eventsLineCount"), 0)
        tails = {"historyTail": "[]", "eventsTail": "[]", "summaryMetrics": "{}"}
        kept = {key: self.runs[name][key] for key in ("config", "tags")}
        return {"id": name, "name": name, "wandbConfig": '{"t": {}}', **counts, **tails, **kept}


class _Handler(BaseHTTPRequestHandler):
    def do_PUT(self):
        self.server.files[self.path] = self._body()
        self._reply(200, {})

    def do_POST(self):
        body = self._body()
        if not self.path.endswith("/graphql"):
            summary = b"wandb-summary.json" in body and json.loads(body)["files"]
            if summary:
                self.server.summary |= json.loads(summary["wandb-summary.json"]["content"][-1])
            return self._reply(200, {})
        asked = json.loads(body)
        operation = re.search(r"(?:query|mutation) (\w+)", asked["query"])[1]
        if operation in self.server.refused:
            return self._reply(403, {"errors": [{"message": "refused"}]})
        data = self.server.answer(operation, asked.get("variables") or {})
        return self._reply(200, {"data": data})

    def _body(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body
        self.server.heard.append(body)
        return body

    def _reply(self, status, content):
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def fresh_session(patch, home):
    """W&B reads its variables once, when its process starts."""
    wandb.teardown()
    home.mkdir()
    patch.setenv("MPLCONFIGDIR", matplotlib.get_cachedir())  # Or it would list the fonts again.
    patch.setenv("HOME", str(home))
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        patch.delenv(name)
    for name in ("WANDB_CACHE_DIR", "WANDB_CONFIG_DIR"):
        patch.delenv(name, raising=False)


@contextmanager
def logged_in(patch, home):
    """A server, and a client that is logged in to it."""
    fresh_session(patch, home)
    with Project() as project:
        threading.Thread(target=project.serve_forever, args=[0.05], daemon=True).start()
        for name, value in project.variables().items():
            patch.setenv(name, value)
        try:
            yield project
        finally:
            wandb.teardown()
            project.shutdown()
