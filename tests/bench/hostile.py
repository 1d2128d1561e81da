"""Inputs at and past the stated limits: for each, its file's name and its content."""

FEATURE = "docs/shield/order-export-20260310"
PLAN = "docs/plans/hostile.md"
_MIB = 1024 * 1024


def _repeated(piece, size=5 * _MIB):
    return piece * (size // len(piece))


def _numbered(template, count):
    return "".join(template.format(n=n, folder=n % 50) for n in range(count))


INPUTS = {
    "an 11 MiB file": (PLAN, lambda: _repeated("word\n", 11 * _MIB)),
    "a 5 MiB line of words": (PLAN, lambda: _repeated("word ")),
    "a 5 MiB line of one letter": (PLAN, lambda: _repeated("a")),
    "a 5 MiB line of slashes": (PLAN, lambda: _repeated("a/")),
    "a 5 MiB line of one path": (PLAN, lambda: _repeated("edit src/shop/gone.py, ")),
    "a 5 MiB line of web addresses": (PLAN, lambda: _repeated("https://example.com/home/start ")),
    "a 5 MiB line of leaks": (PLAN, lambda: _repeated("/home/sam/a ")),
    "a 5 MiB command": (PLAN, lambda: f"```sh\ncat {_repeated('src/shop/orders.py ')}\n```\n"),
    "100,000 nested brackets": (PLAN, lambda: "[" * 100_000 + "a" + "]" * 100_000),
    "100,000 nested quotes": (PLAN, lambda: ">" * 100_000),
    "100,000 nested tags": (PLAN, lambda: "<a>\n" * 100_000 + "</a>\n"),
    "100,000 open comments": (PLAN, lambda: "$USER\n" + "a <!--" * 100_000),
    "100,000 nested JSON arrays": (f"{FEATURE}/plan.json", lambda: "[" * 100_000 + "]" * 100_000),
    "50,000 references": (PLAN, lambda: _numbered("- Modify `src/shop/orders.py:{n}` now.\n", 50_000)),
    "50,000 new paths": (PLAN, lambda: _numbered("- Create `src/shop/d{folder}/new{n}.py`.\n", 50_000)),
    "50,000 rows of a table": (PLAN, lambda: "|a|b|\n|-|-|\n" + _numbered("| `src/shop/n{n}.py` | New |\n", 50_000)),
    "105 KB of wide tables with short rows": (
        PLAN,
        lambda: ("|a" * 5000 + "|\n" + "|-" * 5000 + "|\n" + "|b\n" * 5000 + "\n") * 3,
    ),
    "5,000 missing paths": (PLAN, lambda: _numbered("- Modify `src/shop/gone{n}.py`.\n", 5000)),
    "5,000 missing paths of one name": (PLAN, lambda: _numbered("Modify src/shop/d{n}/index.ts. ", 5000)),
    "a 5 MiB TRD heading": (f"{FEATURE}/trd.md", lambda: "## " + _repeated("§1 {# ")),
    "20,000 TRD headings": (f"{FEATURE}/trd.md", lambda: _numbered("## Part {n}\n", 20_000)),
    "20,000 LLD blocks": (
        f"{FEATURE}/lld-exporter.md",
        lambda: "## A {#overview}\n" + "<details>\nTBD\n</details>\n" * 20_000,
    ),
}
