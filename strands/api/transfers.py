"""Serves uploads and downloads, for a browser, which cannot name a path."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from asgiref.sync import sync_to_async
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Schema

from memory.api.common import caller_of
from memory.core.limits import MAX_REQUEST_BYTES
from strands import files, plain
from strands.selection import scopes_named

router = Router()

DOWNLOAD_PIECE = 1024**2
_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_DOWNLOAD = {"responses": {200: {"description": "The file.", **_BYTES}}}


class Upload(Schema):
    file: str
    size: int
    max_part_bytes: int = MAX_REQUEST_BYTES


@router.get("/plain", openapi_extra=_DOWNLOAD)
def download_plain(request: HttpRequest, format: plain.Format, scope: Query[list[str]] = []) -> StreamingHttpResponse:  # noqa: B006
    """Download the memories as unencrypted Markdown or JSON Lines, straight from the store."""
    pieces = plain.pieces(format, scopes_named(caller_of(request), scope) if scope else None)
    return _download((text.encode() for _, text in pieces), "helix.md" if format == "markdown" else "helix.jsonl")


@router.post("/files", response=Upload)
def start_upload(request: HttpRequest) -> dict[str, object]:
    return {"file": files.new_held(), "size": 0}


@router.put("/files/{file}", response=Upload, openapi_extra={"requestBody": _BYTES})
def upload_part(request: HttpRequest, file: str, offset: int) -> dict[str, object]:
    """Upload one part of a file. The body is the part's bytes. Send the parts in order."""
    return {"file": file, "size": files.add_part(file, offset=offset, data=request.body)}


@router.get("/files/{file}", openapi_extra=_DOWNLOAD)
def download_file(request: HttpRequest, file: str) -> StreamingHttpResponse:
    response = _download(_pieces_of(path := files.held(file)), "helix.dna")
    response["Content-Length"] = path.stat().st_size
    return response


@router.delete("/files/{file}", response={204: None})
def drop_file(request: HttpRequest, file: str) -> None:
    files.held(file).unlink()


def _pieces_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(DOWNLOAD_PIECE):
            yield piece


def _download(pieces: Iterator[bytes], name: str) -> StreamingHttpResponse:
    """Stream a download. Under ASGI, Django would gather a plain iterator whole before sending any of it."""

    async def stream() -> AsyncIterator[bytes]:
        while piece := await sync_to_async(lambda: next(pieces, b""))():
            yield piece

    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(stream(), content_type="application/octet-stream", headers=headers)
