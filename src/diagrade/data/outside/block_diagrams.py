"""CBD's web flowcharts and FC_B's handwritten ones, as graph rows. They share a repository.

A split's pictures are named in SPLIT_summary.jsonl, and their triples are on the same line of
another file.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from diagrade.data.manifest import SPLITS, Credit
from diagrade.data.outside.source import Pictures, Rows, Source
from diagrade.data.user_files.records import read_records
from diagrade.diagram.transcript import transcript_lines
from diagrade.diagram.triples import read_triples
from diagrade.errors import require
from diagrade.files import read_text
from diagrade.progress import note

CBD = Source(
    Credit(name="CBD (Bhushan and Lee)", licence="for academic research only"),
    get_from="https://github.com/shreyanshu09/Block-Diagram-Datasets",
    layout="files such as test_summary.jsonl and test_triplets.txt, and the pictures' folders",
    markers=("*_summary.jsonl",),
    inside=("Computerized_block_diagrams(CBD)",),
)
FC_B = replace(
    CBD,
    credit=Credit(
        name="FC_B, with Bhushan and Lee's triples",
        licence="no licence stated, so ask before you share it",
    ),
    get_from=f"{CBD.get_from}; copy the folders train, val and test into its FC_B from "
    "datasets/fcb of https://github.com/bernhardschaefer/handwritten-diagram-datasets",
    inside=("Handwritten_block_diagrams/FC_B", "FC_B"),
)


def cbd(source: str | None, skipped: Counter[str]) -> Rows:
    return _rows("cbd", CBD, source, skipped)


def fc_b(source: str | None, skipped: Counter[str]) -> Rows:
    return _rows("fc_b", FC_B, source, skipped)


def _rows(benchmark: str, about: Source, source: str | None, skipped: Counter[str]) -> Rows:
    folder = about.folder(source)
    found = {split: _first(folder, f"{split}_img", split) for split in SPLITS}
    for split, at in found.items():
        if not (index := folder / f"{split}_summary.jsonl").is_file():
            continue
        names = [str(record["file_name"]) for _, record in read_records(index, ("file_name",))]
        if any(_set_of(name) != benchmark for name in names):
            raise about.refusal(f"--source: {index} lists another set's pictures.")
        if not at.is_dir() and any(other.is_dir() for other in found.values()):
            skipped[f"{split} rows, which have no folder of pictures"] += len(names)
            continue
        gold = _first(folder, f"{split}_triplets.txt", f"{split}.txt")
        lines = read_text(gold).strip().split("\n")
        if len(lines) > len(names):  # Then a blank line isn't a picture's.
            lines = list(filter(str.strip, lines))
        require(
            len(lines) == len(names),
            f"{gold} has {len(lines)} lines, and {index} names {len(names)} pictures. They are "
            "matched by line, so restore both.",
        )
        pictures, mended = Pictures(at, about, skipped), []
        for name, line in zip(names, lines, strict=True):
            graph, in_order = read_triples(line)
            if not graph.edges:
                note(f"{gold} has no triple for '{name}'.")
                skipped["pictures that have no triple"] += 1
            elif image := pictures.find(name):
                mended += [] if in_order else [name]
                yield {
                    "id": f"{split}-{image.stem}",
                    "image": image,
                    "form": "graph",
                    "answer": transcript_lines(graph),
                    "split": split,
                    "source": benchmark,
                }
        pictures.count_others(names)
        if mended:
            note(f"{gold}: a missing or stray <H>, <R> or <T> is mended for {', '.join(mended)}.")


def _set_of(picture: str) -> str:
    """The repository's sets have one layout, but the handwritten ones are named by writer."""
    if not picture.startswith("writer"):
        return "cbd"
    return "fc_b" if "_fc_" in picture else "fc_a"


def _first(folder: Path, *names: str) -> Path:
    """The first of these that is there, or else the last, which a message then names."""
    return next((folder / name for name in names if (folder / name).exists()), folder / names[-1])
