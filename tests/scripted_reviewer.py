"""Plays a model. As a program, it takes a JSON script: for a persona's name, or "*", what to do at each attempt."""

import json
import re
import sys
import time

QUOTE = "Remove the download link."


def lines(file, first, last=None):
    return {"file": file, "first_line": first, "last_line": last or first}


def edit(grade, quote, replacement):
    return {"grade": grade, "edit": {"quote": quote, "replacement": replacement}}


def answer(prompt, step):
    """`step` is a grade for every point, or overrides by point id with "*" for the rest."""
    schema = json.loads(re.findall(r'(?m)^\{"type": "object".*', prompt)[-1])
    step = step if isinstance(step, dict) else {"*": {"grade": step}}
    points = {}
    for name in schema["properties"]["points"]["required"]:
        given = step.get(name) or step.get("*") or {"grade": "A"}
        advice = "" if given["grade"] == "A" else f"Improve {name}."
        points[name] = {"evidence": None, "gap": advice, "suggestion": advice, "edit": None} | given
    tables = {
        name: [{"id": "S1", "grade": "B", "note": "Small."}]
        for name in ("stories", "milestones")
        if name in schema["properties"]
    }
    rest = {"other_faults": step.get("other_faults", []), "key_finding": step.get("key_finding", "It can be built.")}
    return json.dumps({"points": points, **tables, **rest})


def reply(prompt, script):
    persona = re.match(r"You review implementation plans as the (.+)\.", prompt)[1]
    steps = script.get(persona) or script.get("*") or ["A"]
    step = steps[-1] if "Your last answer was refused" in prompt else steps[0]
    if step == "slow":
        time.sleep(60)
    if step == "crash":
        raise SystemExit("out of credit")
    return "I would rather not." if step == "prose" else f"Here it is:\n```json\n{answer(prompt, step)}\n```"


if __name__ == "__main__":
    print(reply(sys.stdin.read(), json.loads(sys.argv[1])))
