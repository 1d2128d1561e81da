"""check-plan-lld"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from plan_gates.core.errors import Unreadable
from plan_gates.gates.contract import Context, Job, Outcome
from plan_gates.gates.shield.features import each_feature
from plan_gates.gates.shield.lld.draft import (
    LLD_LIFTED_VAGUE,
    LLD_MISSING_SECTION,
    LLD_MISSING_SUBSECTION,
    LLD_VAGUE_SECTION,
    check_draft,
    likeliest_type,
)
from plan_gates.gates.shield.lld.links import UNDOCUMENTED_LLD, check_links
from plan_gates.gates.shield.soundness import FAILS_0A, sound_sidecar
from plan_gates.plan.shield.design_document import DesignDocument
from plan_gates.project.shield_feature import Feature


def jobs(context: Context, names: Sequence[str]) -> Iterator[Job]:
    return each_feature(context, names, _gate_0h, _gate_0i)


def _gate_0h(feature: Feature) -> Iterator[Outcome]:
    if feature.plan_json is None:
        return
    if sidecar := sound_sidecar(feature):
        yield Outcome(feature.plan_json, list(check_links(feature, sidecar)))
    else:
        yield Outcome(feature.plan_json, skipped=f"gate 0h did not run, as {FAILS_0A}", is_a_gap=True)


def _gate_0i(feature: Feature) -> Iterator[Outcome]:
    sidecar = None
    with suppress(Unreadable):  # gate 0h has said so, and a draft's anchors tell its type too
        sidecar = feature.sidecar()
    if not feature.is_touched:
        return
    for component, name in feature.drafts.items():
        try:
            outline = DesignDocument(feature.workspace.read(name))
        except Unreadable as error:
            yield Outcome(name, unreadable=[error])
        else:
            registered_type = sidecar.type_of(component) if sidecar else None
            yield Outcome(name, list(check_draft(outline, registered_type or likeliest_type(outline))))


RULES = (UNDOCUMENTED_LLD, LLD_MISSING_SECTION, LLD_MISSING_SUBSECTION, LLD_VAGUE_SECTION, LLD_LIFTED_VAGUE)
