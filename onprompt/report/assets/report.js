// The whole report, on screen and on paper.

function tiles(essays, unscored) {
  const tile = (size, label) => el("div", el("b", number(size)), " ", label);
  return el(
    "div.tiles",
    tile(essays.length, "scored"),
    tile(essays.filter((essay) => essay.offTopic).length, "off topic"),
    tile(essays.filter((essay) => essay.flags.length).length, "flagged"),
    tile(unscored.length, "not scored"),
  );
}

function promptIndex(prompts, names, sections) {
  const go = (section) => {
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  };
  const row = (prompt, at) =>
    el(
      "tr",
      el("td.name", button(names[at], () => go(sections[at]), "link")),
      el("td", number(prompt.essays.length)),
      el("td", number(prompt.essays.filter(needsReview).length)),
      el("td", scoreBar({ relevance: median(prompt.essays) })),
    );
  const table = el("table", headings("Prompt", "Essays", "To review", "Median"), el("tbody", prompts.map(row)));
  return el("nav.card.index", { "aria-label": "Prompts" }, table);
}

function unscoredSection(essays) {
  const item = (essay) => el("li", el("b", [essay.student, essay.id].filter(Boolean).join(" · ")), el("p", essay.message));
  return el(
    "section.card.review.unscored",
    el("h2", `Not scored (${number(essays.length)})`),
    fewThenAll(el("ol"), essays, PAGE_ROWS, item),
  );
}

function explanation(report) {
  return el(
    "footer.quiet",
    el("h2", "How to read this report"),
    el(
      "p",
      el("b", "Relevance"),
      " runs from 0 to 1. Writing on an unrelated subject scores about 0.15. It measures the topic only, and says ",
      "nothing of how well an essay is written or argued. ",
      el("b", "Off topic"),
      " allows for short essays and open prompts, so its cut-off is not the same for every essay. ",
      el("b", "Flags"),
      " are reasons to look, and can be wrong: an unusual but fair answer may score low.",
      !report.shading.findsDrift && " This fast run did not look for passages that drift.",
    ),
    el("p", `onprompt ${report.version} · method ${report.method} · index of ${count(report.articles, "article")}`),
  );
}

/** On paper: the essay that is open, else whole lists and tables, and with `withEssays` a page for each of their rows. */
function printing(report, root, tables, reader) {
  const pages = el("div.pages");
  const page = (essay, prompt) => el("section", essayTitle(essay), essayDetail(essay, prompt, report.shading));
  let withEssays = false;
  window.onbeforeprint = () => {
    const open = reader.showing();
    root.classList.toggle("one-essay", Boolean(open));
    if (open) return void fill(pages, page(...open));
    tables.forEach((table) => table.forPrint(true));
    root.querySelectorAll(".review .more").forEach((more) => more.click());
    fill(pages, withEssays && tables.map((table, at) => table.chosen().map((each) => page(each, report.prompts[at]))));
  };
  window.onafterprint = () => {
    if (!reader.showing()) tables.forEach((table) => table.forPrint(false));
    withEssays = false;
    fill(pages);
  };
  const start = (essaysToo) => () => {
    withEssays = essaysToo;
    print();
  };
  return { pages, buttons: [button("Print", start(false)), button("Print with essays", start(true))] };
}

function showReport(root, report, actions = []) {
  const { prompts, unscored } = report;
  const essays = prompts.flatMap((prompt) => prompt.essays);
  const reader = essayReader(report.shading);
  const names = prompts.map(promptName);
  const tables = prompts.map((prompt) => essayTable(prompt, reader));
  const sections = prompts.map((prompt, at) => promptSection(prompt, names[at], tables[at], reader));
  const paper = printing(report, root, tables, reader);
  const date = new Date(`${report.date}T12:00`).toLocaleDateString("en-GB", { dateStyle: "long" });
  const facts = [count(essays.length + unscored.length, "essay"), count(prompts.length, "prompt"), date];
  const summary = el(
    "div.summary",
    el(
      "header.spread",
      el("div", el("h1", { tabindex: "-1" }, "Relevance report"), el("p.quiet", facts.join(" · "))),
      el("div.tools", actions, paper.buttons),
    ),
    el("p.lead", "How closely each essay keeps to its prompt. Use it to choose what to read first: it is not a mark."),
    report.smallIndex &&
      el("p.notice.small-index", `Made with only ${count(report.articles, "article")} on a few topics, so it is an illustration.`),
    tiles(essays, unscored),
    unscored.length > 0 && unscoredSection(unscored),
    prompts.length > 1 && promptIndex(prompts, names, sections),
    sections,
    explanation(report),
  );
  fill(root, summary, reader.node, paper.pages);
}
