// One essay: its score, its shaded text, and what it covers and leaves out.

const FLAG_NAMES = {
  too_short: "Too short",
  restates_prompt: "Copies the prompt",
  repetition: "Repetitive",
  not_english: "Not English",
  partly_off_topic: "Partly off topic",
  near_duplicate: "Near duplicate",
};

const needsReview = (essay) => essay.offTopic || essay.outlier || essay.flags.length > 0;
const essayName = (essay) => essay.student || essay.id;

function badges(essay) {
  return [
    essay.offTopic && el("span.badge.off", "Off topic"),
    essay.outlier && el("span.badge.flag", "Low for this prompt"),
    essay.flags.map((flag) => el("span.badge.flag", FLAG_NAMES[flag] ?? flag.replaceAll("_", " "))),
  ];
}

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

function shadedText(essay, shading) {
  const spans = essay.spans.map((span, at) => {
    if (!span.pieces) return span.before;
    const node = sentence(span, shading);
    node.classList.toggle("first", span.drifts && !essay.spans[at - 1]?.drifts);
    return [span.before, node];
  });
  return el("div.text", spans);
}

function legend(shading) {
  const toggle = el("input", {
    type: "checkbox",
    onchange: () => document.body.classList.toggle("with-scores", toggle.checked),
  });
  toggle.checked = document.body.classList.contains("with-scores");
  return el(
    "div.legend",
    Object.entries(bandNames(shading)).map(([band, name]) => el(`span.${band}`, name)),
    shading.findsDrift && el("span.drifts", "Drifts away"),
    el("mark", "Topic word"),
    el("label.screen-only", toggle, " Sentence scores"),
  );
}

const aside = (title, ...content) => el("section", el("h3", title), content);

function essayDetail(essay, prompt, shading) {
  const facts = [count(essay.words, "word"), essay.predicted !== null && `predicted score ${essay.predicted.toFixed(1)}`];
  return el(
    "article.essay",
    el(
      "div",
      essay.message && el("p.notice", essay.message),
      legend(shading),
      shadedText(essay, shading),
    ),
    el(
      "aside",
      aside("Relevance", scoreBar(essay), el("p.quiet", facts.filter(Boolean).join(" · ")), badges(essay)),
      essay.unaddressed.length > 0 &&
        aside("Parts of the prompt it may miss", el("ul", essay.unaddressed.map((part) => el("li", part)))),
      aside("Topic words it uses", essay.matched.length ? chips(essay.matched) : el("p.quiet", "None.")),
      essay.unused.length > 0 && aside("Topic words it does not use", chips(essay.unused)),
      aside("The prompt", el("p.prompt-text.quiet", prompt.text)),
    ),
  );
}

function essayTitle(essay) {
  return el("div.title", el("h2", essayName(essay)), essay.student && el("p.quiet", essay.id));
}

/** A dialog that steps through a list of essays. */
function essayReader(shading) {
  const [title, place, body] = [el("div"), el("span.quiet"), el("div.reader-body", { tabindex: "0" })];
  const previous = button("← Previous", () => show(at - 1));
  const next = button("Next →", () => show(at + 1));
  const tools = [place, previous, next, button("Print", () => print()), button("Close", () => node.close())];
  const node = el("dialog.reader", el("header", title, el("div.tools", tools)), body);
  let [essays, prompt, at] = [[], null, 0];

  function show(wanted) {
    if (!essays[wanted]) return;
    at = wanted;
    node.setAttribute("aria-label", essayName(essays[at]));
    fill(title, essayTitle(essays[at]));
    fill(place, `${number(at + 1)} of ${number(essays.length)}`);
    fill(body, essayDetail(essays[at], prompt, shading)).scrollTop = 0;
    // A button that is really disabled would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", at === 0);
    next.setAttribute("aria-disabled", at === essays.length - 1);
  }

  node.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.shiftKey || event.metaKey) return;
    body.focus();
    show(at + step);
  });

  return {
    node,
    showing: () => node.open && [essays[at], prompt],
    open(list, essay, itsPrompt) {
      [essays, prompt] = [list, itsPrompt];
      show(list.indexOf(essay));
      node.showModal();
      body.focus();
    },
  };
}
