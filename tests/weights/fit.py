"""Fits hooks/plan_gates/data/weights.json to the history of public repositories. docs/accuracy.md tells how."""

import argparse
import json
import math
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from chosen import BLOCK_FROM, CHOSEN, DECISIVE, NEVER_BLOCK, WARN_FROM
from samples import read_rows, samples_of_repository

from plan_gates.gates.paths.weights import Verdict, Weights, weigh

WEIGHTS = Path(__file__).resolve().parents[2] / "hooks/plan_gates/data/weights.json"
MIN_REPOSITORIES = 3
PENALTY = 3.0  # pulls the weight of a rare cue towards nothing
ROUNDS = 60


def fit(samples):
    """A logistic regression by coordinate descent. The weights in CHOSEN stay as they are."""
    samples = [each for each in samples if each.get("cues")]
    support = defaultdict(set)
    for sample in samples:
        for name in sample["cues"]:
            support[name].add(sample["repo"])
    names = sorted(name for name, repos in support.items() if len(repos) >= MIN_REPOSITORIES and name not in CHOSEN)
    # A plan with a hundred absent paths is one author's habit, not a hundred opinions.
    in_plan = Counter((each["repo"], each["plan"], each["label"] == "phantom") for each in samples)
    shares = [1 / math.sqrt(in_plan[each["repo"], each["plan"], each["label"] == "phantom"]) for each in samples]
    scores = [sum(CHOSEN.get(name, 0) for name in each["cues"]) for each in samples]
    having = {name: [number for number, each in enumerate(samples) if name in each["cues"]] for name in names}
    weights = dict.fromkeys(names, 0.0)
    for _ in range(ROUNDS):
        for name, numbers in having.items():
            slope, curve = PENALTY * weights[name], PENALTY
            for number in numbers:
                chance = 1 / (1 + math.exp(-scores[number]))
                slope += shares[number] * (chance - (samples[number]["label"] == "phantom"))
                curve += shares[number] * chance * (1 - chance)
            step = max(-1, min(1, slope / curve))
            weights[name] -= step
            for number in numbers:
                scores[number] -= step
    rounded = {name: round(weight, 1) for name, weight in weights.items()}
    return Weights(
        BLOCK_FROM,
        WARN_FROM,
        NEVER_BLOCK,
        CHOSEN | {name: weight for name, weight in rounded.items() if weight} | DECISIVE,
    )


def verdict_of(sample, weights):
    if sample["status"] == "NOT_DELIVERED":
        return Verdict.BLOCK
    if sample["status"] == "NOT_CHECKABLE" or not sample["cues"]:
        return Verdict.BLOCK if sample["status"] == "MISSING" else Verdict.PASS
    return weigh(sample["cues"], weights)[0]


def figures(samples, weights):
    plans = sum(each["label"] == "plan" for each in samples)
    later = sum(len(each["later"]) for each in samples if each["label"] == "plan")
    judged = [(each, verdict_of(each, weights)) for each in samples if each["label"] != "plan"]
    phantoms = [verdict for each, verdict in judged if each["label"] == "phantom" and each["is_first"]]
    blocks = [each for each, verdict in judged if each["label"] != "phantom" and verdict is Verdict.BLOCK]
    counts = {
        "plans blocked": (len({(each["repo"], each["plan"]) for each in blocks}), plans),
        "for a later file": (len({(each["repo"], each["plan"]) for each in blocks if each["label"] == "later"}), plans),
        "phantoms blocked": (phantoms.count(Verdict.BLOCK), len(phantoms)),
        "reported": (len(phantoms) - phantoms.count(Verdict.PASS), len(phantoms)),
        "later files reported": (sum(each["label"] == "later" and v is not Verdict.PASS for each, v in judged), later),
    }
    return "; ".join(f"{name} {count}/{whole} ({count / max(whole, 1):.1%})" for name, (count, whole) in counts.items())


def rendered(weights):
    return json.dumps(weights._asdict() | {"cues": dict(sorted(weights.cues.items()))}, indent=2) + "\n"


def _samples(clone_and_rows):
    return list(samples_of_repository(*clone_and_rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds each repository as OWNER+NAME/repo")
    parser.add_argument("labels", help="a JSON line for each plan: repo, commit, plan, later, settled, seeds")
    parser.add_argument(
        "--set-aside", action="append", default=[], metavar="OWNER/NAME", help="score it, but do not fit to it"
    )
    flags = parser.parse_args()
    by_repository = defaultdict(list)
    for row in read_rows(flags.labels):
        by_repository[flags.clones / row["repo"].replace("/", "+") / "repo"].append(row)
    with ProcessPoolExecutor() as pool:
        samples = [each for batch in pool.map(_samples, by_repository.items()) for each in batch]
    fitted, set_aside = (
        [each for each in samples if (each["repo"] in flags.set_aside) == aside] for aside in (False, True)
    )
    weights = fit(fitted)
    WEIGHTS.write_text(rendered(weights), encoding="utf-8")
    print(f"fitted:    {figures(fitted, weights)}\nset aside: {figures(set_aside, weights)}")


if __name__ == "__main__":
    main()
