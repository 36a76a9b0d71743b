"""The JSON API."""

import re
from dataclasses import replace

from fastapi import APIRouter

from onprompt import __version__
from onprompt.reading import essay_from_text
from onprompt.results import Result
from onprompt.scorer import Scorer
from onprompt.server.schema import (
    EssayScores,
    ExpandRequest,
    ExpandResponse,
    Info,
    Refusal,
    ScoreRequest,
    ScoreResponse,
)
from scoring.feedback.feedback import Feedback
from scoring.task.task import Task


def _sendable(feedback: Feedback) -> Feedback:
    """Half an emoji, as JavaScript leaves when it cuts a string, cannot be sent back as UTF-8."""
    sentences = (
        replace(each, text=re.sub("[\ud800-\udfff]", "\ufffd", each.text)) for each in feedback.sentences
    )
    return replace(feedback, sentences=tuple(sentences))


def _scores(result: Result) -> EssayScores:
    feedback = result.feedback and _sendable(result.feedback)
    return EssayScores(**result.row._asdict(), feedback=feedback)


def api_routes(scorer: Scorer, on_sample: bool) -> APIRouter:
    router = APIRouter(prefix="/api", responses={"4XX": {"model": Refusal, "description": "Refused"}})

    @router.get("/info", operation_id="info")
    async def info() -> Info:
        """What this server scores with. It answers once the server is warm, so it is a health check."""
        articles = scorer.index.manifest.documents
        return Info(version=__version__, method=scorer.method, articles=articles, sample=on_sample)

    @router.post("/expand", operation_id="expand")
    def expand(request: ExpandRequest) -> ExpandResponse:
        """The terms that a prompt is expanded with, and the articles that they come from."""
        return ExpandResponse.model_validate(scorer.expand(request.prompt), from_attributes=True)

    @router.post("/score", operation_id="score")
    def score(request: ScoreRequest) -> ScoreResponse:
        """Score essays against one prompt. Near-duplicates are looked for within the request."""
        essays = [
            essay_from_text(str(place) if each.essay_id is None else each.essay_id, each.text)
            for place, each in enumerate(request.essays, start=1)
        ]
        results = scorer.results(essays, Task(request.prompt), detail=request.feedback)
        return ScoreResponse(essays=list(map(_scores, results)))

    return router
