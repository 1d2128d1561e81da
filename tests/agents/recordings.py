"""Events that the real agents sent, with their paths and ids replaced. `UPDATE_SNAPSHOTS=1` records them again."""

import json
import os
import re
from pathlib import Path

FAULTY = "# Work\n\nModify `src/shop/gone.py`.\n"
CLEAN = "# Work\n\nModify `src/shop/orders.py`.\n"
DOUBTFUL = "# Work\n\nUpdate the existing `total_prices()`.\n"
SESSION = "00000000-0000-0000-0000-000000000000"
_FOLDER = Path(__file__).parent / "events"


def record(name, event, session):
    if not os.environ.get("UPDATE_SNAPSHOTS"):
        return
    text = json.dumps(event, indent=2)
    if "turn_id" in event and event["hook_event_name"] == "Stop":
        _save(f"{name}-transcript", _transcript_of(event), session)
    text = re.sub(r'(?<="transcript_path": ")[^"]+', "/HOME/transcript.jsonl", text)
    _save(name, text, session)


def _transcript_of(event):
    """Keep the start of the turn, which gives its mode, and the model's first reply."""
    records = [json.loads(line) for line in Path(event["transcript_path"]).read_text().splitlines()]
    start = next(each for each in records if each["payload"].get("type") == "task_started")
    reply = next(each for each in records if each["payload"].get("role") == "assistant")
    return json.dumps([start, reply], indent=2)


def _save(name, text, session):
    text = text.replace(str(session.project.root), "/PROJECT").replace(str(session.home.root), "/HOME")
    text = re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", SESSION, text)
    text = re.sub(r"(?<=\.claude/plans/)[\w-]+", "work", text)
    (_FOLDER / f"{name}.json").write_text(f"{text}\n")


def recorded(name, project, home, changes=None):
    """Return the event as it would be in this project and home folder, with each key of `changes` replaced."""
    text = (_FOLDER / f"{name}.json").read_text()
    for old, new in {**(changes or {}), "/PROJECT": project.root, "/HOME": home}.items():
        text = text.replace(json.dumps(old)[1:-1], json.dumps(str(new))[1:-1])
    return json.loads(text)
