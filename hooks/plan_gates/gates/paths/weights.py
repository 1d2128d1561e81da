"""The one decision: block, warn or pass, from the weights in data/weights.json."""

from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from plan_gates.data import data_text


class Verdict(Enum):
    PASS = "pass"
    WARN = "warn"
    BLOCK = "block"


class Weights(NamedTuple):
    block_from: float
    warn_from: float
    never_block: Sequence[str]  # with one of these cues, a path is at worst doubtful
    cues: Mapping[str, float]  # above 0 speaks for a fault; a cue that is not listed weighs nothing


@cache
def shipped_weights() -> Weights:
    import json  # most plans have nothing to weigh

    return Weights(**json.loads(data_text("weights.json")))


def weigh(cues: Sequence[str], weights: Weights | None = None) -> tuple[Verdict, float]:
    weights = weights or shipped_weights()
    score = round(sum(weights.cues.get(name, 0) for name in cues), 1)
    if score >= weights.block_from and set(weights.never_block).isdisjoint(cues):
        return Verdict.BLOCK, score
    return Verdict.WARN if score >= weights.warn_from else Verdict.PASS, score
