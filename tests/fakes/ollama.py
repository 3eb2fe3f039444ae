"""Ollama's own API, with scripted answers. `Answer`, `HANG` and `call` are in model_server."""

import json

from aiohttp import web

from tests.fakes.model_server import Answer, ModelServer, tokens

MODEL_BYTES = 2_700_000_000


def _line(body):
    return json.dumps(body).encode() + b"\n"


def _message(request, done=None, **fields):
    message = {"role": "assistant", "content": "", **fields}
    body = {"model": request["model"], "created_at": "2026-01-14T02:00:00Z", "message": message}
    return _line({**body, "done": bool(done), **(done or {})})


class FakeOllama(ModelServer):
    content_type = "application/x-ndjson"

    def __init__(self, *answers, version="0.32.15", **options):
        super().__init__(*answers, **options)
        self.version = version
        self.pulls = []
        self.pull_error = ""
        self.app.router.add_post("/api/chat", self.chat)
        self.app.router.add_get("/api/version", self._version)
        self.app.router.add_get("/api/tags", self._tags)
        self.app.router.add_post("/api/show", self._show)
        self.app.router.add_post("/api/pull", self._pull)

    def refusal(self, request):
        if not self.has(request["model"]):
            return Answer(status=404, error=f"model '{request['model']}' not found")
        if request.get("tools") and not self.supports_tools:
            return Answer(status=400, error=f"library/{request['model']} does not support tools")
        return None

    def error_body(self, error):
        return {"error": error}

    def opening(self, request, answer):
        yield from (_message(request, thinking=token) for token in tokens(answer.thinking))
        yield from (_message(request, content=token) for token in tokens(answer.text))
        for index, (name, arguments) in enumerate(answer.calls):
            function = {"index": index, "name": name, "arguments": arguments}
            yield _message(request, tool_calls=[{"id": f"call_{index}", "function": function}])

    def ending(self, request, answer):
        if answer.error:
            yield _line(self.error_body(answer.error))
        elif answer.finish:
            yield _message(request, done={"done_reason": answer.finish})

    async def _version(self, http):
        return web.json_response({"version": self.version})

    async def _tags(self, http):
        names = ["qwen3.5:2b"] if self.models is None else sorted(self.models)
        return web.json_response({"models": [{"name": n, "model": n, "size": MODEL_BYTES} for n in names]})

    async def _show(self, http):
        if refusal := self.refusal(await http.json()):
            return web.json_response(self.error_body(refusal.error), status=refusal.status)
        capabilities = ["completion", "tools"] if self.supports_tools else ["completion"]
        return web.json_response({"capabilities": capabilities, "model_info": {}})

    async def _pull(self, http):
        model = (await http.json())["model"]
        self.pulls.append(model)
        steps = [{"status": "pulling manifest"}]
        if self.pull_error:
            steps.append(self.error_body(self.pull_error))
        else:
            layer = {"status": "pulling 0123456789ab", "digest": "sha256:0123456789ab", "total": MODEL_BYTES}
            steps += [layer, *({**layer, "completed": MODEL_BYTES * part // 4} for part in range(1, 5))]
            steps += [{"status": step} for step in ("verifying sha256 digest", "writing manifest", "success")]
            if self.models is not None:
                self.models = {*self.models, model if ":" in model else f"{model}:latest"}
        return web.Response(body=b"".join(map(_line, steps)), content_type=self.content_type)
