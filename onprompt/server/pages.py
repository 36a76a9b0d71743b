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
from onprompt.batches import Tasks
from onprompt.essay import Essay
from onprompt.output.tables import write_csv
from onprompt.reading import essay_from_text
from onprompt.report.pages import render, report_page
from onprompt.report.views import View, essay_view, report_view, shading
from onprompt.results import Result
from onprompt.scorer import Scorer
from onprompt.server import limits
from onprompt.server.guard import FAILED, log_failure
from onprompt.server.schema import Prompt, Strict
from onprompt.server.uploads import read_upload
from scoring.feedback.suggestions import suggestions
from scoring.task.task import Task

ASSETS = Path(__file__).parent / "assets"


class Draft(Strict):
    prompt: Prompt
    text: str = Field(max_length=limits.DRAFT_CHARACTERS)


def _page(name: str, on_sample: bool) -> str:
    scripts = [ASSETS / "requests.js", ASSETS / f"{name}.js"]
    context = {"page": name, "on_sample": on_sample, "limits": limits}
    return render(ASSETS / f"{name}.html", [ASSETS / "site.css"], scripts, **context)


def _csv(results: Sequence[Result], scorer: Scorer) -> str:
    layout, stream = scorer.layout(), io.StringIO(newline="")
    write_csv(stream, layout.header, (layout.cells(each.row, each.extra) for each in results))
    return "\ufeff" + stream.getvalue()


def _scoring(scorer: Scorer, essays: Sequence[Essay], tasks: Tasks) -> Iterator[View]:
    """Progress, and then all that the page can show or save: there is nothing to come back for."""
    results: list[Result] = []
    yield {"done": 0, "total": len(essays)}
    for batch in scorer.batches(essays, tasks, detail=True):
        results += batch
        yield {"done": len(results), "total": len(essays)}
    results = scorer.compared(results)
    report = report_view(results, scorer)
    yield {"report": report, "csv": _csv(results, scorer), "html": report_page(report)}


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


def page_routes(scorer: Scorer, on_sample: bool) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    teacher_page, writer_page = _page("teacher", on_sample), _page("writer", on_sample)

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
            essays, tasks = await run_in_threadpool(read_upload, _files(form, "essays"), prompt, table)
        if prompt:
            await run_in_threadpool(scorer.expand, prompt)
        return StreamingResponse(
            _lines(_scoring(scorer, essays, tasks)),
            media_type="application/x-ndjson",
            headers={"X-Accel-Buffering": "no"},
        )

    @router.post("/page/draft")
    def draft(request: Draft) -> JSONResponse:
        [result] = scorer.results([essay_from_text("draft", request.text)], Task(request.prompt), detail=True)
        view = essay_view(result) | {"predicted": None}
        if result.feedback is None:
            with scorer.model.space() as space:
                view["unused"] = suggestions(space, scorer.expand(request.prompt)).unused(())
        return JSONResponse({"essay": view, "shading": shading([result], scorer)})

    return router
