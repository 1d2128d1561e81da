"""check-plan-trd"""

from collections.abc import Iterator, Sequence

from plan_gates.gates.contract import Context, Job, Outcome
from plan_gates.gates.shield.features import each_feature
from plan_gates.gates.shield.trd import rules
from plan_gates.gates.shield.trd.agreement import check_anchors, check_block
from plan_gates.gates.shield.trd.structure import Trd, check_structure
from plan_gates.gates.shield.trd.substance import check_code, check_duplication
from plan_gates.plan.shield.outline import Outline
from plan_gates.plan.shield.soundness import FAILS_0A
from plan_gates.project.shield_feature import Feature

RULES = rules.RULES


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    workspace, options = context.workspace, context.options

    def alone(feature: Feature) -> Iterator[Outcome]:
        if trd := _trd_of(feature):
            yield Outcome(trd.source.name, [*check_structure(trd), *check_code(trd)])

    def against_plan_json(feature: Feature) -> Iterator[Outcome]:
        feature.plan_json = workspace.adopt(options.sidecar) if options.sidecar else feature.plan_json
        if trd := _trd_of(feature):
            yield Outcome(trd.source.name, list(check_block(trd, feature)))
            if sidecar := feature.sound_sidecar():
                yield Outcome(trd.source.name, list(check_anchors(trd, sidecar)))
            elif feature.plan_json:
                yield Outcome(
                    trd.source.name, skipped=f"gate 0c and the milestone block were not checked, as {FAILS_0A}"
                )

    def against_prd(feature: Feature) -> Iterator[Outcome]:
        prd = workspace.adopt(options.prd) if options.prd else feature.prd
        if prd and (trd := _trd_of(feature)):
            yield Outcome(trd.source.name, list(check_duplication(trd, Outline(workspace.read(prd)))))

    return each_feature(context, names, alone, against_plan_json, against_prd)


def _trd_of(feature: Feature) -> Trd | None:
    return feature.workspace.read(feature.trd).parsed(Trd) if feature.trd and feature.is_touched else None
