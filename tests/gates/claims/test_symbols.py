import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plan_gates import api
from plan_gates.facts.needles import Needles
from support import PLAN, Project

GATE = "check-plan-claims"
CLAIM = "Update `net_price()`.\n"


@pytest.mark.parametrize(
    "sentence",
    [
        "Call the existing `{}`.",
        "Call the existing {} first.",
        "Call the existing helper **`{}`**.",
        "Add a retry to the existing `{}`.",
        "Add a coupon to `{0}`.\n\nUpdate `{0}`.",
        "Add coupons and extend `{}`.",
        "Create `src/tax.py`, which the existing `{}` will call.",
        "`{}()` already rounds.",
        "`{}` currently rounds.",
        "Use `{}` (existing).",
        "Update `cart.{}(items, tax)`.",
        "## Refactor the `Cart::{}`",
        "- [ ] Reuse\n  `${}`",
        "| Step |\n|---|\n| Mirror `{}` |",
        "既存の{}を使う。",
        "Extend `{0}`, and then modify `{0}`.",
        "Update `{0}()`:\n\n```python\ndef {0}(cart): ...\n```",
        "```python\nassert {0}(cart)\n```\n\nUpdate `{0}`.",
        "Update `{}` in `cart.py`, and/or in Node.js.",
        "In `{}()`, round down.",
        "Round down inside `{}`.",
        "Add a coupon to `{}`.",
        "Round after `{}()`.",
        "Add a helper like `{}`.",
        "See `{}` in `src/cart.py`.",
    ],
)
def test_a_name_that_is_called_existing_must_be_there(check, sentence):
    assert check(sentence.format("net_price")) == ["net_price"]
    assert check(sentence.format("Total_Price")) == []


@pytest.mark.parametrize(
    "text",
    [
        "Call `net_price()`.",
        "Replace `net_price()`.",
        "Update `netprice`, and the existing invoice(s).",
        "Update `net_price.py`, and the existing net_price/ folder.",
        "Update `net_*` and reuse `foo_bar()`.",
        "There is no existing `net_price`.",
        "The job updates `net_price`.",
        "- [x] Update `net_price`.",
        "~~Update `cart` and update `net_price`.~~ <!-- Update `net_price`. -->",
        "```\nUpdate `net_price`.\n```",
        "Update `net_price` (or equivalent).",
        "If it is slow, refactor `net_price`.",
        "Update `net_price` in `../billing/src/tax.py`.",
        "Update `net_price` (new).",
        "Extend `net_price`.\n\nImplement a helper, `net_price`.",
        "Rename `total_price` to `net_price`.\n\nUpdate `net_price`.",
        "Extract the sum into `net_price`.\n\nUpdate `net_price`.",
        "Add support for `net_price`.\n\nUpdate `net_price`.",
        "Scaffold `net_price`.\n\nUpdate `net_price`.",
        "New functions:\n\n- `net_price`\n\nUpdate `net_price`.",
        "```go\nfunc (c *Cart) net_price() int {\n```\n\nUpdate `net_price`.",
        "Add `--no-charge`.\n\nExtend `--no-charge`.",
        "Keep the existing `--skip-checks`.",
        "Status: done\n\nUpdate `net_price`.",
        "Set it to `net_price`.",
        "Add a test, and set the mode to `net_price`.",
        "Add `net_price` in `src/cart.py`.",
        "Create `src/tax.py`.\n\nSee `net_price` in `src/tax.py`.",
        "Add `net_price`.\n\nIn `net_price`, round down.",
        "Write `net_price` in `src/cart.py`.",
        "- `def net_price(cart)` rounds.\n\nSum after `net_price()`.",
        "Give it a name like `net_price`.",
    ],
)
def test_what_is_no_claim_or_is_excused(check, text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("name", "nearest"), [("totalPrices", "total_price"), ("--dry-runs", "--dry-run"), ("CART_TIMER", "CART_TIMEOUT")]
)
def test_the_nearest_name_is_offered(code, name, nearest):
    text = f"Reuse `{name}`."
    [finding] = api.check(code.stage({PLAN: text}).root, [PLAN], gates=[GATE]).findings
    [edit] = finding.suggestion
    assert finding.column == 8
    assert finding.severity == "warn"
    assert f"`{nearest}`?" in finding.fix
    assert text[: edit.start] + edit.text + text[edit.end :] == f"Reuse `{nearest}`."


def test_a_sibling_can_make_a_name_but_not_vouch_for_it(code, check):
    sibling = "docs/plans/work-design.md"
    code.stage({sibling: "`net_price` rounds."})
    assert check(CLAIM) == ["net_price"]
    code.stage({sibling: "Introduce `net_price`."})
    assert check(CLAIM) == []


@pytest.mark.parametrize("other", ["docs/plans/other.md", "specs/1-tax/plan.md", "rfcs/tax.md"])
def test_no_other_plan_vouches_for_a_name(code, other):
    code.stage({PLAN: CLAIM, other: "Call `net_price`.", ".plan-gates.yaml": "plans: {include: [rfcs]}"})
    assert code.kinds(GATE) == code.kinds(GATE, PLAN) == [("symbol_missing", "net_price")]


@pytest.mark.parametrize(("held", "expected"), [("net_prices", ["net_price"]), ("a.NET_PRICE-1", [])])
def test_only_a_whole_word_counts(code, check, held, expected):
    code.stage({"src/tax.py": held})
    assert check(CLAIM) == expected


@pytest.mark.parametrize("file", ["src/net_price.py", "net_price_test.go"])
def test_a_module_goes_by_the_name_of_its_file(code, check, file):
    code.stage({file: ""})
    assert check("Follow the existing `net_price`.") == []


def test_a_name_that_is_not_close_is_not_offered(code):
    [finding] = code.stage({PLAN: "Update `total_weight_price`."}).findings(GATE)
    assert "Did you mean" not in finding["fix"]


def test_only_tracked_text_counts(code):
    code.stage({PLAN: CLAIM, "a.bin": b"\0net_price"})
    (code.root / "link.md").symlink_to(PLAN)
    code.stage().write({"src/untracked.py": "net_price", "src/cli.py": "net_price"})
    assert code.kinds(GATE, PLAN) == [("symbol_missing", "net_price")]
    assert api.check(code.root, [PLAN], gates=[GATE], working_tree=True).findings == []


def test_the_index_decides_in_a_large_repository_too(code):
    code.commit({f"lib/part{number}.py": "pass" for number in range(300)})
    code.stage({PLAN: f"{CLAIM}Reuse `tax_rate`.", "z/last.py": "tax_rate"}).write({"z/last.py": "net_price = 1"})
    assert code.kinds(GATE, PLAN) == [("symbol_missing", "net_price")]


def test_the_end_of_a_large_file_counts(code, check):
    code.stage({"src/big.py": "pass\n" * 100_000 + "net_price"})
    assert check(CLAIM) == []


def test_the_last_commit_counts_in_every_view(code):
    code.write({"src/cart.py": "", PLAN: "Refactor `total_price`."})
    assert api.check(code.root, [PLAN], gates=[GATE], working_tree=True).findings == []
    assert code.stage().kinds(GATE, PLAN) == []
    assert code.commit().kinds(GATE, PLAN, "--from-ref", "HEAD^") == []
    assert code.kinds(GATE, PLAN) == [("symbol_missing", "total_price")]


def test_unsaved_texts_count(code):
    def found(texts):
        return [each.token for each in api.check(code.root, [PLAN], gates=[GATE], texts=texts).findings]

    assert found({PLAN: CLAIM}) == ["net_price"]
    assert found({PLAN: CLAIM, "src/new.py": "net_price"}) == []


def test_only_new_lines_count_even_after_a_rename(code):
    old = CLAIM + "".join(f"\nStep {number}.\n" for number in range(20))
    assert code.commit({"docs/plans/old.md": old}).kinds(GATE) == [("symbol_missing", "net_price")]
    code.git("mv", "docs/plans/old.md", PLAN)
    assert code.stage({PLAN: f"{old}\nReuse `tax_rate`.\n"}).kinds(GATE) == [("symbol_missing", "tax_rate")]


def test_outside_git(tmp_path):
    project = Project(tmp_path, git=False).write({PLAN: f"{CLAIM}Reuse `tax_rate`.", "a.py": "tax_rate = 1"})
    assert project.kinds(GATE, PLAN) == [("symbol_missing", "net_price")]


def test_a_partial_clone_says_what_it_could_not_check_and_fetches_nothing(code, tmp_path):
    code.commit({PLAN: "Update `total_price`."}).git("config", "uploadpack.allowFilter", "true")
    code.git("clone", "-q", "--filter=blob:none", "--sparse", code.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone", git=False)
    clone.git("sparse-checkout", "add", "docs")
    objects = clone.git("count-objects", "-v")
    result = clone.run(GATE, PLAN)
    assert result.status == 0
    assert result.out == ""
    assert "some symbols were not checked" in result.err
    assert clone.git("count-objects", "-v") == objects


def test_a_partial_clone_needs_no_pictures(code, tmp_path):
    code.commit({PLAN: CLAIM, "art/logo.png": b"\0"}).git("config", "uploadpack.allowFilter", "true")
    code.git("clone", "-q", "--filter=blob:none", "--sparse", code.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone", git=False)
    clone.git("sparse-checkout", "add", "docs", "src")
    assert clone.kinds(GATE, PLAN) == [("symbol_missing", "net_price")]


def test_many_names_at_once(code, check):
    code.stage({"src/many.py": " ".join(f"my.step_{number}_d" for number in range(0, 100, 2))})
    found = check("\n\n".join(f"Update `step_{number}_d`." for number in range(100)))
    assert found == [f"step_{number}_d" for number in range(1, 100, 2)]


@given(st.sets(st.text("ab_-", min_size=1, max_size=6), min_size=33), st.text("abAB_- .", max_size=80))
def test_the_search_for_many_agrees_with_a_search_for_each(names, text):
    found = Needles(name.encode() for name in names).found_in(text.encode())
    assert found == {name.encode() for name in names if re.search(rf"(?<!\w){name}(?!\w)", text.lower())}


@pytest.mark.parametrize("text", ["Modify `src/cart.py`.", "Update `total_price`."])
def test_what_a_clean_run_loads(code, text):
    script = f"import sys; from plan_gates.cli.claims import main; main([{PLAN!r}]); print(*sys.modules)"
    loaded = set(code.stage({PLAN: text}).spawn(sys.executable, "-c", script).out.split())
    assert "pyromark" in loaded
    assert loaded.isdisjoint({"pygit2", "rapidfuzz", "plan_gates.facts.modules", "plan_gates.plan.extract.greps"})
