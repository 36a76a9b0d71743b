// What the report says about how it was made.

function taskCheckLine(scored, judgeAddress) {
  const judged = scored.filter((essay) => essay.checklist.judged);
  const left = scored.length - judged.length;
  const sent = judgeAddress && ` The essays were sent to ${judgeAddress}.`;
  if (!judged.length) {
    return el("p.notice.task-check", el("b", "The task was not checked. "), "An essay with no flag may still leave out what was asked.", sent);
  }
  return el(
    left ? "p.notice.task-check" : "p.task-check",
    el("b", left ? `The task was not checked for ${number(left)} of ${count(scored.length, "essay")}. ` : "The task was checked. "),
    `Each part${left ? " of the others" : ""} was put to ${judged[0].checklist.by}, which can be wrong.`,
    sent,
  );
}

function cohortLine({ prompts, fewestForCohort }) {
  const learned = prompts.filter((prompt) => prompt.cohort).length;
  if (!learned) return "Each essay was scored alone, without learning from the class.";
  const all = "The topic was also learned from the class, so each score depends on the other essays.";
  if (learned === prompts.length) return all;
  return `${all} That holds for ${learned} of ${prompts.length} prompts: it takes ${fewestForCohort} different essays, most of them on topic.`;
}

function howMade({ report, essays }) {
  const rule = report.threshold === null ? `Strictness: ${report.strictness}.` : `Off topic means under ${report.threshold}.`;
  return el(
    "div.how-made",
    report.smallIndex && el("p.notice.small-index", `Made with only ${count(report.articles, "article")} on a few topics, so it is an illustration.`),
    report.prompts.length > 0 && [taskCheckLine(essays.filter(isScored), report.judgeAddress), el("p.quiet", cohortLine(report), " ", rule)],
  );
}

function explanation(report) {
  return el(
    "footer.quiet",
    el("h2", "How to read this report"),
    el(
      "p",
      el("b", "Relevance"),
      " runs from 0 to 1. It measures the topic only, and says nothing of how well an essay is written or argued. ",
      report.threshold === null && [el("b", "Off topic"), " allows for short essays and open prompts, so its cut-off is not the same for every essay. "],
      el("b", "Flags"),
      " are reasons to look, and can be wrong: an unusual but fair answer may score low.",
      !report.shading.findsDrift && " This fast run did not look for passages that drift.",
    ),
    el("p", `onprompt ${report.version} · method ${report.method} · index of ${count(report.articles, "article")}`),
  );
}
