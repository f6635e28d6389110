"""The settings that the rules read. The settings app stores them and hands a frozen copy down."""

from pydantic import BaseModel, ConfigDict, Field


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    embedding_model: str = Field(
        default="",
        description="A sentence-transformers model by name or folder, or the server's model. Empty: the built-in one.",
    )
    embedding_url: str = Field(
        default="",
        pattern=r"^(https?://[^\s@?#]+)?$",
        description="The base URL of an OpenAI-compatible server. Setting it sends memories and queries there.",
    )
    embedding_key_variable: str = Field(
        default="",
        pattern=r"^([A-Z][A-Z0-9_]{0,63})?$",
        description="The name of the environment variable that holds that server's key.",
    )
    judge_model: bool = Field(
        default=True,
        description="Compare memories with the entailment model, which needs the `full` extra. Off: rules alone.",
    )


_current = Options()


def current() -> Options:
    return _current


def apply(options: Options) -> None:
    global _current
    _current = options
