"""Times the agents' hook and the language server. `make bench` runs it, and it runs alone too."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time

import inputs
from lsprotocol import types
from measure import Command, interleaved, row, table
from pygls.lsp.client import LanguageClient

PLAN = "docs/plans/long.md"
EDITS = 1000
SETTINGS = {
    "": {},
    ", with `rules:` in the settings": {".plan-gates.yaml": "rules:\n  env-home: warn\n"},
    ", with `plans:` in the settings": {".plan-gates.yaml": "plans:\n  include: [rfcs/*.md]\n"},
}


def editor(scratch, rounds):
    sources = inputs.sources(10_000)
    text = inputs.plan(0, list(sources), steps=29)
    folder = inputs.repository(scratch / "editor", sources | {PLAN: text})
    _hook(scratch, folder, rounds)
    table(f"The server, on a {len(text) / 1000:.0f} KB plan among 10,000 files", "Median", "95th", "CPU", "Memory")
    for about, draft, findings in (
        ("A clean plan", text, 0),
        ("With a mistyped path", f"{text}\nModify `src/area0/part0/modul1.py`.\n", 1),
    ):
        row(about, *asyncio.run(_typing(folder, draft, findings)))


def _hook(scratch, folder, rounds):
    def fed(*words):
        """The same shell stands before the bare interpreter, and before nothing, to be taken off both."""
        return Command(folder, ["sh", "-c", 'exec "$@" < "$0"', scratch / "event.json", *words])

    cases = [(f"A file that is no plan{about}", "src/app.py", files) for about, files in SETTINGS.items()]
    table("`plan-gates hook claude` after a write", "Cost", "A bare interpreter", "CPU ratio")
    for about, name, files in (*cases, ("A clean plan", PLAN, {})):
        written = {"tool_name": "Write", "tool_input": {"file_path": str(folder / name)}}
        inputs.write(
            scratch, {"event.json": json.dumps({"hook_event_name": "PostToolUse", "cwd": str(folder)} | written)}
        )
        inputs.write(folder, files)
        hook = fed("plan-gates", "hook", "claude")
        if said := subprocess.check_output(hook.words):  # it exits 0 even when it fails
            raise SystemExit(f"the hook answered {said}")
        ours, bare, shell = interleaved([hook, fed(sys.executable, "-c", "pass"), fed("true")], rounds * 3)
        ours, bare = (cost._replace(seconds=cost.seconds - shell.seconds) for cost in (ours, bare))
        row(about, ours, bare, f"{ours.seconds / bare.seconds:.2f}x")
        inputs.git(folder, "clean", "-qf")


async def _typing(folder, text, findings):
    """From sending an edit to having its findings. CPU time is the server's and git's, start-up included."""
    client, published, uri = LanguageClient("bench", "1"), asyncio.Queue(), (folder / PLAN).as_uri()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    before = os.times()
    await client.start_io("plan-gates", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 0, text)))
    waits, sizes = [], []
    for version in range(1, EDITS + 1):
        change = types.TextDocumentContentChangeWholeDocument(f"{text}\nNote {version}.\n")
        start = time.perf_counter()
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
        )
        while (answer := await asyncio.wait_for(published.get(), 60)).version != version:
            pass
        waits.append((time.perf_counter() - start) * 1000)
        if len(answer.diagnostics) != findings:
            raise SystemExit(f"the server found {answer.diagnostics}")
        if version in (EDITS // 10, EDITS):
            kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(client._server.pid)]))
            sizes.append(f"{kilobytes * 1024 / 1e6:.1f} MB after {version:,} edits")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    times = statistics.median(waits), statistics.quantiles(waits, n=20)[-1], cpu * 1000 / EDITS
    return *(f"{each:.0f} ms" for each in times), ", ".join(sizes)
