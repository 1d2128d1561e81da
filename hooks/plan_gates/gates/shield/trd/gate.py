"""check-plan-trd: checks a feature's technical design (TRD) alone, against plan.json, and against the PRD."""

from collections.abc import Iterator, Sequence

from plan_gates.gates.contract import Context, Job, Outcome
from plan_gates.gates.shield.features import each_feature
from plan_gates.gates.shield.soundness import FAILS_0A, sound_sidecar
from plan_gates.gates.shield.trd.agreement import (
    MILESTONE_DRIFT,
    MISSING_SIDECAR,
    STALE_ANCHOR,
    UNBOUNDED_MARKERS,
    check_anchors,
    check_block,
)
from plan_gates.gates.shield.trd.structure import (
    DUPLICATE_SECTION,
    HLD_ASCII_ART,
    HLD_MISSING_DIAGRAM,
    MISSING_ANCHOR,
    MISSING_SECTION,
    NA_MISSING_REASON,
    OUT_OF_ORDER,
    PROVENANCE_MISSING,
    UNEXPECTED_SECTION,
    VAGUE_SECTION,
    Trd,
    check_structure,
)
from plan_gates.gates.shield.trd.substance import (
    IMPLEMENTATION_MANUAL,
    PRD_TRD_DUPLICATION,
    check_code,
    check_duplication,
)
from plan_gates.plan.shield.design_document import DesignDocument
from plan_gates.project.shield_feature import Feature


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    workspace, options = context.workspace, context.options

    def alone(feature: Feature) -> Iterator[Outcome]:
        if trd := _trd_of(feature):
            yield Outcome(trd.source.name, [*check_structure(trd), *check_code(trd)])

    def against_plan_json(feature: Feature) -> Iterator[Outcome]:
        if options.sidecar:  # The file that the user names replaces the feature's own, for the checks below.
            feature.plan_json = workspace.adopt(options.sidecar)
        if trd := _trd_of(feature):
            yield Outcome(trd.source.name, list(check_block(trd, feature)))
            if sidecar := sound_sidecar(feature):
                yield Outcome(trd.source.name, list(check_anchors(trd, sidecar)))
            elif feature.plan_json:
                yield Outcome(
                    trd.source.name,
                    skipped=f"gate 0c and the milestone block were not checked, as {FAILS_0A}",
                    is_a_gap=True,
                )

    def against_prd(feature: Feature) -> Iterator[Outcome]:
        prd = workspace.adopt(options.prd) if options.prd else feature.prd
        if prd and (trd := _trd_of(feature)):
            yield Outcome(trd.source.name, list(check_duplication(trd, DesignDocument(workspace.read(prd)))))

    return each_feature(context, names, alone, against_plan_json, against_prd)


def _trd_of(feature: Feature) -> Trd | None:
    """Return the feature's TRD, if there is one and the run touches the feature."""
    if not feature.trd or not feature.is_touched:
        return None
    return feature.workspace.read(feature.trd).parsed(Trd)


RULES = (
    MISSING_SECTION,
    MISSING_ANCHOR,
    UNEXPECTED_SECTION,
    DUPLICATE_SECTION,
    OUT_OF_ORDER,
    PROVENANCE_MISSING,
    NA_MISSING_REASON,
    VAGUE_SECTION,
    HLD_MISSING_DIAGRAM,
    HLD_ASCII_ART,
    UNBOUNDED_MARKERS,
    MISSING_SIDECAR,
    MILESTONE_DRIFT,
    STALE_ANCHOR,
    PRD_TRD_DUPLICATION,
    IMPLEMENTATION_MANUAL,
)
