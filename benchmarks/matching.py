"""The matcher on OpenSanctions' labelled pairs of names and of entities.

Each set is cut in two by a hash. The rules were written while looking at the first half, so only the second is a score.
`python -m benchmarks.matching tuning` lists the mistakes on the first half.
"""

import csv
import gzip
import hashlib
import json
import sys

from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.matcher import THRESHOLD, compare
from tests.support.shared_data import SHARED_DATA

FOLDS = 5
FIELDS = {
    "name": ["name"],
    "aliases": ["alias", "previousName"],
    "birth_date": ["birthDate"],
    "country": ["country", "nationality", "citizenship"],
    "jurisdiction": ["jurisdiction"],
    "registry_number": ["registrationNumber"],
    "id_number": ["idNumber", "passportNumber", "taxNumber", "innCode", "ogrnCode", "leiCode", "imoNumber"],
    "gender": ["gender"],
}


def is_for_tuning(text):
    return hashlib.sha256(text.encode()).digest()[0] % 2 == 0


def family(schema):
    return {"Person": "Person", "LegalEntity": None}.get(schema, "Organization")


def name_pairs(tuning):
    with (SHARED_DATA / "names" / "name_pairs.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if is_for_tuning(row["name1"] + row["name2"]) == tuning]
    for row in rows:
        pair = (Entity(family=family(row["schema"]), names=(row[name],)) for name in ("name1", "name2"))
        yield compare(*pair), row["is_match"] == "true", float(row["logic_v2_score"])


def entity_pairs(tuning):
    def entity(side):
        values = side["properties"]
        fields = {ours: [each for name in theirs for each in values.get(name, [])] for ours, theirs in FIELDS.items()}
        return Entity.from_fields(family(side["schema"]), fields)

    with gzip.open(SHARED_DATA / "names" / "entity_pairs.jsonl.gz") as file:
        for row in map(json.loads, file):
            if is_for_tuning(row["left"]["id"] + row["right"]["id"]) == tuning:
                yield compare(entity(row["left"]), entity(row["right"])), row["judgement"] == "positive", None


def scores(answers):
    """Precision, recall and F1 of pairs of an answer and the truth."""
    answers = list(answers)
    right = sum(said and truth for said, truth in answers)
    said, true = (sum(column) for column in zip(*answers, strict=True))
    return right / max(said, 1), right / true, 2 * right / (said + true)


def cross_validated(rows):
    """Each fold is judged with the threshold that is best on the others."""
    for fold in range(FOLDS):
        others = [row for at, row in enumerate(rows) if at % FOLDS != fold]
        best = max(range(50, 95), key=lambda cut: scores((row[0].score >= cut / 100, row[1]) for row in others)[2])
        yield from ((match.score >= best / 100, truth) for match, truth, _ in rows[fold::FOLDS])


def main(tuning=False):
    names, entities = list(name_pairs(tuning)), list(entity_pairs(tuning))
    for title, answers in {
        f"{len(names)} name pairs": ((match.is_match, truth) for match, truth, _ in names),
        "  with the threshold cross-validated": cross_validated(names),
        "  logic-v2 on the same": ((theirs >= THRESHOLD, truth) for _, truth, theirs in names),
        f"{len(entities)} entity pairs": ((match.is_match, truth) for match, truth, _ in entities),
    }.items():
        print("{}: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(title, *scores(answers)))
    for match, truth, _ in (names + entities) * tuning:
        if match.is_match != truth:
            print("missed" if truth else "false ", match.score, *match.reasons)


if __name__ == "__main__":
    main(sys.argv[1:] == ["tuning"])
