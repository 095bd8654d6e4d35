"""An evaluation's samples, slice tables and plots, as W&B shows them."""

import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import wandb
from PIL import Image

from diagrade.questions.prompts import question_text
from diagrade.reporting.figures import Figure
from diagrade.reporting.plots import Plot, saved
from diagrade.runs.samples import Sample

_COLUMNS = ["id", "image", "question", "gold", "method", "answer", "right", "reply"]
_FROM_CONFIG = ("recipe", "train_seed", "dataset", "question_set")


def samples_table(samples: Sequence[Sample]) -> wandb.Table:
    images = {sample.image: wandb.Image(str(sample.image)) for sample in samples}
    rows: list[list[Any]] = [
        [
            sample.example.id,
            images[sample.image],
            question_text(sample.example),
            "; ".join(sample.example.answer),
            row.method,
            "; ".join(row.answer),
            right,
            row.replies[-1] if row.replies else "",
        ]
        for sample in samples
        for row, right in sample.predictions
    ]
    return wandb.Table(columns=list(_COLUMNS), data=rows)


def slice_tables(figures: Sequence[Figure], keys: Mapping[str, Any]) -> dict[str, wandb.Table]:
    """A table for each way of slicing. All runs' tables have the same columns, so they stack."""
    tables = defaultdict(list)
    for figure in figures:
        field, _, part = figure.slice.partition("=")
        name = "differences" if figure.minus else field or "overall"
        named = (figure.benchmark, figure.method, figure.metric, figure.slice, figure.minus)
        tables[f"slices/{name}"].append(
            {
                "key": "/".join(filter(None, named)),  # W&B joins on one column.
                **asdict(figure),
                "part": part,
                "part_number": float(part) if re.fullmatch(r"[0-9]+", part) else None,
                **{key: keys.get(key) for key in _FROM_CONFIG},
            }
        )
    return {
        name: wandb.Table(columns=list(rows[0]), data=[list(row.values()) for row in rows])
        for name, rows in tables.items()
    }


def plot_images(plots: Sequence[Plot]) -> dict[str, wandb.Image]:
    return {
        f"plots/{plot.name}": wandb.Image(
            Image.open(io.BytesIO(saved(plot.figure, "png"))), caption=plot.title
        )
        for plot in plots
    }
