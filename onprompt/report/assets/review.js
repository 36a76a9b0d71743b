// The essays to review, from all prompts, and how far the teacher has got with them.

const FIRST_REVIEWS = 8;

const byConcern = (a, b) => isScored(b) - isScored(a) || b.offTopic - a.offTopic || a.relevance - b.relevance;

function reviewSection(view, reader, printEssays) {
  const { decisions } = view;
  const essays = view.essays.filter((essay) => essay.review).sort(byConcern);
  const heading = el("h2", `To review (${number(essays.length)})`);
  if (!essays.length) return el("section.card.review", heading, el("p.quiet", "No essay is off topic or flagged."));
  const [progress, redraws] = [el("span.quiet", { role: "status" }), new Map()];
  const start = button("Start the review", () => reader.open(essays, essays.find((each) => !decisions.settled(each)) ?? essays[0]), "primary");

  function item(essay) {
    const [marks, comment] = [el("span"), el("p.written-comment.quiet")];
    const redraw = () => (fill(marks, badges(essay, decisions)), fill(comment, decisions.comment(essay)));
    redraws.set(essay, redraw);
    redraw();
    return el(
      "li",
      button(essayName(essay), () => reader.open(essays, essay), "link"),
      " ",
      view.manyPrompts && essay.prompt && el("span.quiet", essay.prompt.name, " "),
      marks,
      el("p.message", essay.reasons.map(besideBadge).join(" ")),
      comment,
    );
  }

  function draw() {
    const done = essays.filter(decisions.settled).length;
    say(progress, `${number(done)} of ${number(essays.length)} decided`);
    fill(start, done === essays.length ? "Go through them again" : done ? "Continue the review" : "Start the review");
    redraws.forEach((redraw) => redraw());
  }

  decisions.onChange(draw);
  draw();
  return el(
    "section.card.review",
    el("div.spread", el("div.tools.always", heading, progress), el("div.tools", start, button("Print the essays to review", () => printEssays(essays)))),
    fewThenAll(el("ol"), essays, FIRST_REVIEWS, item),
  );
}
