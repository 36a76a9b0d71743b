"""The two pages, and the routes that only their own scripts call. Those routes may change with the pages."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from pydantic import Field
from starlette.datastructures import FormData, UploadFile

from indexes.errors import OnpromptError
from onprompt.batches import Prompts
from onprompt.essay import Essay
from onprompt.output.tables import write_csv
from onprompt.reading import essay_from_text
from onprompt.report.pages import render, report_page
from onprompt.report.views import View, essay_view, report_view, shading
from onprompt.results import Layout, Result
from onprompt.server import limits
from onprompt.server.engine import ServerEngine
from onprompt.server.guard import FAILED, log_failure
from onprompt.server.schema import Prompt, Strict
from onprompt.server.uploads import read_upload

ASSETS = Path(__file__).parent / "assets"


class Draft(Strict):
    prompt: Prompt
    text: str = Field(max_length=limits.DRAFT_CHARACTERS)


def _page(name: str, engine: ServerEngine) -> str:
    scripts = [ASSETS / "requests.js", ASSETS / f"{name}.js"]
    context = {"page": name, "on_sample": engine.on_sample, "limits": limits}
    return render(ASSETS / f"{name}.html", [ASSETS / "site.css"], scripts, **context)


def _csv(results: Sequence[Result], engine: ServerEngine) -> str:
    layout, stream = Layout(engine.settings.model is not None), io.StringIO(newline="")
    write_csv(stream, layout.header, map(layout.cells, results))
    return "\ufeff" + stream.getvalue()


def _scoring(engine: ServerEngine, essays: Sequence[Essay], prompts: Prompts) -> Iterator[View]:
    """Progress, and then all that the page can show or save: there is nothing to come back for."""
    results: list[Result] = []
    for batch in engine.batches(essays):
        yield {"done": len(results), "total": len(essays)}
        results += engine.apart(batch, prompts)
    yield {"done": len(results), "total": len(essays)}
    results = engine.compared(results)
    report = report_view(results, engine)
    yield {"report": report, "csv": _csv(results, engine), "html": report_page(report)}


def _lines(events: Iterator[View]) -> Iterator[str]:
    """The status has been sent by now, so a failure is the last line. Work stops if the client leaves."""
    try:
        for event in events:
            yield json.dumps(event, separators=(",", ":")) + "\n"
    except OnpromptError as error:
        yield json.dumps({"detail": str(error)}) + "\n"
    except Exception as error:
        log_failure(error)
        yield json.dumps({"detail": FAILED}) + "\n"


def _files(form: FormData, name: str) -> list[UploadFile]:
    return [each for each in form.getlist(name) if isinstance(each, UploadFile)]


def page_routes(engine: ServerEngine) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    teacher_page, writer_page = _page("teacher", engine), _page("writer", engine)

    @router.api_route("/", methods=["GET", "HEAD"])
    async def teacher() -> HTMLResponse:
        return HTMLResponse(teacher_page)

    @router.api_route("/write", methods=["GET", "HEAD"])
    async def writer() -> HTMLResponse:
        return HTMLResponse(writer_page)

    @router.post(limits.UPLOAD_PATH)
    async def report(request: Request) -> StreamingResponse:
        async with request.form(max_files=limits.UPLOAD_ESSAYS + 1, max_fields=1) as form:
            pasted = form.get("prompt")
            prompt = pasted.replace("\r\n", "\n").strip() if isinstance(pasted, str) else ""
            table = next(iter(_files(form, "prompts")), None)
            essays, prompts = await run_in_threadpool(read_upload, _files(form, "essays"), prompt, table)
        if prompt:
            await run_in_threadpool(engine.expand, prompt)
        return StreamingResponse(
            _lines(_scoring(engine, essays, prompts)),
            media_type="application/x-ndjson",
            headers={"X-Accel-Buffering": "no"},
        )

    @router.post("/page/draft")
    def draft(request: Draft) -> JSONResponse:
        [result] = engine.apart([essay_from_text("draft", request.text)], request.prompt)
        view = essay_view(result) | {"predicted": None}
        if result.feedback is None:
            view["unused"] = engine.first_words(request.prompt)
        return JSONResponse({"essay": view, "shading": shading([result], engine)})

    return router
