"""A note in the plan gives the gist of a suggestion, and names the file that has all of it."""

import re

import pytest

from scripted_reviewer import edit, lines
from support import PLAN, last_review, scripted


def note_and_its_file(project, point):
    """Review and apply. Return the note's text before the file's name, and the content of that file."""
    point = point | {"evidence": lines("work.md", 1)}
    project.write({PLAN: "Go.\n"}).run("plan-gates", "review", PLAN, *scripted({"Architect": [{"CA2": point}]}))
    project.run("plan-gates", "apply", "--yes")
    note = re.fullmatch(r"Go\. <!-- \[from: Architect\] P0 CA2: (.*) See (\S+)\. -->\n", project.read(PLAN))
    return note[1], project.read(note[2])


@pytest.mark.parametrize(
    ("suggestion", "gist"),
    [
        ("Say who is told", "Say who is told."),
        ("Index `order_id` in `src/cart.py`.", "Index `order_id` in `src/cart.py`."),
        ("Run `cat list | sort` first.", "Run […] first."),
        ("Write ``a `b` c`` there.", "Write […] there."),
        ("Run `make all | tee", "Run […]"),
        ("Guard it:\n\n```sh\nif a; then\n\tb\nfi\n```", "Guard it: […]"),
        ("```sh\nmake\n```", "Scalability."),
        ("cat list | sort", "Scalability."),
        ("End with </div> or -->", "Scalability."),
    ],
)
def test_a_note_has_the_gist_and_its_file_has_the_whole_suggestion(project, suggestion, gist):
    note, file = note_and_its_file(project, {"grade": "F", "suggestion": suggestion})
    assert note == gist
    assert suggestion in file


def test_the_code_of_an_edit_that_was_not_made_is_only_in_the_file(project):
    note, file = note_and_its_file(project, edit("F", "Never written.", 'PATH="$HOME/bin"\ncat list | sort'))
    assert note == "Improve CA2. Edit not made, as its quote is not in the plan."
    assert '+PATH="{env-HOME}/bin"\n+cat list | sort\n' in file


def test_a_leak_in_a_suggestion_is_left_out_of_the_note(project):
    note, _ = note_and_its_file(project, {"grade": "F", "suggestion": "Move `/Users/max/a.txt` here."})
    assert note == "Move […] here."


def test_markup_in_the_name_of_the_output_folder_stays_out_of_the_note(project):
    project.write({PLAN: "Go.\n", ".shield.json": '{"output_dir": "a-->b"}'})
    project.run("plan-gates", "review", PLAN, *scripted({"Architect": [{"CA2": {"grade": "F"}}]}))
    enhanced = project.read(f"{last_review(project, 'a-->b/work')}/enhanced-plan.md")
    assert enhanced == "Go.\n\n<!-- [from: Architect] P0 CA2: See the review's detailed/architect.md. -->\n"
