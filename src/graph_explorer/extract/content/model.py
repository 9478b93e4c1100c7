"""Boosted decision trees that give each line its probability of being main text.

`benchmarks/train_main_text.py` writes `model.json`, which credits the pages that it was trained on.
"""

import json
from functools import cache
from math import exp
from pathlib import Path
from typing import Any

from graph_explorer.extract.content.features import Features

MODEL_FILE = Path(__file__).with_name("model.json")


def probabilities(features: Features) -> list[float]:
    model = _model()
    rows = zip(*(features[name] for name in model["features"]), strict=True)
    return [1 / (1 + exp(-_log_odds(model["trees"], row))) for row in rows]


def _log_odds(trees: list[Any], row: tuple[float, ...]) -> float:
    """A tree is either a number, or [feature, threshold, the tree for values up to it, the tree for the others]."""
    total = 0.0
    for tree in trees:
        branch = tree
        while type(branch) is list:
            branch = branch[2] if row[branch[0]] <= branch[1] else branch[3]
        total += branch
    return total


@cache
def _model() -> Any:
    return json.loads(MODEL_FILE.read_bytes())
