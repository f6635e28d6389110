"""Builds each protocol's request for JSON that fits a schema, and reads its reply."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from memory.llm.providers import Provider

MAX_REPLY_TOKENS = 4096
TEMPLATE_TOKENS = 256


@dataclass(frozen=True)
class Prompt:
    instructions: str
    data: str
    schema: dict[str, Any]


class Call(NamedTuple):
    path: str
    headers: dict[str, str]
    body: dict[str, Any]


class Reply(NamedTuple):
    text: str
    tokens_in: int
    tokens_out: int


def call_for(provider: Provider, prompt: Prompt) -> Call:
    if provider.dialect == "gemini":
        return _gemini_call(provider, prompt)
    messages = [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.data}]
    body: dict[str, Any] = {"model": provider.model, "messages": messages, "stream": False}
    if provider.dialect == "ollama":
        settings = {"temperature": 0, "num_predict": MAX_REPLY_TOKENS, "num_ctx": _context_for(prompt)}
        # Thinking would use up the reply's tokens. A prompt too long for the model is to be refused, and not cut.
        body |= {"think": False, "truncate": False, "format": prompt.schema, "options": settings}
        return Call("/api/chat", {}, body)
    shape = {"type": "json_schema", "json_schema": {"name": "answers", "schema": prompt.schema, "strict": True}}
    # OpenAI's reasoning models refuse both `max_tokens` and a temperature; other servers know only those.
    is_openai = provider.name == "openai"
    body |= (
        {"max_completion_tokens": MAX_REPLY_TOKENS} if is_openai else {"max_tokens": MAX_REPLY_TOKENS, "temperature": 0}
    )
    headers = {"Authorization": f"Bearer {provider.key}"} if provider.key else {}
    return Call("/chat/completions", headers, {**body, "response_format": shape})


def reply_in(provider: Provider, body: Any) -> Reply:
    """Read the text and token counts of a reply. A refusal has no text, and an unknown shape raises."""
    if provider.dialect == "gemini":
        used = body.get("usageMetadata", {})
        parts = (body.get("candidates") or [{}])[0].get("content", {}).get("parts", [])
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        tokens = used.get("promptTokenCount"), used.get("candidatesTokenCount", 0) + used.get("thoughtsTokenCount", 0)
    elif provider.dialect == "ollama":
        text, tokens = body["message"]["content"], (body.get("prompt_eval_count"), body.get("eval_count"))
    else:
        used = body.get("usage") or {}
        text = body["choices"][0]["message"]["content"]
        tokens = used.get("prompt_tokens"), used.get("completion_tokens")
    return Reply(str(text or ""), *(min(max(int(count or 0), 0), 10**7) for count in tokens))


def _context_for(prompt: Prompt) -> int:
    """Return a context length that holds the prompt and the reply.

    It is a power of two, since Ollama loads the model anew whenever the length changes.
    """
    text = prompt.instructions + prompt.data
    most_tokens = max(len(text), len(text.encode(errors="replace")) // 2) + TEMPLATE_TOKENS + MAX_REPLY_TOKENS
    return 1 << most_tokens.bit_length()


def _gemini_call(provider: Provider, prompt: Prompt) -> Call:
    body = {
        "systemInstruction": {"parts": [{"text": prompt.instructions}]},
        "contents": [{"role": "user", "parts": [{"text": prompt.data}]}],
        "generationConfig": {
            "responseMimeType": "application/json",
            "responseJsonSchema": prompt.schema,
            "maxOutputTokens": MAX_REPLY_TOKENS,
        },
    }
    model = quote(provider.model.removeprefix("models/"), safe="")
    return Call(f"/models/{model}:generateContent", {"x-goog-api-key": provider.key}, body)
