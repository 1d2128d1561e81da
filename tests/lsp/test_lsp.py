"""A real client drives the installed server."""

import asyncio
import re
import sys

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

from support import FEATURE, PLAN

FAULTY = "Modify `src/shop/gone.py`.\n"
TURN_OFF = "Turn env-home off for every plan, in .plan-gates.yaml"
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(999, 0))
pytestmark = pytest.mark.asyncio


class Editor:
    def __init__(self, project):
        self.project, self.client = project, make_test_lsp_client()
        self.texts, self.version, self.registered = {}, 0, []
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: self.registered.append(params))

    async def start(self, capabilities=None):
        await self.client.start_io("plan-gates", "lsp", cwd=self.project.root.parent)
        capabilities = capabilities or client_capabilities("visual-studio-code")
        await self.client.initialize_session(types.InitializeParams(capabilities, root_uri=self.uri("")))
        return self

    def uri(self, name):
        return (self.project.root / name).as_uri()

    def type(self, text, name=PLAN):
        self.version += 1
        self.client.diagnostics.pop(self.uri(name), None)
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(self.uri(name), "markdown", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def shows(self, *kinds, name=PLAN):
        """Waits until the document's diagnostics are of just these kinds."""
        for _ in range(3000):
            shown = self.client.diagnostics.get(self.uri(name))
            if shown is not None and tuple(each.code for each in shown) == kinds:
                return shown
            await asyncio.sleep(0.01)
        pytest.fail(f"expected {kinds}, and the editor shows {shown}")

    async def actions(self, name=PLAN):
        params = types.CodeActionParams(self.document(name), EVERYWHERE, types.CodeActionContext([]))
        return {each.title: each for each in await self.client.text_document_code_action_async(params)}

    async def hover(self, line, character, name=PLAN):
        params = types.HoverParams(self.document(name), types.Position(line, character))
        return await self.client.text_document_hover_async(params)

    async def take(self, title):
        """Applies an action as an editor that counts in UTF-16 does."""
        [change] = (await self.actions())[title].edit.document_changes
        assert change.text_document.version == self.version
        data = self.texts[PLAN].encode("utf-16-le")
        lines = re.split(r"(?<=\n)", self.texts[PLAN])
        for edit in reversed(change.edits):
            start, end = (
                len("".join(lines[: each.line]).encode("utf-16-le")) + 2 * each.character
                for each in (edit.range.start, edit.range.end)
            )
            data = data[:start] + edit.new_text.encode("utf-16-le") + data[end:]
        self.type(data.decode("utf-16-le"))
        return self.texts[PLAN]


@pytest_asyncio.fixture
async def unstarted(shop):
    editor = Editor(shop)
    yield editor
    await editor.client.shutdown_session()
    await editor.client.stop()


@pytest_asyncio.fixture
async def editor(unstarted):
    return await unstarted.start()


async def test_findings_follow_the_unsaved_text(editor):
    editor.type(FAULTY)
    [found] = await editor.shows("path_missing")
    assert (str(found.range), found.severity) == ("0:8-0:24", types.DiagnosticSeverity.Error)
    assert 'write "(new)" after it' in found.message
    editor.type("Modify `src/shop/orders.py`.\n")
    await editor.shows()
    editor.type(FAULTY)
    await editor.shows("path_missing")
    editor.close(PLAN)
    await editor.shows()


async def test_a_file_that_is_no_plan_gets_nothing_until_the_settings_name_it(editor):
    editor.type(FAULTY, "rfcs/ä b.md")
    assert await editor.actions("rfcs/ä b.md") == {}
    assert not editor.client.diagnostics
    editor.project.write({".plan-gates.yaml": "plans:\n  include: [rfcs]\nrules:\n  path_missing: warn\n"})
    [found] = await editor.shows("path_missing", name="rfcs/ä b.md")
    assert found.severity == types.DiagnosticSeverity.Warning


@pytest.mark.parametrize(("encoding", "column"), [(None, 13), ("utf-8", 16), ("utf-32", 12)])
async def test_positions_follow_the_encoding(unstarted, encoding, column):
    general = types.GeneralClientCapabilities(position_encodings=encoding and [encoding])
    editor = await unstarted.start(types.ClientCapabilities(general=general))
    editor.type(f"A\fB\u2028C\r\n\r\n🛒é: {FAULTY}")
    [found] = await editor.shows("path_missing")
    assert str(found.range) == f"2:{column}-2:{column + 16}"
    assert (await editor.actions())["Ignore path_missing here"].edit.changes.keys() == {editor.uri(PLAN)}


async def test_a_fix_and_a_suggestion(editor):
    editor.type("\ufeff🛒 Modify `src/shop/Orders.py`.\r\n\r\nUpdate `docs/pricin.md`.\r\n")
    fix, suggestion = "Fix path_missing: write src/shop/orders.py", "Take the suggestion: write docs/pricing.md"
    assert [title for title, action in (await editor.actions()).items() if action.is_preferred] == [fix]
    await editor.take(fix)
    assert await editor.take(suggestion) == "\ufeff🛒 Modify `src/shop/orders.py`.\r\n\r\nUpdate `docs/pricing.md`.\r\n"
    await editor.shows()


async def test_an_ignore_comment_goes_where_it_works_and_breaks_nothing(editor):
    comment = "<!-- plan-gates: ignore env-home -- say why here -->"
    for expected in (
        "# Work\r\n\r\n{}\r\nSee $HOME/a.\r\n",
        "1. One\n   {}\n2. See $HOME/a.\n",
        "> {}\n> See $HOME/a.\n",
        "First this, and\nthen $HOME/a. {}\n",
        "| A |\n|---|\n| $HOME/a {} |\n",
        "- Run:\n\n  {}\n  ```sh\n  true\n  ls $HOME/a\n  ```\n",
    ):
        editor.type(re.sub(r"(?m)^[ >]*\{\}\r?\n| \{\}", "", expected))
        assert await editor.take("Ignore env-home here") == expected.format(comment)
        assert await editor.actions() == {}


@pytest.mark.parametrize("text", ["---\nfrom: $HOME/a\n---\n", "Run:\n\n    ls $HOME"])
async def test_where_no_comment_can_stand_the_file_can_be_ignored(editor, text):
    editor.type(text)
    assert list(await editor.actions()) == ["Ignore env-home in this file", TURN_OFF]
    await editor.take("Ignore env-home in this file")
    await editor.shows()


async def test_saying_that_the_file_is_new(editor):
    editor.type(FAULTY)
    assert await editor.take("Say that the file is new: add (new)") == "Modify `src/shop/gone.py` (new).\n"
    await editor.shows()


async def test_asking_for_actions_leaves_the_findings_as_they_are(editor):
    editor.type(FAULTY)
    assert "Say that the file is new: add (new)" in await editor.actions()
    editor.type(f"{FAULTY}\n")
    await editor.shows("path_missing")


async def test_the_settings_are_made_or_edited(editor):
    settings = editor.uri(".plan-gates.yaml")
    editor.type("See $HOME/a.\n")
    making, writing = (await editor.actions())[TURN_OFF].edit.document_changes
    assert (making.uri, writing.edits[0].new_text) == (settings, "rules:\n  env-home: off\n")
    editor.project.write({".plan-gates.yaml": "rules:\n  env-home: warn\n"})
    editor.close(PLAN)
    del editor.texts[PLAN]
    editor.type("See $HOME/a.\n")
    [change] = (await editor.actions())[TURN_OFF].edit.document_changes
    assert change.text_document.uri == settings
    assert [(str(edit.range), edit.new_text) for edit in change.edits] == [("1:12-1:16", "off")]


async def test_what_may_not_be_ignored_is_not_offered(editor):
    editor.project.write({".plan-gates.yaml": "ignores:\n  forbid: [env-home]\n"})
    editor.type("See $HOME/a.\n")
    await editor.shows("env-home")
    assert not [title for title in await editor.actions() if title.startswith(("Ignore", "Turn"))]


async def test_hover_explains_the_rule_and_quotes_nothing_of_the_plan(editor):
    editor.type(FAULTY)
    explained = editor.project.run("plan-gates", "explain", "path_missing").out
    assert (await editor.hover(0, 10)).contents.value == explained
    assert await editor.hover(0, 2) is None


async def test_a_change_to_the_index_is_noticed(editor):
    editor.type(FAULTY)
    await editor.shows("path_missing")
    editor.project.stage({"src/shop/gone.py": ""})
    await editor.shows()


async def test_a_file_that_the_editor_reports_is_noticed(editor):
    editor.type(FAULTY)
    await editor.shows("path_missing")
    assert editor.registered[0].registrations[0].method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    editor.project.write({"src/shop/gone.py": ""})
    created = types.FileEvent(editor.uri("src/shop/gone.py"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([created]))
    await editor.shows()


async def test_a_file_that_nobody_reports_is_noticed_when_typing_pauses(editor):
    editor.type(FAULTY)
    await editor.shows("path_missing")
    editor.project.write({"src/shop/gone.py": ""})
    editor.type(f"{FAULTY}\n")
    await editor.shows()


async def test_a_sibling_counts_saved_or_not(editor):
    tasks, plan, creates = "specs/1/tasks.md", "specs/1/plan.md", "Create `src/shop/gone.py`.\n"
    editor.type(FAULTY, tasks)
    await editor.shows("path_missing", name=tasks)
    editor.type(creates, plan)
    await editor.shows(name=tasks)
    editor.close(plan)
    await editor.shows("path_missing", name=tasks)
    editor.project.write({plan: creates})
    await editor.shows(name=tasks)


async def test_broken_settings_are_shown_in_the_plan_until_they_are_fixed(editor):
    editor.project.write({".plan-gates.yaml": "rulez: {}\n"})
    editor.type(FAULTY)
    [found] = await editor.shows(None)
    assert found.message.startswith("Not checked: .plan-gates.yaml:1:1: unknown key")
    editor.project.write({".plan-gates.yaml": ""})
    await editor.shows("path_missing")


async def test_json_gets_findings_and_no_comments(editor):
    name = f"{FEATURE}/plan.json"
    editor.type('{"notes": "$HOME/a"', name)
    assert not [title for title in await editor.actions(name) if title.startswith("Ignore")]
    assert "env-home" in [each.code for each in editor.client.diagnostics[editor.uri(name)]]


async def test_without_the_extra_it_says_how_to_install_it(project):
    code = "import sys; sys.modules['pygls'] = None; from plan_gates.cli.main import main; sys.exit(main(['lsp']))"
    result = project.spawn(sys.executable, "-c", code)
    assert (result.status, result.out) == (2, "")
    assert 'pip install ".[lsp]"' in result.err
