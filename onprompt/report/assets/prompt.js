// One prompt's part of the report.

const [BINS, FIRST_REVIEWS, FIRST_TERMS, FIRST_ARTICLES, MOST_IDS] = [10, 5, 24, 5, 3];

/** Many ids can share a prompt, as when --prompt overrides those of a table. */
function promptName(prompt, at, all) {
  if (prompt.ids.length > 0 && prompt.ids.length <= MOST_IDS) return prompt.ids.join(", ");
  return all.length > 1 ? `Prompt ${at + 1}` : "The prompt";
}

function median(essays) {
  const scores = essays.map((essay) => essay.relevance).sort((a, b) => a - b);
  return (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
}

function distribution(essays) {
  const bins = Array.from({ length: BINS }, () => []);
  for (const essay of essays) bins[Math.min(BINS - 1, Math.floor(essay.relevance * BINS))].push(essay);
  const tallest = Math.max(...bins.map((bin) => bin.length));
  const block = (kind, size) => size > 0 && el(kind, { style: { height: `${(6 * size) / tallest}rem` } });
  const range = (at) => `${(at / BINS).toFixed(1)} to ${((at + 1) / BINS).toFixed(1)}`;
  const labels = bins.map((bin, at) => `${range(at)}: ${count(bin.length, "essay")}`);
  const columns = bins.map((bin, at) => {
    const off = bin.filter((essay) => essay.offTopic).length;
    const size = bin.length > 0 && number(bin.length);
    return el("div", { title: labels[at] }, size, block("span", bin.length - off), block("span.hatched", off));
  });
  return el(
    "section",
    el("h3", "How the scores spread"),
    el("div.histogram", { role: "img", "aria-label": labels.filter((_, at) => bins[at].length).join("; ") }, columns),
    el("div.spread.axis", el("span", "0 · unrelated"), el("span", "0.5"), el("span", "very close · 1")),
    el(
      "p.quiet",
      `The median is ${median(essays).toFixed(2)}.`,
      essays.some((essay) => essay.offTopic) && " Striped essays are off topic.",
    ),
  );
}

/** The first few of a list, and the rest on request. */
function fewThenAll(list, items, few, item) {
  const more = button(`Show all ${number(items.length)}`, () => {
    fill(list, items.map(item));
    more.remove();
    list.tabIndex = -1;
    list.focus({ preventScroll: true });
  }, "link.more");
  return [fill(list, items.slice(0, few).map(item)), items.length > few && more];
}

function reviewFirst(prompt, reader) {
  const essays = prompt.essays.filter(needsReview).sort((a, b) => b.offTopic - a.offTopic || a.relevance - b.relevance);
  const item = (essay) =>
    el(
      "li",
      button(essayName(essay), () => reader.open(essays, essay, prompt), "link"),
      " ",
      badges(essay),
      el("p", essay.message),
    );
  return el(
    "section.review",
    el("h3", essays.length ? `Review first (${number(essays.length)})` : "Review first"),
    essays.length
      ? fewThenAll(el("ol"), essays, FIRST_REVIEWS, item)
      : el("p.quiet", "Nothing stands out: no essay is off topic, flagged or far below the others."),
  );
}

function expansion(prompt) {
  const term = (each) => el("li", each.inPrompt ? el("b", each.term) : each.term);
  const article = (each) =>
    el(
      "li",
      each.url ? el("a", { href: each.url, rel: "noreferrer", target: "_blank" }, each.title) : each.title,
      el("span.quiet", each.weight < 0.01 ? " under 1%" : ` ${Math.round(100 * each.weight)}%`),
    );
  return el(
    "div.columns.expansion",
    el(
      "section",
      el("h3", "Topic words for this prompt"),
      el("p.quiet", prompt.terms.length ? "Strongest first. Those in bold are the prompt’s own." : "None was added."),
      fewThenAll(el("ul.chips"), prompt.terms, FIRST_TERMS, term),
    ),
    prompt.articles.length > 0 &&
      el(
        "section",
        el("h3", "The articles they come from"),
        el("p.quiet", "Each with its share of the weight."),
        fewThenAll(el("ul.articles"), prompt.articles, FIRST_ARTICLES, article),
      ),
  );
}

function promptSection(prompt, name, table, reader) {
  return el(
    "section.card.prompt",
    { tabindex: "-1" },
    el("h2", name),
    el("blockquote.prompt-text", prompt.text),
    el("div.columns", reviewFirst(prompt, reader), distribution(prompt.essays)),
    table.node,
    expansion(prompt),
  );
}
