"""Reviews through an OpenAI-compatible server on loopback."""

import json
import os
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scripted_reviewer import reply
from support import PLAN, last_review


def completion(request, finish_reason="stop", prompt_tokens=5000, **members):
    message = {"role": "assistant"} | (members or {"content": reply(request["messages"][0]["content"], {})})
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}})


def refusal(status, message):
    return lambda request: (status, json.dumps({"error": {"message": message}}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.add(self.headers["Authorization"])
        self.server.requests.append((self.headers, request))
        is_odd_one = "as the DX Engineer" in request["messages"][0]["content"]
        answer = (self.server.for_dx if is_odd_one else self.server.for_others)(request)
        if answer is None:
            self.server.closing.wait(60)
            return
        self.send_response(answer[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.send_header("Content-Length", len(answer[1]) + self.server.bytes_withheld * is_odd_one)
        self.end_headers()
        with suppress(ConnectionError):  # the client hangs up on too long an answer
            self.wfile.write(answer[1].encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.keys, served.for_dx, served.closing = set(), completion, threading.Event()
        served.requests, served.bytes_withheld, served.for_others = [], 0, completion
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


def test_no_openai_setting_goes_to_another_host(shop, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "private-organisation")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private-project")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private-team")
    assert shop.run("plan-gates", "review", *server.flags).status == 0
    assert ["private" in str(headers) for headers, _ in server.requests] == [False] * 3
    assert os.environ["OPENAI_ORG_ID"] == "private-organisation"


def objects_in(value):
    if isinstance(value, dict) and value.get("type") == "object":
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(each)


def test_the_schema_is_strict_and_fit_to_be(shop, server):
    shop.run("plan-gates", "review", *server.flags)
    shapes = [request["response_format"]["json_schema"] for _, request in server.requests]
    assert [shape["strict"] for shape in shapes] == [True] * 3
    assert {
        (each["required"] == list(each["properties"]), each["additionalProperties"]) for each in objects_in(shapes)
    } == {(True, False)}


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(shop, server, status):
    turns = [completion, refusal(status, "busy"), refusal(status, "busy")]
    server.for_dx = lambda request: turns.pop()(request)
    assert (shop.run("plan-gates", "review", *server.flags).status, turns) == (0, [])


@pytest.mark.parametrize("count", ["5000", None, "many", [1]])
def test_an_odd_token_count_does_no_harm(shop, server, count):
    server.for_dx = lambda request: completion(request, prompt_tokens=count)
    assert shop.run("plan-gates", "review", *server.flags).status == 0


def test_an_answer_that_breaks_off_fails_one_reviewer(shop, server):
    server.bytes_withheld = 10
    result = shop.run("plan-gates", "review", *server.flags)
    assert result.status == 1
    assert "DX Engineer: failed — No grade: the server's answer broke off" in result.out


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
        (refusal(429, "Too many tokens per minute"), "rate limit was reached (HTTP 429)"),
        (lambda request: completion(request, prompt_tokens="513"), "cut the prompt to 513 tokens"),
        (lambda request: completion(request, content=None, refusal="I cannot."), "refused to answer: I cannot."),
        (lambda request: completion(request, finish_reason="content_filter"), "refused to answer: a content filter"),
        (lambda request: completion(request, padding="x" * 5_000_000), "sent over 4 MiB"),
        (refusal(400, "x" * 5_000_000), "sent over 4 MiB (HTTP 400)"),
        (refusal(500, "x" * 5_000_000), "sent over 4 MiB (HTTP 500)"),
        (refusal(429, "x" * 5_000_000), "sent over 4 MiB (HTTP 429)"),
        (lambda request: (200, "<html>"), "not a chat completion"),
        (lambda request: (200, '{"choices": []}'), "not a chat completion"),
        (lambda request: None, "timed out"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_reviewer_fails(shop, server, behaviour, said):
    server.for_dx = behaviour
    result = shop.run("plan-gates", "review", *server.flags)
    assert result.status == 1, result.out
    assert said in result.out, result.out
    assert "blocked by 1 P0" in result.out, result.out


@pytest.mark.parametrize(
    ("sentence", "tokens", "cut_to"),
    [
        ("订单页面每次访问都会重新排序，需要增加缓存。\n\n", 6000, 2050),
        ("Страница заказов сортируется заново при каждом посещении.\n\n", 5000, 2050),
        ("if (cart.total > limit) { return round_price(cart.items[0], 2); }\n\n", 9000, 4098),
    ],
    ids=["Chinese", "Russian", "code"],
)
def test_a_cut_prompt_is_noticed_in_any_language(shop, server, sentence, tokens, cut_to):
    shop.write({PLAN: "# Plan\n\n" + sentence * 300})
    for count, status in ((tokens, 0), (cut_to, 1)):
        server.for_others = partial(completion, prompt_tokens=count, content='{"faults": []}')
        result = shop.run("plan-gates", "fact-check", PLAN, *server.flags)
        assert result.status == status
        assert ("OLLAMA_CONTEXT_LENGTH" in result.out) == bool(status)


def test_a_full_context_is_named_and_the_retry_is_no_longer(shop, server):
    server.for_dx = lambda request: completion(request, finish_reason="length")
    result = shop.run("plan-gates", "review", *server.flags)
    prompts = [request["messages"][0]["content"] for _, request in server.requests]
    first, second = (each for each in prompts if "as the DX Engineer" in each)
    assert first == second
    assert "larger context" in result.out
    assert "more capable" not in result.out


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
