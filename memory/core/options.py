"""Defines the settings that the rules read. The settings app stores them and hands a frozen copy down."""

from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator

from memory.core import runtime

GEMINI_WARNING = (
    "On Gemini's free tier Google may train on what is sent, and people may read it. Use a key with billing turned on."
)
_MAX_CHARS = 240  # A host and a model together must fit the column that names an embedding space.
_URL = r"^(https?://[^\s@?#]+)?$"
_VARIABLE = r"^([A-Z][A-Z0-9_]{0,63})?$"
_PROVIDER = "(gemini|openai|ollama|compatible)"


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_max_length=_MAX_CHARS)

    embedding_model: str = Field(
        default="",
        description="A sentence-transformers model by name or folder, or the server's model. Empty: the built-in one.",
    )
    embedding_url: str = Field(
        default="",
        pattern=_URL,
        description="The base URL of an OpenAI-compatible server. Setting it sends memories and queries there.",
    )
    embedding_key_variable: str = Field(
        default="",
        pattern=_VARIABLE,
        description="The name of the environment variable that holds that server's key.",
    )
    judge_model: bool = Field(
        default=True,
        description="Compare memories with the learned judge. Off: by their words, so corrections are only flagged.",
    )

    llm_providers: str = Field(
        default="",
        pattern=rf"^({_PROVIDER}(, ?{_PROVIDER})*)?$",
        description="Language models to try, in order: any of gemini,openai,ollama,compatible. Setting it sends "
        f"redacted memories to them. Empty: none. {GEMINI_WARNING}",
    )
    llm_daily_cap: int = Field(
        default=200, ge=0, le=10**9, description="The most calls in a day. Then rules work alone."
    )
    gemini_model: str = Field(default="gemini-3.5-flash-lite", description="Its key comes from GEMINI_API_KEY.")
    gemini_url: str = Field(
        default="https://generativelanguage.googleapis.com/v1beta", pattern=_URL, description="Gemini's base URL."
    )
    openai_model: str = Field(default="gpt-6-luna", description="Its key comes from OPENAI_API_KEY.")
    openai_url: str = Field(default="https://api.openai.com/v1", pattern=_URL, description="OpenAI's base URL.")
    ollama_model: str = Field(default="", description="A model that `ollama list` shows.")
    ollama_url: str = Field(default="http://localhost:11434", pattern=_URL, description="Ollama's base URL.")
    compatible_model: str = Field(default="", description="The chat model of any other OpenAI-compatible server.")
    compatible_url: str = Field(default="", pattern=_URL, description="That server's base URL, often ending in /v1.")
    compatible_key_variable: str = Field(
        default="", pattern=_VARIABLE, description="The environment variable that holds its key, if it needs one."
    )

    archive_faded: bool = Field(default=True, description="Archive what has gone unused for three half-lives.")
    episode_half_life_days: int = Field(default=21, ge=0, le=36500, description="How fast episodes fade. 0: never.")
    fact_half_life_days: int = Field(
        default=365, ge=0, le=36500, description="How fast plain facts and snippets fade. 0: never."
    )
    compact_daily: bool = Field(default=True, description="Shrink the store's file when a tenth of it is free space.")

    @field_validator("embedding_url", "gemini_url", "openai_url", "ollama_url", "compatible_url")
    @classmethod
    def _has_host_and_port(cls, url: str) -> str:
        if url and (not urlsplit(url).hostname or urlsplit(url).port == 0):
            raise ValueError("it names no server")
        return url

    member_name: str = Field(
        default="",
        max_length=64,
        description="In a team's strand, the name on your changes. Empty: your database user, else your login.",
    )


def current() -> Options:
    return runtime.get(Options)


def apply(options: Options) -> None:
    runtime.put(options)
