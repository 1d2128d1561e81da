from plan_gates.core.findings import Example, Rule, Severity
from plan_gates.gates.shield.examples import LLD_REF, REGISTRY, feature, plan_json

_IN_M1 = ', "milestone_id": "M1"'
_TRD_REF = ', "design_refs": [{"doc": "trd", "label": "Design"}]'
_DESIGN = {"docs/lld/exporter.md": "# Exporter\n"}


def _plan(root: str = "", story: str = "", milestone: str | None = None, version: str = "1.5") -> Example:
    return feature({"plan.json": plan_json(root, story, milestone, version)})


def _forked_at(blob: str) -> Example:
    return feature({"plan.json": plan_json(REGISTRY.replace("}", f', "fork_blob_sha": "{blob}"}}')), **_DESIGN})


INVALID_JSON = Rule(
    "invalid_json",
    Severity.CRITICAL,
    "plan.json is not JSON.",
    "Nothing that reads the plan can open it.",
    shield_gate="0a",
    failing=feature({"plan.json": '{"version": "1.5",}\n'}),
    passing=_plan(),
)
DUPLICATE_KEY = Rule(
    "duplicate_key",
    Severity.CRITICAL,
    "An object has one key twice.",
    "Parsers keep the last value and drop the first without a word.",
    shield_gate="0a",
    failing=_plan(story=', "status": "done"'),
    passing=_plan(story=', "priority": "high"'),
)
DUPLICATE_ID = Rule(
    "duplicate_id",
    Severity.CRITICAL,
    "Two milestones, epics or stories have the same id.",
    "Whatever refers to that id could mean either.",
    shield_gate="0a",
    failing=_plan(milestone='},\n  {"id": "M1", "name": "PDF", "outcome": "Ships", "exit_criteria": ["Prints"]'),
    passing=_plan(milestone='},\n  {"id": "M2", "name": "PDF", "outcome": "Ships", "exit_criteria": ["Prints"]'),
)
DEPENDENCY_UNKNOWN = Rule(
    "dependency_unknown",
    Severity.CRITICAL,
    "`depends_on` names no milestone.",
    "The order of the work would ignore that dependency.",
    shield_gate="0a",
    failing=_plan(milestone=', "depends_on": ["M7"]'),
    passing=_plan(milestone=', "depends_on": []'),
)
SCHEMA_VIOLATION = Rule(
    "schema_violation",
    Severity.CRITICAL,
    "plan.json breaks its schema.",
    "`plan-gates schema plan` prints the schema, for editors.",
    shield_gate="0a",
    failing=_plan(story=', "priority": "urgent"'),
    passing=_plan(story=', "priority": null'),
)
UNKNOWN_DOC_ENUM = Rule(
    "unknown_doc_enum",
    Severity.CRITICAL,
    "A design ref's `doc` is not trd, lld or prd.",
    "No gate could follow the ref.",
    shield_gate="0a",
    failing=_plan(story=_TRD_REF.replace("trd", "wiki")),
    passing=_plan(story=_TRD_REF),
)
FORWARD_COMPAT = Rule(
    "forward_compat",
    Severity.WARN,
    "The version is newer than 1.6.",
    "The file is checked as 1.6, so rules of its own version are not applied.",
    shield_gate="0a",
    failing=_plan(version="1.10"),
    passing=_plan(version="1.6"),
)
CYCLE_IN_MILESTONES = Rule(
    "cycle_in_milestones",
    Severity.CRITICAL,
    "Milestones depend on each other in a loop.",
    "None of them can start.",
    shield_gate="0a",
    failing=_plan(milestone=', "depends_on": ["M1"]'),
    passing=_plan(milestone=', "depends_on": []'),
)
MILESTONE_NO_DIAGRAM = Rule(
    "milestone_no_diagram",
    Severity.CRITICAL,
    "A milestone has no diagram.",
    "From version 1.6, each milestone shows the architecture that it leaves behind.",
    shield_gate="0a",
    failing=_plan(milestone="", version="1.6"),
    passing=_plan(milestone="", version="1.5"),
)
MILESTONE_ASCII_DIAGRAM = Rule(
    "milestone_ascii_diagram",
    Severity.CRITICAL,
    "A milestone's diagram is box art.",
    "The TRD renders it as Mermaid.",
    shield_gate="0a",
    failing=_plan(milestone=', "diagram": "+-- shop --+"', version="1.6"),
    passing=_plan(milestone=', "diagram": "flowchart LR; a --> b"', version="1.6"),
)
MILESTONE_ID_UNKNOWN = Rule(
    "milestone_id_unknown",
    Severity.CRITICAL,
    "A story's `milestone_id` names no milestone.",
    "The story would ship with none of them.",
    shield_gate="0a",
    failing=_plan(story=_IN_M1),
    passing=_plan(story=_IN_M1, milestone=""),
)
MILESTONE_ID_ORPHAN = Rule(
    "milestone_id_orphan",
    Severity.WARN,
    "The plan has milestones, and a story is in none.",
    "Every milestone can be met with that story undone.",
    shield_gate="0a",
    failing=_plan(milestone=""),
    passing=_plan(story=_IN_M1, milestone=""),
)
MISSING_DESIGN_REFS = Rule(
    "missing_design_refs",
    Severity.WARN,
    "There is a TRD, and a story points at no design.",
    "Whoever takes the story must search for it. `--strict-design-refs` makes this critical.",
    shield_gate="0a",
    failing=feature({"plan.json": plan_json(), "trd.md": ""}),
    passing=feature({"plan.json": plan_json(story=_TRD_REF), "trd.md": ""}),
)
TOUCHES_LLD_DRIFT = Rule(
    "touches_lld_drift",
    Severity.HIGH,
    "A milestone's `touches_lld` differs from the components that its stories refer to.",
    "That list decides which designs the milestone links to and promotes.",
    shield_gate="0f",
    failing=_plan(REGISTRY, _IN_M1 + LLD_REF, ""),
    passing=_plan(REGISTRY, _IN_M1 + LLD_REF, ', "touches_lld": ["exporter"]'),
    fixable=True,
)
LLD_COMPONENT_MISSING = Rule(
    "lld_component_missing",
    Severity.HIGH,
    "A story refers to a component that `lld_components` lacks.",
    "The entry tells which template the design follows.",
    shield_gate="0g",
    failing=_plan(story=LLD_REF),
    passing=_plan(REGISTRY, LLD_REF),
)
LLD_COMPONENT_TYPE_INVALID = Rule(
    "lld_component_type_invalid",
    Severity.HIGH,
    "A component's type is not backend or infra.",
    "There is no template for it. It is always a `schema_violation` as well.",
    shield_gate="0g",
    failing=_plan(REGISTRY.replace("backend", "frontend")),
    passing=_plan(REGISTRY.replace("backend", "infra")),
)
LLD_COMPONENT_DUPLICATE = Rule(
    "lld_component_duplicate",
    Severity.HIGH,
    "A component is registered twice.",
    "The entries can disagree on its type and on where its draft was forked.",
    shield_gate="0g",
    failing=_plan(REGISTRY.replace("}", '}, {"name": "exporter", "type": "infra"}')),
    passing=_plan(REGISTRY.replace("}", '}, {"name": "bucket", "type": "infra"}')),
)
LLD_FORK_DRIFT_UNCAUGHT = Rule(
    "lld_fork_drift_uncaught",
    Severity.MEDIUM,
    "The canonical LLD has changed since the feature's draft was forked from it.",
    "Promoting the draft would undo that change.",
    shield_gate="0g",
    failing=_forked_at("0" * 40),
    passing=_forked_at("a522da481f3a6b8fb0391730b69f452ea13b1c5b"),
)

RULES = (
    INVALID_JSON,
    DUPLICATE_KEY,
    DUPLICATE_ID,
    DEPENDENCY_UNKNOWN,
    SCHEMA_VIOLATION,
    UNKNOWN_DOC_ENUM,
    FORWARD_COMPAT,
    CYCLE_IN_MILESTONES,
    MILESTONE_NO_DIAGRAM,
    MILESTONE_ASCII_DIAGRAM,
    MILESTONE_ID_UNKNOWN,
    MILESTONE_ID_ORPHAN,
    MISSING_DESIGN_REFS,
    TOUCHES_LLD_DRIFT,
    LLD_COMPONENT_MISSING,
    LLD_COMPONENT_TYPE_INVALID,
    LLD_COMPONENT_DUPLICATE,
    LLD_FORK_DRIFT_UNCAUGHT,
)
