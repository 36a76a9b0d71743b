// A prompt's essays in a table that sorts and filters. Only the rows on show are built.

const [PAGE_ROWS, MORE_ROWS] = [25, 100];
const collator = new Intl.Collator("en", { numeric: true });
const concern = (essay) => 10 * essay.offTopic + 5 * Boolean(essay.outlier) + essay.flags.length;

const FILTERS = {
  "All essays": () => true,
  "To review": needsReview,
  "Off topic": (essay) => essay.offTopic,
  "Nothing to review": (essay) => !needsReview(essay),
};

function columnsFor(essays, open) {
  const name = (essay) => [
    button(essayName(essay), () => open(essay), "link"),
    essay.student && el("div.quiet", essay.id),
  ];
  const numeric = (title, value, text) => ({
    title,
    kind: "figure",
    cell: (essay) => text(value(essay)),
    order: (a, b) => value(a) - value(b),
  });
  return [
    { title: "Essay", kind: "name", cell: name, order: (a, b) => collator.compare(essayName(a), essayName(b)) },
    { title: "Relevance", kind: "relevance", cell: scoreBar, order: (a, b) => a.relevance - b.relevance },
    essays[0].predicted !== null && numeric("Predicted score", (essay) => essay.predicted, (x) => x.toFixed(1)),
    numeric("Words", (essay) => essay.words, number),
    { title: "Notes", kind: "notes", cell: badges, order: (a, b) => concern(b) - concern(a) },
    { title: "Topic words", kind: "terms", cell: (essay) => essay.matched.slice(0, 5).join(", ") },
  ].filter(Boolean);
}

function essayTable(prompt, reader) {
  const columns = columnsFor(prompt.essays, (essay) => reader.open(chosen, essay, prompt));
  let [sorted, direction, limit, chosen] = [columns[1], 1, PAGE_ROWS, []];

  const search = el("input", { type: "search", placeholder: "Name, note or topic word", oninput: choose });
  const filter = el("select", { onchange: choose }, Object.keys(FILTERS).map((name) => el("option", name)));
  const [body, status] = [el("tbody"), el("span.quiet", { role: "status" })];
  const more = button("Show more", () => {
    const shown = limit;
    limit += MORE_ROWS;
    draw(limit, shown);
    body.rows[shown].querySelector("button").focus();
  });
  const heads = columns.map((column) =>
    el(
      `th.${column.kind}`,
      { scope: "col" },
      column.order ? button(column.title, () => sortBy(column), "sort") : column.title,
    ),
  );

  function sortBy(column) {
    [sorted, direction] = [column, column === sorted ? -direction : 1];
    choose();
  }

  function choose() {
    const wanted = search.value.trim().toLowerCase();
    const found = (essay) =>
      [essay.id, essay.student, essay.message, ...essay.flags.map((flag) => FLAG_NAMES[flag]), ...essay.matched]
        .join(" ")
        .toLowerCase()
        .includes(wanted);
    chosen = prompt.essays.filter(FILTERS[filter.value]).filter(found);
    chosen.sort((a, b) => direction * sorted.order(a, b));
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[columns.indexOf(sorted)].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    limit = PAGE_ROWS;
    draw(limit);
  }

  /** The first `kept` rows are there already. */
  function draw(rows, kept = 0) {
    const shown = chosen.slice(0, rows);
    const cell = (column, essay) => el(`td.${column.kind}`, { "data-unit": column.title.toLowerCase() }, column.cell(essay));
    if (!kept) fill(body);
    for (const essay of shown.slice(kept)) body.append(el("tr", columns.map((column) => cell(column, essay))));
    const total = count(prompt.essays.length, "essay");
    const matching = chosen.length < prompt.essays.length ? `${number(chosen.length)} matching, out of ${total}` : total;
    fill(status, chosen.length ? `Showing ${number(shown.length)} of ${matching}.` : "No essay matches.");
    more.hidden = shown.length === chosen.length;
  }

  choose();
  return {
    node: el(
      "section.essays",
      el(
        "div.spread",
        el("h3", "All essays"),
        el("div.tools", el("label", "Find ", search), el("label", "Show ", filter)),
      ),
      el("table", el("thead", el("tr", heads)), body),
      el("div.spread.table-foot", status, more),
    ),
    chosen: () => chosen,
    forPrint: (printing) => draw(printing ? Infinity : limit),
  };
}
