"""The daemon's one model process, which the embedder and the judge share."""

from memory.modelhost.host import ModelHost

host = ModelHost()
