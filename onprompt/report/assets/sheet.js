// A student's own sheet. It uses no row's message, since a message may name another essay or the class's median.

function flagsForStudent(essay, decisions) {
  const tells = (flag) => {
    const decision = decisions.on(essay, flag);
    return decision ? decision === "confirmed" : isKnownFlag(flag) && !COMPARING.includes(flag);
  };
  return essay.reasons.map((reason) => reason.name).filter(tells);
}

/** What the teacher has dismissed is taken out of the shading and the checklist too. */
function sheetFindings(essay, { report, decisions }) {
  const dismissed = (flag) => decisions.on(essay, flag) === "dismissed";
  const overruled = (part) => part.verdict === "missing" && dismissed("missing_parts");
  const parts = essay.checklist.parts.filter((part) => !overruled(part));
  const spans = essay.spans.map((span) => ({ ...span, drifts: span.drifts && !dismissed("partly_off_topic") }));
  const plain = dismissed("off_topic");
  const whole = () => spans.map((span) => span.before + (span.pieces?.join("") ?? "")).join("");
  return [
    parts.length > 0 &&
      titled(
        "What the task asks for",
        partList(parts, { forWriter: true }),
        !essay.checklist.judged && el("p.quiet", "Whether you answered each part was not checked. Read them again, and check for yourself."),
      ),
    essay.unused.length > 0 && titled("Words you could use", chips(essay.unused)),
    el("section.own-text", el("h3", "Your writing"), plain ? el("div.text", whole()) : [legend(report.shading), shadedText(spans, report.shading, essay.checklist.judged ? parts : [])]),
  ];
}

function studentSheet(essay, view) {
  const [flags, comment] = [flagsForStudent(essay, view.decisions), view.decisions.comment(essay)];
  return el(
    "article.sheet",
    el("header", el("h2", `Feedback for ${essayName(essay)}`), el("p.quiet", view.date)),
    essay.prompt && titled("The task", el("blockquote.prompt-text", essay.prompt.text)),
    comment && titled("From your teacher", el("p.written-comment", comment)),
    flags.length > 0 && titled("To work on", el("ul", flags.map((flag) => el("li", flagForWriter(flag))))),
    isScored(essay) && sheetFindings(essay, view),
    el("footer.quiet", "A computer program looked at how well your writing keeps to the task. It can be wrong, and this is not a mark."),
  );
}

/** A page with no script and no data besides what it shows. */
function sheetFile(essay, view) {
  const sheet = studentSheet(essay, view);
  for (const each of sheet.querySelectorAll(".sentence")) ["title", "data-score"].forEach((name) => each.removeAttribute(name));
  const head = [
    el("meta", { charset: "utf-8" }),
    el("meta", { name: "generator", content: "onprompt" }),
    el("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    el("title", `Feedback for ${essayName(essay)}`),
    document.querySelector("style"),
  ];
  return `<!doctype html>\n<html lang="en">${[...head, el("main", sheet)].map((each) => each.outerHTML).join("\n")}</html>\n`;
}

const sheetName = (essay, taken) => fileName(`Feedback for ${essay.student || essay.id.replace(/\.\w{2,4}$/, "")}`, "html", taken);
const saveSheet = (essay, view) => save(sheetName(essay), "text/html", sheetFile(essay, view));

function saveSheets(essays, view) {
  const taken = new Set();
  save("sheets.zip", "application/zip", zipOf(essays.map((essay) => [sheetName(essay, taken), sheetFile(essay, view)])));
}
