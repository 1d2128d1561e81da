import pytest

from support import PLAN

GATE = "check-plan-claims"


@pytest.mark.parametrize(
    ("text", "real"),
    [
        ("Run `npm run {}`.", "test:unit"),
        ("Run `CI=1 npm run -s -w web {} -- --watch`.", "test:unit"),
        ("Run `pnpm --filter web {}`.", "test:unit"),
        ("Run `pnpm --reporter silent {}`.", "test:unit"),
        ("Run `pnpm -r --workspace-concurrency 2 run {} --list`.", "test:unit"),
        ("Run `yarn --silent {} --whatever it-is`.", "test:unit"),
        ("Run `bun --env-file local {}`.", "test:unit"),
        ("<verify>\n  <automated>cd src &amp;&amp; npm run {} 2&gt;&amp;1</automated>\n</verify>", "test:unit"),
        ("<verify><automated>\n  make build\n\n  make {}\n</automated></verify>", "lint"),
        ("Run `yarn run {}`.", "playwright"),
        ("Run `bun run '{}'`.", "tsc"),
        ("Run `make -j 4 V=1 build {}`.", "lint"),
        ("Run `just {} staging`.", "serve"),
        ("```sh\ncd src && make {}\n```", "build"),
        ("```\njust {}\n```", "s"),
        ("```console\n$ make {}\nmake noise\n```", "build"),
        ("Run `make {0}`, and later `make {0}` again.", "build"),
        ("See `package.json`, and run `npm run {}`.", "test:unit"),
        ("Modify the `Makefile`.\n\nRun `npm run {}`.", "test:unit"),
        ("## One\n\nRun `cd /srv/other`.\n\n## Two\n\nRun `make {}`.", "build"),
    ],
)
def test_a_command_must_be_defined(check, text, real):
    assert check(text.format("ship")) == ["ship"]
    assert check(text.format(real)) == []


@pytest.mark.parametrize("command", ["make CC", "just port", "just publish", "npm run playwright"])
def test_what_a_manifest_has_without_defining_it(check, command):
    assert check(f"Run `{command}`.") == [command.split()[-1]]


@pytest.mark.parametrize(
    "text",
    [
        "Run `npm ci`, `pnpm install`, `yarn add left-pad`, `bun test`, `bun run seed.ts`, `make` and `just --list`.",
        "Run `npm run <script>`, `make $TARGET`, `make test-foo` and `make out/app.o`.",
        "Run `npm run deploy --if-present` and `make -f other.mk deploy`.",
        "Then `make sure` that we just deploy.",
        "```\nmake buttons blue\n```",
        "```python\nmake deploy\n```",
        "```sh\n# make deploy\necho make deploy\n```",
        "Add a `deploy` target.\n\nRun `make deploy`.",
        "Modify the Makefile.\n\nRun `make deploy`.",
        "```sh\ncd ../other\nmake deploy\n```",
        "Run `cd ~/other`.\n\nRun `make deploy`.",
        "Run `make -C /srv/other deploy` and `cd clone && make deploy`.",
        "Run a target, e.g. `make deploy`.",
        "Run `pnpm pkg get name`, `pnpm approve-builds`, `pnpm m ls`, `bun fmt` and `yarn dedupe`.",
        "Run `pnpm --unheard-of quiet test:unit`, `npm run --unheard-of quiet test:unit` and `just --unheard-of a s`.",
        "Run `pnpm git status` and `bun run python3 -V`.",
        "```xml\n<automated>make deploy</automated>\n```",
        "Put `<automated>` first, then make deploy</automated>.",
    ],
)
def test_what_is_no_claim_or_is_excused(check, text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("files", "runner", "expected"),
    [
        ({"web/package.json": '\ufeff{"scripts": {"deploy": ""}}'}, "npm run", []),
        ({"web/package.json": '{"scripts": ["deploy"]}'}, "npm run", ["deploy"]),
        ({"web/GNUmakefile": "a \\\r\n  deploy:: b\r\n"}, "make", []),
        ({"Makefile": "include mk/a.mk\n", "mk/a.mk": "deploy:\n"}, "make", []),
        ({"Makefile": "include mk/a.mk\n", "mk/a.mk": "include mk/a.mk\n$(OUT)/a:\n"}, "make", ["deploy"]),
        ({"Makefile": "-include $(LOCAL)\n"}, "make", []),
        ({"Makefile": "de%:\n"}, "make", []),
        ({"Makefile": "$(STEPS):\n"}, "make", []),
        ({"Makefile": "SRC = $(OBJ:%.o=%.c)\n# deploy: later\n"}, "make", ["deploy"]),
        ({"justfile": "import 'a.just'\n", "a.just": "deploy env: build\n"}, "just", []),
        ({"justfile": "mod deploy\n"}, "just", []),
        ({"docs/plans/work-design.md": "Add a `deploy` target."}, "make", []),
        ({"docs/plans/work-design.md": "```make\ndeploy: build\n```"}, "make", []),
        ({"docs/plans/work-design.md": '```json\n"deploy": "sh ship.sh"\n```'}, "npm run", []),
        ({"docs/plans/work-design.md": "The `deploy` step must pass."}, "make", ["deploy"]),
        ({"docs/plans/work-design.md": "Add tests, and run `make deploy`."}, "make", ["deploy"]),
        ({"docs/plans/work-design.md": "Run `make deploy`."}, "make", ["deploy"]),
    ],
)
def test_manifests_and_siblings(code, check, files, runner, expected):
    code.commit(files)
    assert check(f"Run `{runner} deploy`.") == expected


def test_the_nearest_is_named(code):
    [finding] = code.stage({PLAN: "Run `make biuld`."}).findings(GATE)
    assert finding["column"] == 11
    assert finding["fix"].startswith("Did you mean `build`?")


def test_a_repository_with_no_such_manifest(code, check):
    code.git("rm", "-q", "justfile")
    code.commit()
    assert check("Run `just deploy` and `make deploy`.") == ["deploy"]


def test_the_last_commit_counts_and_an_old_line_does_not(code, check):
    code.commit({PLAN: "Run `make deploy`.\n"}).stage({"Makefile": "other:\n"})
    assert check("Run `make deploy`.\nRun `make build ship`.\n") == ["ship"]


@pytest.mark.parametrize("content", [b'{"scripts": {', b"\xff{}"])
def test_a_manifest_that_cannot_be_read_is_named(code, content):
    result = code.stage({"web/package.json": content, PLAN: "Run `npm run deploy`."}).run(GATE)
    assert result.status == 0
    assert result.out == ""
    assert "as web/package.json could not be read" in result.err


@pytest.mark.parametrize("file", ["seed.ts", "db/seed.js", "seed/index.tsx"])
def test_bun_runs_a_file_without_its_extension(code, check, file):
    code.commit({file: ""})
    assert check("Run `bun seed` and `bun run seed`.") == []
    assert check("Run `pnpm seed`.") == ["seed"]


def test_what_is_built_into_one_runner_is_a_script_to_another(check):
    assert check("Run `bun fmt`, `yarn deploy` and `pnpm deploy`.") == ["deploy"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("From the repository root, run:\n\n```sh\npnpm ship\n```", ["ship"]),
        ("Run `npm run ship` at the root of the repo.", ["ship"]),
        ("```sh\n# from repo root\nnpm run ship\n```", ["ship"]),
        ("Run `pnpm ship`.", []),
        ("From the repo root, run `pnpm test:unit`. Then, in the app, run `pnpm ship`.", []),
        ("Run `pnpm ship`, but not from the repo root.", []),
        ("Look at the root cause, and run `pnpm ship`.", []),
        ("From the repo root:\n\n```sh\npnpm -r ship\nnpm run ship -w till\ncd till && pnpm ship\n```", []),
    ],
)
def test_a_command_at_the_root_needs_the_roots_manifest(code, check, text, expected):
    code.commit({"till/package.json": '{"scripts": {"ship": ""}}'})
    assert check(text) == expected


@pytest.mark.parametrize("way_out", ["cd src && cd ../..", "cd ../.", "cd src/../.."])
def test_a_command_above_the_root_is_not_judged(check, way_out):
    assert check(f"Run `{way_out} && cd src && make ship`.") == []
    assert check("Run `cd src && cd .. && make ship`.") == ["ship"]
