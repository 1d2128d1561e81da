"""Schemas, section lists, wording, personas and page templates."""

import os


def data_text(name: str) -> str:
    # importlib.resources would add a third to a gate's start-up.
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read()
