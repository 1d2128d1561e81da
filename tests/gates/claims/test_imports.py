import pytest

from support import PLAN

GATE = "check-plan-claims"
MODULES = {
    "web/till/receipt.ts": "export function printReceipt() {}\nexport type ReceiptRow = {}\n",
    "web/till/index.ts": "export * from './receipt'\n",
    "web/till/drawer.js": "exports.openDrawer = () => {}\n",
    "web/till/all.js": "module.exports = require('./drawer')\n",
    "web/other.ts": "export function printReceipts() {}\n",
    "go.mod": "module example.com/shop\n\nrequire (\n\texample.org/retry/v2 v2.0.0\n)\n",
    "internal/stock/count.go": "package stock\n\nfunc CountItems() {}\n",
    "internal/stock/order.go": "package stock\n\nfunc Reorder() {}\n",
    "internal/log/log.go": "package log\n",
    "internal/retry/retry.go": "package retry\n",
    "cmd/shop/main.go": "package main\n",
    "cmd/shop/shelf.go": "package main\n\nvar stock = newShelf()\n",
}


@pytest.fixture(autouse=True)
def modules(code):
    code.commit(MODULES)


def script(code, file="web/till/screen.ts"):
    return f"Create `{file}`:\n\n```ts\n{code}\n```\n"


def go(code, file="cmd/shop/main.go"):
    return f"Modify `{file}`:\n\n```go\n{code}\n```\n"


@pytest.mark.parametrize(
    ("text", "real"),
    [
        (script("import { NAME } from './receipt'"), "printReceipt"),
        (script('import type { NAME as Row } from "../till/receipt.js";'), "ReceiptRow"),
        (script("import all, {\n  type ReceiptRow, // one row\n  NAME,\n} from './receipt'"), "printReceipt"),
        (script("const { NAME: open } = require('./drawer')"), "openDrawer"),
        (script("import { NAME } from '@/till/receipt'"), "printReceipt"),
        ("```js\nimport { NAME } from '../till/receipt'\n```", "printReceipt"),
        ("```ts\n// web/till/screen.ts\nimport { NAME } from './receipt'\n```", "printReceipt"),
        ("Call `NAME`.\n\n" + script("import { NAME } from './receipt'"), "printReceipt"),
        ("Call the existing `NAME()`.\n\n" + script("import { NAME } from './receipt'"), "printReceipt"),
        (go("if stock.NAME(shelf) {\n\tstock.NAME(till)\n}"), "Reorder"),
        (go('import "example.com/shop/internal/stock"\n\nvar n = stock.NAME()'), "CountItems"),
    ],
)
def test_a_module_must_have_the_name(check, text, real):
    assert check(text.replace("NAME", "MadeUp")) == ["MadeUp"]
    assert check(text.replace("NAME", real)) == []


@pytest.mark.parametrize(
    "text",
    [
        script("import { madeUp } from './index'\nconst { other } = require('./all')"),
        script("import { madeUp } from './unwritten'\nimport { other } from 'till/receipt'"),
        script("import { madeUp } from '@/receipt'"),
        script("import { madeUp } from './receipt'", "web/office/screen.ts"),
        script("// import { madeUp } from './receipt'\nconst sample = `import { other } from './receipt'`"),
        script("import { default as receipt } from './receipt'"),
        script("import { madeUp } from './receipt'") + "\n```ts\nexport const madeUp = 1\n```",
        script("import { madeUp } from './receipt'") + "\n```ts\nexport { other, madeUp } from './made'\n```",
        script("import { madeUp } from './receipt'") + "\n```\n```\nexport const madeUp = 1\n",
        script("import { madeUp } from './receipt'") + "\nThen implement `madeUp`.",
        script("import { madeUp } from './receipt'") + "\nCreate `web/till/receipt.ts`.",
        "- [x] Print it\n\n  ```ts\n  import { madeUp } from '@/till/receipt'\n  ```\n- [ ] Ship it",
        go('// stock.MadeUp\nprint("stock.MadeUp", `stock.MadeUp`, shop.stock.MadeUp)'),
        go("log.Println(retry.Do(), shop.Run())"),
        go('import "example.org/stock"\n\nvar n = stock.MadeUp()'),
        go("stock, err := load()\nstock.MadeUp()"),
        go("func fill(stock *Shelf) { stock.MadeUp() }"),
        go("stock.MadeUp()", "cmd/shop/shelf.go"),
        go("use(stock.MadeUp)") + go("const (\n\tFull = iota\n\tMadeUp // none left\n)", "internal/stock/count.go"),
    ],
)
def test_what_is_no_claim_or_is_excused(check, text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("text", "place", "module", "nearest"),
    [
        (script("import { printReceipts } from './receipt'"), (4, 10), "web/till/receipt.ts", "printReceipt"),
        (go("stock.CountAllItems()"), (4, 7), "internal/stock/", "CountItems"),
    ],
)
def test_the_modules_own_nearest_name_is_offered(code, text, place, module, nearest):
    [finding] = code.stage({PLAN: text}).findings(GATE)
    assert (finding["kind"], finding["line"], finding["column"]) == ("symbol_missing", *place)
    assert f"from {module}," in finding["message"]
    assert finding["fix"].startswith(f"Did you mean `{nearest}`?")


@pytest.mark.parametrize(("sibling", "expected"), [("Add `MadeUp`.", []), (go("stock.MadeUp()"), ["MadeUp"])])
def test_a_sibling_may_announce_the_name(code, check, sibling, expected):
    code.commit({"docs/plans/work-design.md": sibling})
    assert check(go("stock.MadeUp()")) == expected


def test_the_last_commit_counts_and_an_old_line_does_not(code, check):
    code.commit({PLAN: go("stock.Old()")}).git("rm", "-q", "internal/stock/order.go")
    code.stage({"web/till/receipt.ts": ""})
    text = go("stock.Old()\nstock.Reorder()\nstock.MadeUp()") + script("import { printReceipt } from './receipt'")
    assert check(text) == ["MadeUp"]


def test_a_module_that_comes_with_the_plan_may_still_grow(code, check):
    code.stage({"web/till/coins.ts": ""})
    assert check(script("import { madeUp } from './coins'")) == []


def test_too_many_names_are_noted(code):
    result = code.stage({PLAN: go("\n".join(f"fmt.Name{number}()" for number in range(501)))}).run(GATE)
    assert "as far as the first 500" in result.err
