"""The page's routes. A name in a request is only ever a label: no route opens a path."""

import io
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Query, Request
from fastapi.responses import HTMLResponse, JSONResponse, Response

from stilo.batch import attempt
from stilo.errors import ReadError
from stilo.model import Model
from stilo.pages import engraving, overview
from stilo.pages.piece_page import ALL_NOTES, PiecePage, failed, piece_page
from stilo.pages.templating import fill, static
from stilo.sources import collect
from stilo.sources.entry import Entry
from stilo.tables import write_rows

UPLOAD_BYTES = 64 * 2**20
_MOST_TUNES = 500
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data: blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STATIC = {"style.css": "text/css", "results.js": "text/javascript", "upload.js": "text/javascript"}
_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


async def _upload(
    request: Request, name: Annotated[str, Query(max_length=500, description="What to call the file.")] = "upload"
) -> list[Entry]:
    entries = collect(Entry(name, data=await request.body()))
    if len(entries) > _MOST_TUNES:
        raise HTTPException(413, f"more than the limit of {_MOST_TUNES} tunes in one upload")
    return entries


Upload = Annotated[list[Entry], Depends(_upload)]


def _refusal(request: Request, hosts: set[str]) -> tuple[int, str] | None:
    """Another Host would be a site that has pointed its name at this computer; another Origin, any other site."""
    host = request.headers.get("host", "")
    if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "only Stilo's own page, on this computer, may call it"
    if "transfer-encoding" in request.headers:
        return 411, "an upload must state its length"
    if int(request.headers.get("content-length", 0)) > UPLOAD_BYTES:
        return 413, f"more than the limit of {UPLOAD_BYTES // 2**20} MB"
    return None


def make_app(model: Model, port: int) -> FastAPI:
    """The routes that do any work are plain functions, so each runs in a thread and a slow file holds up no other."""
    # FastAPI's documentation pages load scripts from the internet, so only /openapi.json is served.
    app = FastAPI(title="Stilo", version=version("stilo"), docs_url=None, redoc_url=None)
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
    can_engrave = find_spec("verovio") is not None

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        refusal = _refusal(request, hosts)
        response = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else await proceed(request)
        response.headers.update(_HEADERS)
        return response

    @app.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        return HTMLResponse(fill("serve.html", limit=UPLOAD_BYTES, engrave=can_engrave))

    @app.get("/{name}", include_in_schema=False)
    def asset(name: str) -> Response:
        if name not in _STATIC:
            raise HTTPException(404)
        return Response(static(name), media_type=_STATIC[name])

    @app.post("/api/classify", openapi_extra=_FILE_BODY)
    def classify(entries: Upload) -> list[PiecePage]:
        """Classify the file in the body: a result for each piece in it. A bad file has `error` filled in its `row`."""
        if entries[0].path.lower().endswith(".zip"):
            return [failed(entries[0], f"{entries[0].path}: unpack the archive, and drop the scores that are in it")]
        return [attempt(partial(piece_page, model, ALL_NOTES), failed, entry) for entry in entries]

    @app.post("/api/engrave", openapi_extra=_FILE_BODY, response_class=Response)
    def engrave(entries: Upload, piece: Annotated[int, Query(ge=0)] = 0) -> Response:
        """The opening of the file in the body, or of one of its tunes, as SVG. Needs the `engraving` extra."""
        if not can_engrave or piece >= len(entries):
            raise HTTPException(
                404, "there is no such piece" if can_engrave else "the engraving extra is not installed"
            )
        try:
            return Response(
                engraving.engrave(entries[piece].data or b"", entries[piece].read()), media_type="image/svg+xml"
            )
        except ReadError as error:
            raise HTTPException(422, str(error)) from None

    def checked(pieces: list[PiecePage]) -> list[PiecePage]:
        def whole(row: dict[str, Any]) -> bool:
            answers = all(
                isinstance(row.get(t), str) and isinstance(row.get(f"{t}_p"), int | float) for t in model.targets
            )
            return isinstance(row.get("path"), str) and "error" in row and (answers or bool(row["error"]))

        if not all(whole(piece.row) for piece in pieces):
            raise HTTPException(422, "send the results of /api/classify")
        return pieces

    @app.post("/api/overview", response_class=HTMLResponse)
    def summarise(pieces: list[PiecePage]) -> HTMLResponse:
        """The table, map and counts for results of `/api/classify`."""
        return HTMLResponse(overview.collection(checked(pieces), model.targets))

    @app.post("/api/csv", response_class=Response)
    def export(pieces: list[PiecePage]) -> Response:
        """Results of `/api/classify` as `stilo classify --format csv` writes them."""
        write_rows((piece.row for piece in checked(pieces)), model.columns, buffer := io.BytesIO(), "csv")
        return Response(buffer.getvalue(), media_type="text/csv")

    return app
