"""Reviews through an OpenAI-compatible server on loopback."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scripted_reviewer import reply
from support import last_review


def completion(request, finish_reason="stop", prompt_tokens=5000):
    message = {"role": "assistant", "content": reply(request["messages"][0]["content"], {})}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}})


def refusal(status, message):
    return lambda request: (status, json.dumps({"error": {"message": message}}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.add(self.headers["Authorization"])
        is_odd_one = "as the DX Engineer" in request["messages"][0]["content"]
        answer = (self.server.for_dx if is_odd_one else completion)(request)
        if answer is None:
            self.server.closing.wait(60)
            return
        self.send_response(answer[0])
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer[1].encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.keys, served.for_dx, served.closing = set(), completion, threading.Event()
        served.flags = ("--model", "m", "--base-url", f"http://127.0.0.1:{served.server_port}/v1", "--timeout", "8")
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.closing.set()
        served.shutdown()


def test_a_whole_review_and_whose_key_is_sent(shop, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-host")
    assert "verdict: Ready (composite 4.00)" in shop.run("plan-gates", "review", *server.flags).out
    monkeypatch.setenv("PLAN_GATES_API_KEY", "ours")
    assert shop.run("plan-gates", "review", *server.flags).status == 0
    assert server.keys == {"Bearer none", "Bearer ours"}


def test_a_server_without_structured_output(shop, server):
    server.for_dx = lambda request: (
        refusal(400, "response_format is unknown")(request) if "response_format" in request else completion(request)
    )
    assert shop.run("plan-gates", "review", *server.flags).status == 0


@pytest.mark.parametrize(
    ("behaviour", "said"),
    [
        (refusal(500, "down"), "the server refused (HTTP 500)"),
        (refusal(400, "exceeds the context size"), "too long for the model"),
        (lambda request: completion(request, prompt_tokens=512), "cut the prompt to 512 tokens"),
        (lambda request: completion(request, finish_reason="length"), "ran out of room"),
        (lambda request: (200, "<html>"), "not a chat completion"),
        (lambda request: (200, '{"choices": []}'), "not a chat completion"),
        (lambda request: None, "timed out"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_reviewer_fails(shop, server, behaviour, said):
    server.for_dx = behaviour
    result = shop.run("plan-gates", "review", *server.flags)
    assert (result.status, said in result.out, "blocked by 1 P0" in result.out) == (1, True, True), result.out


@pytest.mark.skipif("PLAN_GATES_TEST_BASE_URL" not in os.environ, reason="opt-in: see docs/development.md")
def test_a_real_model(shop):
    """Holds the plumbing to account, not the grades: each persona is graded or reported as failed."""
    flags = ("--model", os.environ["PLAN_GATES_TEST_MODEL"], "--base-url", os.environ["PLAN_GATES_TEST_BASE_URL"])
    result = shop.run("plan-gates", "review", "docs/plans/order-cache.md", "--jobs", "1", *flags)
    print(result.err, result.out)
    grades = json.loads(shop.read(f"{last_review(shop, 'docs/shield/order-cache')}/grades.json"))
    failed = [each for each in grades["findings"] if each["id"].startswith("failed reviewer")]
    assert len(grades["personas"]) + len(failed) == 3
    assert "could not be reached" not in result.out
    assert "the server refused" not in result.out
    assert result.status == ("verdict: Ready" not in result.out)
