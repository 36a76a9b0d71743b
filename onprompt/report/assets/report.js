// The whole report, put together.

function tiles(essays, table) {
  const tile = ([filter, label]) =>
    el("button", { type: "button", onclick: () => table.show(filter) }, el("b", number(essays.filter(FILTERS[filter]).length)), " ", label);
  const labels = { "All essays": essays.length === 1 ? "essay" : "essays", "To review": "to review", "Off topic": "off topic", "Not scored": "not scored" };
  return el("div.tiles", Object.entries(labels).map(tile));
}

function sheetsSection(view, reader, paper) {
  // A file that was not scored, and that the teacher has dismissed, is nobody's essay.
  const essays = () =>
    view.essays.filter((essay) => view.decisions.on(essay, "not_scored") !== "dismissed").sort((a, b) => collator.compare(essayName(a), essayName(b)));
  return el(
    "section.card.screen-only",
    el(
      "div.spread",
      el("h2", "Students’ sheets"),
      el(
        "div.tools",
        button("Look at the sheets", () => reader.open(essays(), essays()[0], true)),
        button("Print all sheets", () => paper.print(essays(), true)),
        button("Save all sheets", () => saveSheets(essays(), view)),
      ),
    ),
    el(
      "p.quiet",
      "One for each essay, in words for the student, with your comment and nobody else’s name or score. ",
      "A flag that you dismiss is left out. One that compares a student with others is there only if you confirm it.",
    ),
  );
}

function keptSection({ decisions }, { keeps, forget }) {
  const status = el("p.quiet", { role: "status" });
  const clear = async () => {
    if (!confirm(`Clear ${keeps} from this browser? Files that you have saved stay as they are.`)) return;
    decisions.forgetAll();
    await forget?.();
    say(status, "Cleared.");
  };
  decisions.onChange(() => say(status));
  return el(
    "section.card.screen-only.kept",
    el("div.spread", el("h2", "What this browser keeps"), el("div.tools", button("Clear what this browser keeps", clear))),
    el("p.quiet", `It keeps ${keeps} until you clear them. To take your decisions elsewhere, download the CSV or save the report.`),
    status,
  );
}

/** The report's data, with each essay and prompt knowing the other, and the essays in the CSV's order. */
function linked(report) {
  const prompts = report.prompts.map((prompt, at, all) => ({ ...prompt, name: promptName(prompt, at, all) }));
  for (const prompt of prompts) prompt.essays = prompt.essays.map((essay) => ({ ...essay, prompt }));
  const essays = [...prompts.flatMap((prompt) => prompt.essays), ...report.unscored].sort((a, b) => a.place - b.place);
  const date = new Date(`${report.date}T12:00`).toLocaleDateString("en-GB", { dateStyle: "long" });
  return { report: { ...report, prompts }, essays, date, manyPrompts: prompts.length > 1 };
}

/**
 * `html` is the report's own file, and `saved` the decisions in it. A page that shows the report adds its `actions`,
 * says what else it `keeps` and how to `forget` that, and takes the report down through `signal`.
 */
function showReport(root, data, { html, saved = {}, actions, signal, keeps = "your decisions and comments on all reports", forget }) {
  const view = { ...linked(data), html };
  const { report, essays } = view;
  view.decisions = decisionsOn(essays, saved, signal);
  const reader = essayReader(view, signal);
  const table = essayTable(view, reader, (chosen) => paper.print(chosen));
  const paper = printing(root, view, reader, table, signal);
  const sections = report.prompts.map(promptSection);
  const risk = el("p.problem.screen-only", { role: "alert" });
  const drawRisk = () => say(risk, view.decisions.atRisk && NOT_KEPT);
  view.decisions.onChange(drawRisk);
  const summary = el(
    "div.summary",
    el(
      "header.spread",
      el("div", el("h1", { tabindex: "-1" }, "Relevance report"), el("p.quiet", `${count(report.prompts.length, "prompt")} · ${view.date}`)),
      el(
        "div.tools",
        button("Download CSV", () => (downloadCsv(view), drawRisk())),
        button("Save report", () => (saveReport(view), drawRisk())),
        button("Print summary", () => paper.print(null)),
        actions,
      ),
    ),
    el("p.lead", "How closely each essay keeps to its prompt. Use it to choose what to read first: it is not a mark."),
    risk,
    tiles(essays, table),
    howMade(view),
    reviewSection(view, reader, paper.print),
    table.node,
    sheetsSection(view, reader, paper),
    view.manyPrompts && promptIndex(report, sections),
    sections,
    keptSection(view, { keeps, forget }),
    explanation(report),
  );
  fill(root, summary, reader.node, paper.pages);
}
