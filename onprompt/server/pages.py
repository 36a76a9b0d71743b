"""The teacher's page and the writer's page."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from onprompt.report.pages import REPORT_ASSETS, TEXT_ASSETS, assets, render
from onprompt.report.views import judge_address
from onprompt.scorer import Scorer
from onprompt.server import limits

ASSETS = Path(__file__).parent / "assets"
_SHARED = "site.css requests.js asking.js links.js"
_PARTS = {
    "teacher": REPORT_ASSETS
    + assets(f"{_SHARED} teacher.css shelf.js choosing.js understood.js results.js teacher.js", ASSETS),
    "writer": TEXT_ASSETS + assets(f"{_SHARED} writer.css advice.js drafts.js writer.js", ASSETS),
}


def page_routes(scorer: Scorer, on_sample: bool) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    context = {
        "on_sample": on_sample,
        "limits": limits,
        "settings": scorer.settings,
        "judge": "" if scorer.judge_problem else scorer.judge.name,
        "judge_address": judge_address(scorer),
    }
    pages = {
        name: render(ASSETS / f"{name}.html", each, page=name, **context) for name, each in _PARTS.items()
    }

    @router.api_route("/", methods=["GET", "HEAD"])
    async def teacher() -> HTMLResponse:
        return HTMLResponse(pages["teacher"])

    @router.api_route("/write", methods=["GET", "HEAD"])
    async def writer() -> HTMLResponse:
        return HTMLResponse(pages["writer"])

    return router
