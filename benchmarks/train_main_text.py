"""Trains the model that tells main text from the rest of a page, on the tuning half of two benchmarks.

Usage: .venv/bin/uv pip install lightgbm && .venv/bin/python -m benchmarks.train_main_text

It prints scores that are cross-validated by site, and writes `extract/content/model.json`. Run it after any change to
the features. It never reads a held-out page; `benchmarks/main_text.py` scores those.
"""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from hashlib import sha256
from statistics import mean

import lightgbm
import numpy as np

from graph_explorer.extract.content.kinds import declared_kinds
from graph_explorer.extract.content.model import MODEL_FILE
from graph_explorer.extract.content.page import page_features, readable_lines
from graph_explorer.extract.content.selection import main_lines
from graph_explorer.extract.documents import parse_html
from tests.support.article_score import score
from tests.support.page_score import NEWS, Sample, samples, site_of, word_f1, words

CREDIT = (
    "Trained on annotated pages of the Web Content Extraction Benchmark (WCXB), by Murrough Foley, CC BY 4.0 "
    "(https://github.com/Murrough-Foley/web-content-extraction-benchmark, "
    "https://creativecommons.org/licenses/by/4.0/), "
    "and of Zyte's article extraction benchmark, MIT (https://github.com/scrapinghub/article-extraction-benchmark). "
    "This file holds none of their text."
)
FOLDS, TREES = 5, 300
SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 8,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.15,
    "lambda_l2": 200,
    "max_bin": 31,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass
class Example:
    sample: Sample
    kinds: set
    lines: list
    names: list
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    @property
    def fold(self):
        return sha256(site_of(self.sample.url).encode()).digest()[1] % FOLDS


def example(sample):
    root = parse_html(sample.page)
    if not (lines := readable_lines(root)):
        return None
    features = page_features(root, lines)
    labels = np.array(list(line_labels(lines, sample.expected)))
    # Every page counts about alike, as in the score. One with an empty annotation teaches nothing.
    sizes = np.array([line.size for line in lines])
    weights = 300 * sizes / (sizes @ labels + 0.1 * sizes.sum() + 120) * bool(sample.expected)
    rows = np.array(list(features.values()), dtype=float).T
    return Example(sample, declared_kinds(root), lines, list(features), rows, labels, weights)


def line_labels(lines, expected):
    """The share of each line that the annotation holds. Text that the page repeats shares its credit."""
    by_line = [tuple(words(line.text)) for line in lines]
    on_page = [word for line in by_line for word in line]
    wanted, offered = Counter(shingles(words(expected))), Counter(shingles(on_page))
    credit = np.zeros(len(on_page))
    for at, shingle in enumerate(shingles(on_page)):
        if shingle in wanted:
            credit[at : at + 4] = np.maximum(credit[at : at + 4], wanted[shingle] / offered[shingle])
    wanted, offered = Counter(tuple(words(line)) for line in expected.splitlines()), Counter(by_line)
    at = 0
    for line in by_line:
        yield min(1, max(credit[at : at + len(line)].clip(0, 1).mean(), wanted[line] / offered[line])) if line else 0
        at += len(line)


def shingles(sequence):
    return [tuple(sequence[at : at + 4]) for at in range(len(sequence) - 3)]


def train(examples):
    rows, labels, weights = (
        np.concatenate([getattr(each, part) for each in examples]) for part in ("rows", "labels", "weights")
    )
    return lightgbm.train(SETTINGS, lightgbm.Dataset(rows, labels, weight=weights), TREES)


def cross_validate(tuning, examples):
    texts = defaultdict(str)
    for fold in range(FOLDS):
        model = train([each for each in examples if each.fold != fold])
        for each in (each for each in examples if each.fold == fold):
            kept = main_lines(each.lines, model.predict(each.rows, num_threads=1).tolist(), each.kinds)
            texts[each.sample.id] = "\n".join(line.text for line in each.lines if line in kept)
    print(f"WCXB: F1 {mean(word_f1(texts[each.id], each.expected) for each in tuning if each.kind != NEWS):.3f}")
    print(f"Articles: F1 {score((texts[each.id], each.expected) for each in tuning if each.kind == NEWS)[2]:.3f}")


def compact(node):
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    threshold = float(f"{node['threshold']:.6g}")
    return [node["split_feature"], threshold, compact(node["left_child"]), compact(node["right_child"])]


def main():
    tuning = samples(held_out=False)
    examples = list(filter(None, map(example, tuning)))
    cross_validate(tuning, examples)
    trees = [compact(each["tree_structure"]) for each in train(examples).dump_model()["tree_info"]]
    model = {"credit": CREDIT, "features": examples[0].names, "trees": trees}
    MODEL_FILE.write_text(json.dumps(model, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
