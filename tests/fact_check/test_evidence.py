"""What the prompt of fact-check holds, and what it must never hold."""

import re

import pytest

from plan_gates.fact_check.search import defined_on
from plan_gates.fact_check.secrets import has_a_secret_name
from support import PLAN, Project

CART = {"src/cart.py": "def total(cart):\n    return sum(cart)\n"}
FILLER = "".join(f"def filler{n}(value):\n    doubled = value * 2\n    return doubled + {n}\n\n\n" for n in range(1500))


def printed(project, plan, *flags):
    result = project.write({PLAN: plan}).run("plan-gates", "fact-check", "--print-prompt", PLAN, *flags)
    assert result.status == 0, result.err
    return result


def test_a_small_file_is_whole_and_is_listed(project):
    result = printed(project.commit(CART | {"src/other.py": "unrelated = 1\n"}), "Modify `src/cart.py`.\n")
    assert f"=== {PLAN}\n1| Modify `src/cart.py`.\n" in result.out
    assert "=== src/cart.py (whole, 2 lines)\n1| def total(cart):\n2|     return sum(cart)\n" in result.out
    assert ("unrelated" in result.out, result.err.splitlines()[1:]) == (False, ["  src/cart.py (whole, 2 lines)"])


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        ("Modify `src/big.py:5003`.", "5003|     return doubled + 1000"),
        ("In `src/big.py`, change lines 5001-5003.", "5003|     return doubled + 1000"),
        ("Change line 5003 of `src/big.py`.", "5003|     return doubled + 1000"),
        ("Modify `filler1000()` in `big.py`.", "5003|     return doubled + 1000"),
        ("Modify `src/big.py`:\n\n```python\n    return doubled + 1000\n```", "5001| def filler1000(value):"),
        ("Modify `src/big.py`, and call `round_prices`.", "7501| def round_price(cents):"),
    ],
)
def test_a_large_file_gives_the_lines_that_matter(project, step, shown):
    project.commit({"src/big.py": FILLER + "def round_price(cents):\n    pass\n"})
    prompt = printed(project, step, "--max-prompt-chars", "6000").out
    assert (f"\n{shown}\n" in prompt, "\n...\n" in prompt, len(prompt) <= 6000) == (True, True, True)


def test_a_plan_that_crowds_out_the_code_is_pointed_out(project):
    project.commit({"src/big.py": FILLER})
    plan = "Modify `src/big.py`.\n\n" + "It is a long story. " * 700
    errors = [printed(project, plan, "--max-prompt-chars", budget).err for budget in ("20000", "120000")]
    assert ["little room for code" in each for each in errors] == [True, False]


def test_a_partial_clone_calls_no_name_unknown(project, tmp_path):
    project.commit({"src/money.py": "def round_price(cents):\n    pass\n"}).git(
        "config", "uploadpack.allowFilter", "true"
    )
    project.git("clone", "-q", "--filter=blob:none", "--sparse", project.root.as_uri(), tmp_path / "partial")
    clones = (project, Project(tmp_path / "partial", git=False))
    prompts = [printed(clone, "Call `round_price` and `tax_rate`.\n").out for clone in clones]
    assert ["all the code did not find" in each for each in prompts] == [True, False]


def test_what_the_plan_does_not_name(project):
    files = {
        "src/money.py": "def round_price(cents, places):\n    pass\n",
        "src/till.py": "def ring(cart):\n    return sum_up(cart)\n",
        "src/sums.py": "def sum_up(cart):\n    pass\n",
        "tests/test_sums.py": "assert 1 + 1 == 2\n",
        "package.json": '{"scripts": {"lint": "eslint ."}}\n',
        "other/package.json": '{"name": "far-away"}\n',
        "CONTRIBUTING.md": "Be kind.\n\nNever edit sums.py by hand.\n",
        "docs/plans/work-design.md": "Some history.\n\nIt adds `tax_rate`.\n",
    }
    plan = "Modify `src/sums.py`: `sum_up` takes a `tax_rate`, and calls `round_price`. Run `npm run lint`.\n"
    prompt = printed(project.commit(files), plan).out
    wanted = ["round_price(cents, places)", "return sum_up(cart)", "1 + 1", "eslint", "3| Never edit", "3| It adds"]
    assert [each for each in wanted if each not in prompt] == []
    assert [each for each in ("far-away", "Be kind", "Some history") if each in prompt] == []
    assert "did not find: tax_rate\n" in prompt


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("    async def total(self):", "total"),
        ("func (c *Cart) Total(tax int) error {", "Total"),
        ("pub(crate) const fn total() -> u32 {", "total"),
        ("export const total = (cart) => {", "total"),
        ("  private async total(", "total"),
        ("static int total(struct cart *cart) {", "total"),
        ("TOTAL: int = 3", "TOTAL"),
        ("    if total(cart) {", None),
        ("    const sum = total(cart);", None),
        ("    total(cart)", None),
    ],
)
def test_what_looks_like_a_definition(line, name):
    assert defined_on(line) == name


def test_nothing_private_is_sent(project, tmp_path):
    hidden = "def load_rates():\n    return 'PRIVATE'\n"
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "QUJD" * 16 + "\n"
    tracked = {
        ".env.local": hidden,
        "config/credentials.py": hidden,
        "src/forced.py": hidden,
        "src/ca.py": hidden + key,
    }
    (tmp_path / "outside.py").write_text(hidden)
    project.write(CART | tracked | {"src/blob.py": "\0" + hidden})
    links = {"src/out.py": tmp_path / "outside.py", "src/in.py": "../.env.local", "AGENTS.md": ".env.local"}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    project.commit().commit({".gitignore": "src/forced.py\nsrc/ignored.py\n"})
    loose = dict.fromkeys(("src/ignored.py", "src/new.py", "docs/plans/work-design.md", "src/cart.py"), hidden)
    names = ", ".join(f"`{name}`" for name in (*tracked, *links, *loose, "src/blob.py", "../outside.py"))
    result = printed(project.write(loose), f"Modify {names}, and call `load_rates()`.\n")
    assert ("'PRIVATE'" in result.out, re.findall(r"(?m)^=== (\S+)", result.out)) == (False, [PLAN, "src/cart.py"])
    assert re.search(r"Withheld.*config/credentials\.py", result.err)


def test_which_names_suggest_a_secret():
    secret = ["a/.envrc", "prod.env", "tls.KEY", "id_ed25519", ".npmrc", "k8s/secrets/db.yaml", "api_keys.json"]
    secret += ["clientSecret.ts", ".aws/config", "prod.tfvars", "service-account.json", "token.txt"]
    secret += ["secrets/db.py", "credentials/prod.js", "api_keys.py", "secretKey.js", "api-keys.md", ".env.d/prod.sh"]
    ordinary = ["src/token.go", "src/keys.ts", "environment.py", "src/vite-env.d.ts", "monkey.json", "secretary.py"]
    assert [name for name in secret + ordinary if has_a_secret_name(name)] == secret


def test_leaks_and_tokens_are_masked(project):
    token = "ghp_" + "aB3" * 12
    project.commit({"src/cart.py": f"URL = 'https://bot:hunter2@example.com'\nAUTH = '{token}'\n"})
    project.commit({"docs/plans/work-design.md": "`cart.py` is in /home/annika/shop.\n"})
    prompt = printed(
        project, f"Modify `src/cart.py` as in /Users/samira/shop/tax_samira.md, with {token}.\x1b[2J\n"
    ).out
    assert re.findall("/samira|annika|hunter2|ghp_|\x1b", prompt) == []
    assert ("/home/{user}/shop" in prompt, "AUTH = '{secret}'" in prompt) == (True, True)


def test_a_plan_outside_the_repository_goes_by_its_last_name(project, tmp_path):
    (tmp_path / "draft.md").write_text("Modify `src/cart.py`.\n")
    prompt = project.commit(CART).run("plan-gates", "fact-check", "--print-prompt", tmp_path / "draft.md").out
    assert re.findall(r"(?m)^=== (\S+)", prompt) == ["draft.md", "src/cart.py"]


@pytest.mark.parametrize("saved", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"), str.rstrip])
def test_how_the_files_were_saved_does_not_matter(project, saved):
    plan = "# Tax\n\nModify `src/cart.py`.\n"
    clean = printed(project.commit(CART), plan).out
    assert printed(project.commit({name: saved(text) for name, text in CART.items()}), saved(plan)).out == clean


def test_a_branch_is_checked_against_the_code_that_it_left(project):
    project.commit(CART).git("switch", "-qc", "topic")
    project.git("mv", "src/cart.py", "src/basket.py")
    project.commit({PLAN: "Modify `src/cart.py`.\n", "docs/plans/work-design.md": "`cart.py` gains a tax.\n"})
    project.git("switch", "-q", "main")
    project.commit({"src/cart.py": "later = 1\n"}).git("switch", "-q", "topic")
    prompt = project.run("plan-gates", "fact-check", "--print-prompt", "--from-ref", "main").out
    assert ("1| def total(cart):" in prompt, "later = 1" in prompt, "gains a tax" in prompt) == (True, False, True)
