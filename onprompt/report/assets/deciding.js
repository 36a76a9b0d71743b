// The controls with which a teacher confirms or dismisses one essay's flags, and comments on it.

const CHOICES = { confirmed: "Confirm", dismissed: "Dismiss" };

const reasonText = (reason, decision) => el("p", badge(reason.name, decision), " ", besideBadge(reason));

function decidingPanel(essay, decisions) {
  const flags = essay.reasons.map((reason) => reason.name);
  const choice = (flag, decision) =>
    el(
      "button.plain",
      { type: "button", value: decision, onclick: () => decisions.decide(essay, flag, decisions.on(essay, flag) === decision ? "" : decision) },
      CHOICES[decision],
    );
  const rows = essay.reasons.map((reason) =>
    el(
      "div.reason",
      { role: "group", "aria-label": flagName(reason.name), tabindex: "-1" },
      reasonText(reason),
      el("div.tools", Object.keys(CHOICES).map((decision) => choice(reason.name, decision))),
    ),
  );
  const comment = el("textarea", { rows: "1", oninput: () => decisions.setComment(essay, comment.value) });
  const risk = el("p.problem", { role: "alert" });
  const undecided = () => flags.findIndex((flag) => !decisions.on(essay, flag));

  function draw() {
    rows.forEach((row, at) => {
      const decision = decisions.on(essay, flags[at]);
      row.dataset.decision = decision;
      for (const each of row.querySelectorAll("button")) each.setAttribute("aria-pressed", each.value === decision);
    });
    say(risk, decisions.atRisk && NOT_KEPT);
    if (comment.value !== decisions.comment(essay)) comment.value = decisions.comment(essay);
  }

  draw();
  return {
    node: el("div.deciding", risk, rows, el("label.comment", el("span", "Comment for the student"), comment)),
    draw,
    comment: () => comment.focus(),
    /** Decide the flag that has the focus, or else the first undecided one, and move on to the next of those. */
    decide(decision) {
      if (!rows.length) return;
      const focused = rows.findIndex((row) => row.contains(document.activeElement));
      const at = focused >= 0 ? focused : Math.max(undecided(), 0);
      decisions.decide(essay, flags[at], decision);
      (rows[undecided()] ?? rows[at]).focus();
    },
  };
}

/** The same, for paper. */
function decidedPanel(essay, decisions) {
  const comment = decisions.comment(essay);
  return el(
    "div.deciding",
    essay.reasons.map((reason) => el("div.reason", reasonText(reason, decisions.on(essay, reason.name)))),
    comment && el("p.written-comment", el("b", "Comment: "), comment),
  );
}
