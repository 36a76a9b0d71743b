// An essay's text, shaded sentence by sentence, and its score.

function scoreBar(essay) {
  const bar = el(essay.offTopic ? "span.hatched" : "span", { style: { width: `${100 * essay.relevance}%` } });
  return el("span.score", el("b", essay.relevance.toFixed(2)), el("span.bar", { "aria-hidden": "true" }, bar));
}

function bandNames(shading) {
  return shading.relative
    ? { close: "Closest third", related: "Middle third", far: "Furthest third" }
    : { close: "Close to the prompt", related: "Related", far: "No clear link" };
}

function sentence(span, shading) {
  const [related, close] = shading.bands;
  const band = span.relevance >= close ? "close" : span.relevance >= related ? "related" : "far";
  const score = span.relevance.toFixed(2);
  return el(
    `span.sentence.${span.drifts ? "drifts" : band}`,
    { title: `${span.drifts ? "Drifts" : bandNames(shading)[band]}: ${score}`, "data-score": score },
    span.pieces.map((piece, at) => (at % 2 ? el("mark", piece) : piece)),
  );
}

/** A sentence that is the evidence for some of `parts` carries their numbers. */
function shadedText(spans, shading, parts = []) {
  const shows = (span) => parts.flatMap((part, at) => (part.evidence && part.start < span.end && span.start < part.end ? [at + 1] : []));
  const nodes = spans.map((span, at) => {
    if (!span.pieces) return span.before;
    const [node, numbers] = [sentence(span, shading), shows(span)];
    node.classList.toggle("first", span.drifts && !spans[at - 1]?.drifts);
    if (numbers.length) node.dataset.parts = numbers.join(" ");
    const begun = numbers.filter((each) => !(at && shows(spans[at - 1]).includes(each)));
    return [span.before, begun.map((each) => el("span.part-number", { "data-number": each })), node];
  });
  return el("div.text", nodes);
}

/** Outline the evidence for a part, counted from 1, and return its first sentence. */
function markEvidence(text, partNumber) {
  for (const each of text.querySelectorAll(".sentence")) each.classList.toggle("evidence", each.matches(`[data-parts~="${partNumber}"]`));
  return text.querySelector(".evidence");
}

function scoresToggle() {
  const toggle = el("input", {
    type: "checkbox",
    "data-key": "scores",
    onchange: () => document.body.classList.toggle("with-scores", toggle.checked),
  });
  toggle.checked = document.body.classList.contains("with-scores");
  return el("label.screen-only", toggle, " Sentence scores");
}

function legend(shading, ...controls) {
  return el(
    "div.legend",
    Object.entries(bandNames(shading)).map(([band, name]) => el(`span.${band}`, name)),
    shading.findsDrift && el("span.drifts", "Drifts away"),
    el("mark", "Topic word"),
    controls,
  );
}
