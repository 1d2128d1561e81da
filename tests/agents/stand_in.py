"""A model on loopback that replies from a script, in the protocol of whichever agent asks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    """A reply that uses a tool. Any other reply is a string."""

    tool: str
    arguments: dict | str


class StandIn(ThreadingHTTPServer):
    """A step of the script is a reply, or a function that makes one from the request's text."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []
        self.requests = []  # the text of each request of the conversation
        self.tools = set()  # the name of each tool that any of those offered
        self.expects_tools = True  # False for an agent that is run as a reviewer
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply_to(self, request):
        # Agents also ask for titles and the like, and then offer no tools or want an answer in a set form.
        is_aside = not request.get("tools") or request.get("text", {}).get("format")
        if is_aside and self.expects_tools:
            return "Work"
        self.tools.update(_tools_in(request))
        text, turn = "\n".join(_strings_in(request)), len(self.requests)
        self.requests.append(text)
        step = self.script[turn] if turn < len(self.script) else "Done."
        return step(text) if callable(step) else step


def _strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(each)


def _tools_in(holder):
    """Yields the name of each tool in a request, or in a group of tools."""
    for item in holder.get("input", []):  # Codex lists them among the messages, for its newer models
        if item.get("type") == "additional_tools":
            yield from _tools_in(item)
    for tool in holder.get("tools", []):
        if "tools" in tool:
            yield from _tools_in(tool)
        elif "functionDeclarations" in tool:
            yield from (each["name"] for each in tool["functionDeclarations"])
        else:
            yield tool.get("name") or json.dumps(tool)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        protocol = next((each for end, each in _PROTOCOLS.items() if self.path.partition("?")[0].endswith(end)), None)
        if protocol is None:
            self.send_error(404)
            return
        reply = self.server.reply_to(request)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in protocol(reply, f"call_{len(self.server.requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _anthropic_messages(reply, name):
    if isinstance(reply, Call):
        block = {"type": "tool_use", "id": name, "name": reply.tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": name, "type": "message", "role": "assistant", "model": "stand-in", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def _openai_responses(reply, name):
    if isinstance(reply, Call):
        item = {"type": "custom_tool_call", "call_id": name, "name": reply.tool, "input": reply.arguments}
    else:
        item = {"type": "message", "id": name, "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name}}


def _openai_chat(reply, name):
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        delta, stop = {"tool_calls": [{"index": 0, "id": name, "type": "function", "function": function}]}, "tool_calls"
    else:
        delta, stop = {"content": reply}, "stop"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": stop}
    yield {"id": name, "object": "chat.completion.chunk", "created": 1, "model": "stand-in", "choices": [choice]}


def _gemini(reply, _):
    is_call = isinstance(reply, Call)
    part = {"functionCall": {"name": reply.tool, "args": reply.arguments}} if is_call else {"text": reply}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_PROTOCOLS = {
    "/messages": _anthropic_messages,
    "/responses": _openai_responses,
    "/chat/completions": _openai_chat,
    ":streamGenerateContent": _gemini,
}
