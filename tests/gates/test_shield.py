import json
import shutil
from difflib import SequenceMatcher

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plan_gates.gates.shield.lld.links import suggest
from plan_gates.gates.shield.trd.overlap import longest_shared
from support import FEATURE

JSON, TRD, LLD, PRD = (f"{FEATURE}/{name}" for name in ("plan.json", "trd.md", "lld-exporter.md", "prd.md"))
CANONICAL = "docs/lld/exporter.md"
DRIFT = (("-", "year"), ("+", "month"))
ANCHOR = ', "anchor_url": "lld-exporter.md#data-model"'


@pytest.mark.parametrize(
    ("old", "new", "kind", "place", "said"),
    [
        ('"ready"', '"open"', "schema_violation", (27, 21), 'is "open", but must be one of "ready", "in-progress"'),
        ('"id": "M1"', '"id": "m1"', "schema_violation", (10, 13), "M and a number"),
        ('"status"', '"state"', "schema_violation", (24, 9), 'Rename "state" to "status"'),
        ('"type"', '"tpye"', "schema_violation", (6, 5), 'Rename "tpye" to "type"'),
        ("null}", 'null, "x": 1}', "schema_violation", (6, 68), "its keys are name, type, fork_blob_sha"),
        ('"component": "exporter"', '"component": 7', "schema_violation", (34, 41), "is 7"),
        ('"depends_on": []', '"depends_on": "M1"', "schema_violation", (14, 21), "must be an array"),
        ('"1.6"', "1.6", "schema_violation", (2, 14), '"1.6"'),
        ('"flowchart LR\\n  orders --> exporter --> csv"', '""', "milestone_no_diagram", (16, 18), "M1"),
        ('"shop",', '"shop", "project": "b",', "duplicate_key", (3, 22), "lines 3 and 3"),
        ('"depends_on": []', '"depends_on": ["M1"]', "cycle_in_milestones", (14, 21), "M1 -> M1"),
        ("null}", "null},", "invalid_json", (6, 67), "comma"),
        ("null}", "NaN}", "invalid_json", (6, 62), "NaN"),
        ("{\n", "```json\n{\n", "invalid_json", (1, 1), "Markdown fence"),
        ("{\n", "{ // ours\n", "invalid_json", (1, 3), "no comments"),
    ],
)
def test_one_cause_gives_one_finding_at_its_place(shop, old, new, kind, place, said):
    [finding] = shop.replace(JSON, old, new).findings("check-plan-json")
    assert finding["kind"] == kind
    assert (finding["line"], finding["column"]) == place
    assert said in f"{finding['message']} {finding['fix']}"


@pytest.mark.parametrize(
    ("text", "kind", "line"),
    [
        ("", "invalid_json", 1),
        ('{\n"a": [\n', "invalid_json", 2),
        ("\n7", "schema_violation", 2),
        ("[" * 101, "unreadable", 1),
    ],
)
def test_files_that_are_no_plan(shop, text, kind, line):
    assert [(each["kind"], each["line"]) for each in shop.write({JSON: text}).findings("check-plan-json", JSON)] == [
        (kind, line)
    ]


@pytest.mark.parametrize("gate", ["check-plan-json", "check-plan-trd", "check-plan-lld"])
def test_a_gate_that_needs_a_sound_plan_says_that_it_was_skipped(shop, gate):
    assert "plan.json fails gate 0a" in shop.replace(JSON, '"ready"', '"open"').run(gate, JSON).err


def test_a_chain_of_5000_milestones(shop):
    plan = json.loads(shop.read(JSON))
    first = plan["milestones"][0] | {"touches_lld": []}
    plan["milestones"] += [
        first | {"id": f"M{n}", "depends_on": [f"M{n + 1}"] if n < 5000 else []} for n in range(2, 5001)
    ]
    assert shop.write({JSON: json.dumps(plan)}).run("plan-gates", "check", "--fix", JSON).status == 1
    assert shop.read(TRD).index("### M5000 ") < shop.read(TRD).index("### M2 ")
    assert shop.findings("plan-gates check") == []
    plan["milestones"][-1]["depends_on"] = ["M2"]
    [cycle] = shop.write({JSON: json.dumps(plan)}).findings("check-plan-json")
    assert "M2 -> M3 -> M4" in cycle["fix"]


@pytest.mark.parametrize(
    ("body", "kinds"),
    [
        ("N/A-none", []),
        ("n/a —", ["na_missing_reason"]),
        ("n/a because it is small", ["na_missing_reason"]),
        ("", ["vague_section"]),
        ("_TBD._\n\n1. ???\n\nTODO: ask finance", ["vague_section"]),
        ("TBD\n\nAsk finance.", []),
        ("Text.\n\n~~~\n## Not a heading\n~~~", []),
        ("Text.\n\n<details>\n## Hidden in HTML\n</details>", ["unexpected_section"]),
    ],
)
def test_section_bodies(shop, body, kinds):
    assert [kind for kind, _ in shop.replace(TRD, "[The PRD](prd.md)", body).kinds("check-plan-trd", TRD)] == kinds


def test_one_fix_run_mends_everything_that_has_one_answer_and_nothing_else(shop):
    shop.commit(
        {CANONICAL: shop.read(LLD)} | {name: shop.read(name).replace("\n", "\r\n") for name in (JSON, TRD, LLD)}
    )
    shop.replace(JSON, '["exporter"]', '["other"]').replace(JSON, ANCHOR, "")
    shop.replace(TRD, "CSV export", "Old name").replace(TRD, " {#milestones}", "")
    shop.replace(LLD, " {#caches}", "").replace(LLD, " {#overview}", "")
    assert shop.run("plan-gates", "check", "--fix").status == 1
    assert shop.git("diff") == ""
    assert shop.run("plan-gates", "check", "--fix").status == 0


def test_fix_adds_an_absent_member_in_its_neighbours_layout(shop):
    shop.replace(JSON, '      "touches_lld": ["exporter"],\n', "").run("check-plan-json", "--fix", JSON)
    assert 'csv",\n      "touches_lld": ["exporter"]\n    }' in shop.read(JSON)


def test_drift_that_cannot_be_seen_is_named(shop):
    [finding] = shop.replace(TRD, "(no deps)*", "(no deps)*  ").findings("check-plan-trd")
    assert finding["message"].endswith("in spacing only.")


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("a month", "a year", [f"{sign} **Outcome:** Finance downloads a {span} of orders." for sign, span in DRIFT]),
        ("**Exit criteria:**\n", "**Exit criteria:**\n- It is fast.\n", ["- - It is fast."]),
        ("**Exit criteria:**\n", "**Exit criteria:**\n\n", ["- (a blank line)"]),
    ],
)
def test_drift_shows_only_the_lines_that_differ(shop, old, new, shown):
    before, marker, block = shop.read(TRD).partition("<!-- BEGIN")
    [finding] = shop.write({TRD: before + marker + block.replace(old, new, 1)}).findings("check-plan-trd")
    assert finding["fix"].split("\n")[1:] == shown


def test_long_drift_is_cut_short(shop):
    [finding] = shop.replace(TRD, "**Exit criteria:**\n", "Old.\n" * 1000).findings("check-plan-trd")
    assert finding["fix"].split("\n")[1:] == [*["- Old."] * 40, "… and more; --diff shows it all."]


def design_findings(project):
    return [(each["kind"], each["token"], each["severity"]) for each in project.findings("check-plan-json", JSON)]


@pytest.mark.parametrize("file", [TRD, LLD])
def test_links_to_an_absent_design_warn_once_and_block_the_commit_that_deletes_it(shop, file):
    plan = json.loads(shop.read(JSON))
    plan["epics"][0]["stories"][0]["design_refs"] *= 9
    assert design_findings(shop.commit({JSON: json.dumps(plan)})) == []
    shop.git("rm", "-q", file)
    name = file.rpartition("/")[2]
    assert design_findings(shop) == [("design_file_missing", name, "medium")]
    assert design_findings(shop.commit()) == [("design_file_missing", name, "warn")]
    assert f"9 links in this plan lead to {file}" in shop.run("check-plan-json", JSON).out


@pytest.mark.parametrize("url", ["null", '"https://example.com/trd.md#a"', '"./trd.md"', '"../../../../trd.md"'])
def test_links_that_lead_to_no_absent_file(shop, url):
    assert design_findings(shop.replace(JSON, '"trd.md#high-level-design"', url)) == []


def removals(project, *flags):
    found = project.findings("check-plan-moves", *flags)
    return [(each["file"], each["token"], each["severity"]) for each in found if each["kind"] == "design_file_missing"]


@pytest.mark.parametrize(
    ("command", "tokens"),
    [
        (["rm", TRD], ["trd.md"]),
        (["rm", "--cached", TRD, LLD], ["trd.md", "lld-exporter.md"]),
        (["mv", LLD, f"{FEATURE}/lld-writer.md"], ["lld-exporter.md"]),
        (["rm", PRD], []),
        (["rm", "-r", FEATURE], []),
        (["mv", FEATURE, "docs/shield/export"], []),
    ],
)
def test_a_commit_that_takes_a_linked_design_away(shop, command, tokens):
    shop.git(*command)
    assert removals(shop) == [(JSON, token, "medium") for token in tokens]


def test_a_promoted_draft_lives_on_in_the_canonical_design(shop):
    shop.write({CANONICAL: shop.read(LLD)}).stage().git("rm", "-q", LLD)
    assert removals(shop) == design_findings(shop) == []
    shop.commit().git("rm", "-q", CANONICAL)
    assert removals(shop) == [(JSON, "lld-exporter.md", "medium")]


def test_a_finished_feature_may_lose_its_design(shop):
    shop.replace(JSON, '"ready"', '"done"').commit().git("rm", "-q", TRD)
    assert removals(shop) == []
    assert removals(shop, "--include-finished") == [(JSON, "trd.md", "medium")]


def test_a_milestone_cannot_write_its_own_end_marker(shop):
    before = shop.replace(JSON, "CSV export", "<!-- END rendered:milestones -->").read(TRD)
    assert shop.run("check-plan-trd", "--fix", TRD).status == 1
    assert shop.read(TRD) == before


def test_the_prd_alone_runs_the_duplication_rule(shop):
    pain = shop.read(PRD).split("\n")[4]
    shop.replace(TRD, "Orders have no bulk read path.", pain.upper().replace(" ", "\n"))
    assert shop.kinds("check-plan-trd", PRD) == [("prd_trd_duplication", f"problem-statement:{len(pain)}")]


def test_a_canonical_design_alone_checks_each_unfinished_feature_that_uses_it(shop):
    shop.write({CANONICAL: "# Exporter\n"}).replace(JSON, ANCHOR, "").replace(JSON, "null}", f'"{"0" * 40}"}}')
    shop.replace(LLD, "{#overview}", "{#other}")
    shutil.copytree(shop.root / FEATURE, shop.root / "docs/shield/done")
    shop.replace("docs/shield/done/plan.json", '"ready"', '"done"')
    found = [(each["file"], each["kind"]) for each in shop.findings("plan-gates check", CANONICAL)]
    assert found == [(JSON, "lld_fork_drift_uncaught"), (JSON, "undocumented_lld")]


def test_the_fork_hash_is_gits_whatever_the_line_ends(shop):
    blob = shop.write({CANONICAL: "# Exporter\n"}).git("hash-object", CANONICAL)
    assert (
        shop.replace(JSON, "null}", f'"{blob}"}}').write({CANONICAL: "# Exporter\r\n"}).findings("check-plan-json")
        == []
    )


def test_output_dir_is_honoured(shop):
    shop.git("mv", "docs/shield", "design")
    shop.write({".shield.json": '{"output_dir": "./design/"}'})
    moved = "design/order-export-20260310"
    shop.replace(f"{moved}/plan.json", '"ready"', '"open"').replace(f"{moved}/plan.md", "check.sh", "gone.sh")
    assert [kind for kind, _ in shop.kinds("plan-gates check")] == ["schema_violation", "path_missing"]
    assert [kind for kind, _ in shop.kinds("check-plan-json", ".shield.json")] == ["schema_violation"]


def test_shields_own_flags(shop):
    shop.write({"other/sidecar.json": shop.read(JSON).replace("CSV export", "Other"), "other/needs.md": b"\xff"})
    assert shop.kinds("check-plan-trd", TRD, "--sidecar", "other/sidecar.json") == [("milestone_drift", "milestones")]
    assert shop.kinds("check-plan-trd", TRD, "--prd", "other/needs.md") == [("unreadable", "other/needs.md")]
    shop.replace(JSON, '"design_refs"', '"notes"').replace(JSON, '["exporter"]', "[]")
    assert [shop.run("check-plan-json", *flags, JSON).status for flags in ([], ["--strict-design-refs"])] == [0, 1]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("<details>", "<details open>", [("lld_lifted_vague", "configuration")]),
        (
            "## §9 Configuration {#configuration}\n\n<details>\n<summary>§9 Configuration",
            "<details>\n<summary>§9 {#configuration}",
            [],
        ),
        ("Twelve exports a year.", "To Be Determined", [("lld_vague_section", "performance-and-scaling")]),
        ("Twelve exports a year.", "```\nTODO\n```", []),
        ("#### §12.1", "### § 12.1", []),
    ],
)
def test_draft_designs(shop, old, new, expected):
    assert shop.replace(LLD, old, new).kinds("check-plan-lld", LLD) == expected


@pytest.mark.parametrize(
    ("name", "slug", "match"),
    [
        ("Model: data", "data-model", "exact-match"),
        ("Cache and retry", "concurrency-and-state", "heuristic"),
        ("Zzz", "overview", "fallback"),
    ],
)
def test_anchor_suggestions(name, slug, match):
    section, found = suggest(name, "backend")
    assert (section.slug, found) == (slug, match)


@given(st.text("ab ", max_size=60), st.text("ab ", max_size=60), st.integers(1, 8))
def test_the_longest_shared_text_agrees_with_difflib(first, second, at_least):
    size = SequenceMatcher(None, first, second, autojunk=False).find_longest_match().size
    assert len(longest_shared(first, second, at_least)) == (size if size >= at_least else 0)
