"""Fits hooks/plan_gates/data/weights.json to the history of public repositories. docs/accuracy.md tells how."""

import argparse
import json
import math
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from samples import bare, read_rows, samples_of_repository

from plan_gates.project.verdict.signs import SIGNS

WEIGHTS = Path(__file__).resolve().parents[2] / "hooks/plan_gates/data/weights.json"
BASE = "every sample has this"
WARN_FROM = 1.2  # in log odds. Hidden files make faults look far commoner than they are
REAL_FAULT = 6  # a real fault counts as this many hidden files, which only resemble one
PENALTY = 1.0  # pulls the weight of a rare sign towards nothing
ROUNDS = 100


class Case(NamedTuple):
    signs: tuple[str, ...]
    is_fault: bool
    share: float


def cases_of(samples, labels):
    """A plan with a hundred absent paths is one author's habit, not a hundred opinions."""
    in_plan = Counter((each["commit"], each["plan"], each["is_hidden"]) for each in samples)
    for each in samples:
        label = "hidden" if each["is_hidden"] else labels.get((each["commit"], each["plan"], each["token"]))
        share = (REAL_FAULT if label == "real" else 1) / math.sqrt(
            in_plan[each["commit"], each["plan"], each["is_hidden"]]
        )
        if label != "unsure":
            yield Case((BASE, *each["signs"]), label in ("hidden", "real"), share)


def fit(cases, names):
    """A logistic regression, by coordinate descent."""
    having = {name: [number for number, each in enumerate(cases) if name in each.signs] for name in (BASE, *names)}
    weights, scores = dict.fromkeys(having, 0.0), [0.0] * len(cases)
    for _ in range(ROUNDS):
        for name, numbers in having.items():
            slope, curve = (0, 0) if name == BASE else (PENALTY * weights[name], PENALTY)
            for number in numbers:
                chance = 1 / (1 + math.exp(-scores[number]))
                slope += cases[number].share * (chance - cases[number].is_fault)
                curve += cases[number].share * chance * (1 - chance)
            step = max(-1, min(1, slope / curve))
            weights[name] -= step
            for number in numbers:
                scores[number] -= step
    return weights


def loss(cases, weights):
    """The mean log loss."""
    margins = ((1 if each.is_fault else -1) * sum(weights.get(name, 0) for name in each.signs) for each in cases)
    total = sum(each.share * math.log1p(math.exp(-margin)) for each, margin in zip(cases, margins, strict=True))
    return total / sum(each.share for each in cases)


def _samples(clone_and_rows):
    return list(samples_of_repository(*clone_and_rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds each repository as OWNER+NAME/repo")
    parser.add_argument("plans", help="a JSON line for each plan: repo, commit, plan, settled, seeds")
    parser.add_argument("findings", help="a JSON line for each labelled path: commit, plan, token, label")
    parser.add_argument("--set-aside", action="append", required=True, metavar="OWNER/NAME", help="do not fit to it")
    flags = parser.parse_args()
    by_repository = defaultdict(list)
    for row in read_rows(flags.plans):
        by_repository[flags.clones / row["repo"].replace("/", "+") / "repo"].append(row)
    with ProcessPoolExecutor() as pool:
        samples = [each for batch in pool.map(_samples, by_repository.items()) for each in batch]
    labels = {(row["commit"], row["plan"], bare(row["token"])): row["label"] for row in read_rows(flags.findings)}
    fitted, set_aside = (
        list(cases_of([each for each in samples if (each["repo"] in flags.set_aside) == aside], labels))
        for aside in (False, True)
    )
    weights = fit(fitted, SIGNS)
    rounded = {name: round(weights[name], 1) for name in SIGNS}
    shipped = {"warn_from": round(WARN_FROM - weights[BASE], 1), "signs": rounded}
    WEIGHTS.write_text(json.dumps(shipped, indent=2) + "\n", encoding="utf-8")
    print("weight  gain in the repositories that are set aside")
    for name in SIGNS:
        without = fit(fitted, [other for other in SIGNS if other != name])
        print(f"{rounded[name]:+6.1f}  {loss(set_aside, without) - loss(set_aside, weights):+.4f}  {name}")


if __name__ == "__main__":
    main()
