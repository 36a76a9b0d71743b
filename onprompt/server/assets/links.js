// A link that sets a task. The task comes after the #, which browsers never send to a server.

const TASK_FIELDS = ["prompt", "points", "source"];

const typedTask = () => Object.fromEntries(TASK_FIELDS.map((name) => [name, byId(name).value.trim()]));
const taskSize = (task) => TASK_FIELDS.reduce((sum, name) => sum + task[name].length, 0);

/** Mail and chat programs cut long links, so the task's size comes first. */
function linkTo(task) {
  const fields = [["size", taskSize(task)], ...TASK_FIELDS.map((name) => [name, task[name]])];
  // Those programs also take a last full stop for their own.
  return `${address("write")}#${new URLSearchParams(fields.filter(([, value]) => value))}`.replace(/[.*_-]$/, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** The task in this page's address, if any, and whether some of it has been `cut` off. */
function linkedTask() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const task = Object.fromEntries(TASK_FIELDS.map((name) => [name, fields.get(name) ?? ""]));
  return task.prompt ? { task, cut: fields.has("size") && Number(fields.get("size")) !== taskSize(task) } : null;
}

/** Browsers lend the clipboard only on HTTPS and loopback. Elsewhere the link is selected, and copied the old way. */
function copyLinkButton(getTask, label = "Copy link") {
  const [box, status] = [el("input", { type: "text", readonly: "", hidden: "", "aria-label": "Link for writers" }), el("span.quiet", { role: "status" })];
  const copy = async () => {
    const task = getTask();
    box.hidden = !task.prompt;
    if (!task.prompt) return say(status, "Paste the prompt first.");
    box.value = linkTo(task);
    const selected = () => (box.select(), document.execCommand("copy"));
    const copied = await (navigator.clipboard?.writeText(box.value).then(() => true, selected) ?? selected());
    say(status, copied ? "Copied. Writers who follow it get this task." : "Select the link and copy it.");
  };
  // A link that is on show must be the task's as it now stands.
  addEventListener("input", () => box.isConnected && box.value !== linkTo(getTask()) && ((box.hidden = true), say(status)));
  return el("div.tools.link-tools", button(label, copy), box, status);
}
