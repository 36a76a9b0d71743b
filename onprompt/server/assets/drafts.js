// The draft, which the browser keeps. A task that was set by a link has a draft of its own.

/** `changed()` is called when the page's task or draft is replaced from here. */
function draftKeeper(changed) {
  const draft = byId("draft");
  let [linked, atRisk] = [null, false];
  const key = () => `draft.${linked?.task.prompt ?? ""}`;

  function showLinked({ task, cut }) {
    const points = task.points.split("\n").filter((line) => line.trim());
    return [
      el("h2.field", "The task"),
      cut && el("p.problem", "Some of this task is missing, because the link was cut short. Ask your teacher for it again."),
      el("blockquote.prompt-text", task.prompt),
      points.length > 0 && [el("b", "Be sure to cover:"), el("ul", points.map((line) => el("li", line.replace(/^\s*[-*•]\s+/, ""))))],
      task.source && el("details", el("summary", "The reading passage"), el("p.prompt-text", task.source)),
      el("p.quiet", el("a", { href: "write" }, "Write on another task")),
    ];
  }

  function load() {
    linked = linkedTask();
    const stored = kept.read(key()) ?? {};
    for (const name of TASK_FIELDS) byId(name).value = (linked?.task ?? stored)[name] ?? "";
    if (draft.value !== (stored.text ?? "")) draft.value = stored.text ?? "";
    [byId("own-task").hidden, byId("set-task").hidden] = [Boolean(linked), !linked];
    byId("additions").open ||= Boolean(stored.points || stored.source);
    fill(byId("set-task"), linked && showLinked(linked));
    changed();
  }

  function keep() {
    atRisk = !kept.write(key(), { ...(!linked && typedTask()), text: draft.value });
    say(byId("unkept"), atRisk && "This browser is not keeping your draft. Download it before you leave.");
  }

  byId("download").onclick = () => ((atRisk = false), save("draft.txt", "text/plain", draft.value));
  byId("forget").onclick = () => confirm("Clear this draft, and all others, from this browser? You cannot get them back.") && (kept.forgetAll("draft."), load());
  for (const name of [...TASK_FIELDS, "draft"]) byId(name).addEventListener("input", keep);
  // Two tabs on one task show one draft, so that neither can overwrite the other's work.
  kept.watch((other) => other === key() && load());
  addEventListener("hashchange", () => (atRisk && draft.value && byId("download").click(), load()));
  addEventListener("pageshow", (event) => event.persisted && !atRisk && load());
  addEventListener("beforeunload", (event) => atRisk && draft.value.trim() && event.preventDefault());
  return { load };
}
