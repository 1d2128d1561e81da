"""Chooses, among all the cues of one claim, the one that tells what the plan means there."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from plan_gates.plan.cue import NO_CUE, Action, Cue


class Strength(IntEnum):
    SETTING = 0  # a heading, a link or a distant word; it can only correct a vague reading
    INFERRED = 1
    DIRECT = 2
    EXCUSE = 3
    MARK = 4


class Reading(NamedTuple):
    cue: Cue
    strength: Strength
    corrects: tuple[Action, ...] = ()


def strongest_cue(evidence: Sequence[Reading]) -> Cue:
    """The strongest cue wins and, of equals, the nearest."""
    worded = (each for each in evidence if each.strength > Strength.SETTING)
    cue = max(worded, key=lambda each: each.strength, default=Reading(NO_CUE, Strength.INFERRED)).cue
    return next((each.cue for each in evidence if cue.action in each.corrects), cue)
