"""A local OpenAI-compatible server that plays scripted answers, in place of Groq."""

import json
import time
from collections import deque
from dataclasses import dataclass, field

from tests.support.stand_in import Reply, StandIn


@dataclass
class Answer:
    """An assistant message. `calls` holds (tool name, arguments) pairs."""

    content: str | None = None
    calls: list = field(default_factory=list)
    finish_reason: str | None = None
    delay: float = 0


def failure(status, code="error", headers=None, **error):
    body = {"error": {"message": "scripted", "type": "invalid_request_error", "code": code}}
    body["error"].update(error)
    return Reply(body, status, headers or {})


class FakeLlm(StandIn):
    """Plays `script` in order, then `default`. Each is an Answer, a Reply or a function of the
    request body that returns one. `bodies` records what was asked."""

    def __init__(self, default=None):
        super().__init__()
        self.script = deque()
        self.default = default or Answer("OK")
        self.bodies = []
        self.models = ["openai/gpt-oss-120b"]

    def answer(self, request):
        if request.path.endswith("/models"):
            models = [{"id": name, "object": "model"} for name in self.models]
            return Reply({"object": "list", "data": models})
        if request.path not in ("/v1/chat/completions", "/openai/v1/chat/completions"):
            return failure(404, "unknown_url")
        body = json.loads(request.body)
        self.bodies.append(body)
        answer = self.script.popleft() if self.script else self.default
        if callable(answer):
            answer = answer(body)
        if isinstance(answer, Reply):
            return answer
        time.sleep(answer.delay)
        return _completion(answer, body, len(self.bodies))


def _completion(answer, body, number):
    calls = [
        {
            "id": f"call_{number}_{position}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for position, (name, arguments) in enumerate(answer.calls)
    ]
    finish = answer.finish_reason or ("tool_calls" if calls else "stop")
    sent, made = len(json.dumps(body["messages"])) // 4, len(answer.content or "") // 4 + 1
    usage = {"prompt_tokens": sent, "completion_tokens": made, "total_tokens": sent + made}
    head = {"id": f"chatcmpl-{number}", "created": int(time.time()), "model": body["model"]}
    if body.get("stream"):
        events = _events({**head, "object": "chat.completion.chunk"}, answer, calls, finish, usage)
        return Reply(events, headers={"Content-Type": "text/event-stream"})
    message = {"role": "assistant", "content": answer.content}
    if calls:
        message["tool_calls"] = calls
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return Reply({**head, "object": "chat.completion", "choices": [choice], "usage": usage})


def _events(head, answer, calls, finish, usage):
    def event(delta, finish_reason=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return f"data: {json.dumps({**head, 'choices': [choice], **more})}\n\n".encode()

    yield event({"role": "assistant", "content": ""})
    content = answer.content or ""
    for start in range(0, len(content), 8):
        yield event({"content": content[start : start + 8]})
    for index, call in enumerate(calls):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        opening = {**call, "index": index, "function": {"name": name, "arguments": ""}}
        yield event({"tool_calls": [opening]})
        for piece in (arguments[:5], arguments[5:]):
            yield event({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield event({}, finish, x_groq={"usage": usage})
    yield b"data: [DONE]\n\n"
