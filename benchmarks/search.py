"""What RD-MCTS gains by weighing a picture's readings, and by having a verifier check them.

python benchmarks/search.py DATASET --parses DIR --out RUNS [--split val] [--level 4]
python benchmarks/search.py DATASET --parses DIR --out RUNS --simulated
python benchmarks/search.py DATASET --parses DIR --split val --verifier MODEL [--adapter RUN]

A question that the graph doesn't settle is left unanswered, and counts as wrong.
"""

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from calibration import Truth, calibration, flowcharts, parsed
from scipy.stats import mannwhitneyu

from diagrade import api
from diagrade.data.folder import Dataset
from diagrade.diagram.graph import Diagram
from diagrade.evaluation.judge import judge
from diagrade.evaluation.scoring import interval
from diagrade.images.load import load_picture
from diagrade.images.picture import Picture
from diagrade.methods.asking import request_for
from diagrade.methods.likelihood import YES_NO
from diagrade.methods.mcts.checks import Claim, chance_of_yes, query_about
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.models.protocol import Model, Reply, Request
from diagrade.models.wrappers import CappedModel, Caps
from diagrade.parsing.fused import fused
from diagrade.parsing.model import ModelParser
from diagrade.parsing.protocol import Parse
from diagrade.seeds import seeded

RELIABILITY = 0.9
CROPS = 48
TOKENS = {"crop": 64, "whole": 256}
Doubtful = tuple[float, Picture, Graph, Claim, bool]
"""How far from even an edge's probability is, where the edge is, and whether it is true."""


@dataclass(frozen=True)
class KeptParser:
    """The vision parser, which parses a picture once for all runs."""

    folder: str
    likeliest: bool = False
    """Whether to give each node's and line's likeliest option, and no warnings, as the graph."""

    def parse(self, model: Model, picture: Picture) -> Parse:
        diagram, _ = parsed(picture, Path(self.folder))
        if not (self.likeliest and diagram.alternatives):
            return Parse(diagram)
        nodes = tuple(node for node in diagram.nodes if node.probability >= 0.5)
        lines = diagram.alternatives
        edges = tuple(e[0] for e in lines if e[0].confidence > 1 - sum(o.confidence for o in e))
        return Parse(Diagram(nodes, edges))


class SimulatedVerifier:
    """No model: it knows the true graph, and gives the wrong verdict on a tenth of all claims."""

    def __init__(self, data: str, split: str) -> None:
        pictures = flowcharts(Path(data), split, slice(None))
        self._truths = {load_picture(path).digest: Truth(graph) for path, graph in pictures}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return list(map(self._reply, requests))

    def _reply(self, request: Request) -> Reply:
        truth = self._truths[origin := request.images[0].origin]
        label = re.search(r'labelled "(.*?)" point', request.text)
        nodes = re.findall(r'(?:Is|from|to) "(.*?)" in the', request.text)
        holds = truth.has(*nodes, label and label[1]) if nodes[1:] else bool(truth.named(nodes[0]))
        is_right = seeded(origin, request.text).random() < RELIABILITY
        return Reply("yes" if holds == is_right else "no")


def run(given: argparse.Namespace) -> None:
    def method(likeliest: bool = False, **settings: object) -> RdMcts:
        parser = KeptParser(str(given.parses), likeliest)
        return RdMcts(parser, MctsSettings(**settings), hands_over=False)

    methods = {
        "exact": method(solver="exact"),
        "exact-likeliest": method(likeliest=True, solver="exact"),
        "search": method(),
    }
    model: object = "none"
    if given.simulated:
        methods = {"simulated": method(check_reliability=RELIABILITY)}
        arguments = {"data": str(given.data), "split": given.split}
        model = {"class_path": "search.SimulatedVerifier", "init_args": arguments}
    api.evaluate(
        data=given.data,
        split=given.split,
        where={"level": given.level} if given.level else {},
        model=model,
        methods=[{"object": each, "label": label} for label, each in methods.items()],
        out=given.out / ("simulated" if given.simulated else "no-model"),
    )


def report(given: argparse.Namespace) -> None:
    """Differences are paired, with a 95% interval from a bootstrap over pictures."""
    rows = {row.id: row for row in Dataset(given.data).split(given.split)}
    found: dict[str, dict[str, dict]] = {}
    for path in sorted(given.out.glob("*/predictions.jsonl")):
        for said in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            said["right"] = judge(rows[said["id"]], tuple(said["answer"])).right
            found.setdefault(said["method"], {})[said["id"]] = said
    for at, (name, own) in enumerate(found.items()):
        answered = [(s["confidence"], s["right"]) for s in own.values() if s["answer"]]
        wrong = sum(not right for _, right in answered) / len(own)
        calls = np.mean([said["calls"] for said in own.values()])
        print(f"{name}: wrong {wrong:.3f}, calls {calls:.3f}, confidence {calibration(answered)}")
        for measure, levels in (("GCSR", [4]), ("accuracy", [1, 2, 3, 4])):
            ids = [key for key in own if rows[key].level in levels]
            ours = [(rows[key].image, own[key]["right"], 1) for key in ids]
            print(f"  {measure} of {len(ids)}: {interval(ours):.3f}")
            for other in list(found)[:at]:
                theirs = [(rows[key].image, found[other][key]["right"], 1) for key in ids]
                print(f"    minus {other}: {interval(ours, minus=theirs):+.3f}")


def doubtful_edges(given: argparse.Namespace) -> Iterator[Doubtful]:
    for path, graph in flowcharts(given.data, given.split, slice(None)):
        picture, truth = load_picture(path), Truth(graph)
        read = Graph(parsed(picture, given.parses)[0])
        chances: dict[tuple[str, str], float] = {}
        for edge in (edge for line in read.diagram.alternatives for edge in line):
            ends = edge.source, edge.target
            chances[ends] = chances.get(ends, 0) + edge.confidence
        for ends, chance in chances.items():
            labels = [read.labels[end] for end in ends]
            if all(map(truth.named, labels)):
                yield abs(chance - 0.5), picture, read, Claim(ends), truth.has(*labels)


def measure_verifier(given: argparse.Namespace) -> None:
    """A model's `check_reliability`, on the most doubtful true edges and as many false ones."""
    edges = sorted(doubtful_edges(given), key=lambda each: each[0])
    chosen = [e for true in (1, 0) for e in [e for e in edges if e[-1] == true][: CROPS // 2]]
    true = np.array([each[-1] for each in chosen])
    local = {"feature_cache_dir": str(given.parses / "features")}
    model = api.load_model(given.verifier, adapter=given.adapter, local=local)
    for way in given.ask:
        yes = np.array(list(verdicts(model, way, chosen)), float)
        test = mannwhitneyu(yes[true], yes[~true], alternative="greater")
        right, area = np.mean((yes > 0.5) == true), test.statistic / true.sum() / (~true).sum()
        print(f"{way}: {len(true)} edges, yes to {np.sum(yes > 0.5)}, right {right:.3f}")
        print(f"  AUC {area:.3f}, which chance reaches with p = {test.pvalue:.3f}", flush=True)


def verdicts(model: Model, way: str, edges: Sequence[Doubtful]) -> Iterator[float]:
    transcripts: dict[Picture, Parse] = {}
    for _, picture, graph, claim, _ in edges:
        query = query_about(claim, graph, picture)
        if way == "yes-or-no":
            request = replace(request_for(query), continuations=YES_NO)
            yield chance_of_yes(query, *model.generate([request]))
            continue
        shown = query.image if way == "crop" else picture
        if shown not in transcripts:
            written = ModelParser().parse(CappedModel(model, Caps(TOKENS[way])), shown)
            transcripts[shown] = written
            if way == "whole":
                print("  fused changes it:", fused(graph.diagram, written).diagram != graph.diagram)
        yield Truth(transcripts[shown].diagram).has(*(graph.labels[n] for n in claim.nodes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", choices=["train", "val", "test"])
    parser.add_argument("--parses", type=Path, required=True, help="a folder that keeps parses")
    parser.add_argument("--out", type=Path, default=Path("runs/search"), help="for the runs")
    parser.add_argument("--level", type=int, help="ask only the questions of this level")
    parser.add_argument("--simulated", action="store_true", help="check with a simulated verifier")
    parser.add_argument("--verifier", help="a local model, to measure as a verifier")
    parser.add_argument("--adapter", type=Path)
    ways = ["yes-or-no", *TOKENS]  # The others are transcripts, of the crop or of the picture.
    parser.add_argument("--ask", nargs="+", default=ways[:1], choices=ways)
    given = parser.parse_args()
    if given.verifier:
        measure_verifier(given)
    else:
        run(given)
        report(given)


if __name__ == "__main__":
    main()
