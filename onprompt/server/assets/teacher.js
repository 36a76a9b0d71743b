// The teacher's page: gather the task and the files, show what was understood, and score.

const [PAUSE, MOST_TRIES] = [700, 5];
const noChoices = () => ({ use: "", columns: {}, prompt_columns: {}, corrections: {} });
const [choices, editing] = [noChoices(), new Set()];
// `found` answers to the form as it was at `foundAt` changes. `late` are files that came after a run began.
let [changes, found, foundAt, wantsScore, running, late] = [0, null, -1, false, null, []];

const complain = (message) => say(byId("problem"), message);
const notInReport = (paths) => `${someNames(paths)} ${paths.length > 1 ? "were" : "was"} added after the scoring began, so the report leaves ${paths.length > 1 ? "them" : "it"} out.`;

const files = fileChooser((added) => {
  if (!files.paths().length) Object.assign(choices, noChoices()), editing.clear();
  if (added.length) choices.use = "";
  if (added.length && running) say(byId("late"), notInReport((late = [...late, ...added])));
  else if (added.length && places.showing()) places.notice(notInReport(added));
  changed(true);
}, complain);
const places = reportPlaces(files.removeEssays);

async function formData() {
  const { prompt, ...additions } = typedTask();
  const options = { strictness: byId("strictness")?.value, cohort: byId("cohort").checked, check_task: byId("check-task").checked };
  const sent = JSON.stringify({ ...additions, ...choices, ...options });
  const data = await files.formData();
  data.append("prompt", prompt);
  data.append("choices", sent);
  return data;
}

function drawControls() {
  const current = foundAt === changes;
  byId("step-3").hidden = !files.paths().length;
  byId("understood").setAttribute("aria-busy", !current);
  byId("options").hidden = !found?.scorable;
  byId("start").setAttribute("aria-disabled", Boolean(running) || (current && !found?.scorable));
  say(byId("start"), found?.scorable ? `Score ${count(found.scorable, "essay")}` : "Score the essays");
  byId("cancel").hidden = byId("progress").hidden = !running;
  if (!running) say(byId("status"), !current && "Reading the files…");
  byId("cohort").disabled = !found?.canLearn;
  say(byId("cohort-note"), found?.canLearn ? "Essays on a prompt show what its topic is." : `It takes ${found?.fewestForCohort} essays on a prompt.`);
  byId("cohort").checked = Boolean(found?.canLearn) && byId("cohort").dataset.wanted !== "false";
}

const understanding = asker(
  PAUSE,
  async () => {
    const at = changes;
    const answer = files.paths().length ? await postForJson("page/understood", { body: await formData() }) : null;
    if (at !== changes) return;
    [found, foundAt] = [answer, at];
    complain();
    // An open editor is left alone while the teacher types in it.
    if (!(found && byId("understood").querySelector("textarea:focus"))) refill(byId("understood"), found && understoodPanel(found, files, choices, editing, changed));
    drawControls();
    if (wantsScore) score();
  },
  (error) => {
    complain(error.passing ? `${error.message} Trying again…` : error.message);
    if (error.passing) return;
    [found, foundAt, wantsScore] = [null, changes, false];
    fill(byId("understood"));
    drawControls();
  },
);

function changed(now) {
  changes++;
  wantsScore = false;
  drawControls();
  if (now) understanding.now();
  else understanding.soon();
}

/** Nothing has been scored when a request is turned away, so it can be sent again. */
async function start(body, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await post("page/report", { body, signal });
    } catch (error) {
      if (!error.passing || tries === MOST_TRIES) throw error;
      say(byId("status"), `${error.message} Trying again…`);
      await new Promise((resolve) => ((signal.onabort = resolve), setTimeout(resolve, waitAfter(tries))));
    }
  }
}

/** By the pace since the first essay, which also waits for the models to load. */
function timeLeft({ done, total }, first) {
  const minutes = first && done > first.done ? Math.round((((Date.now() - first.time) / (done - first.done)) * (total - done)) / 60_000) : 0;
  return minutes > 1 ? `, about ${count(minutes, "minute")} left` : "";
}

async function run(signal) {
  let first = null;
  const [title, at] = [`${count(found.scorable, "essay")}: ${someNames(files.paths())}`, changes];
  for await (const event of jsonLines(await start(await formData(), signal))) {
    if (event.detail) throw new Error(event.detail);
    if (event.report) {
      await places.add(title, event);
      if (at !== changes) places.notice(late.length ? notInReport(late) : "The form was changed after the scoring began. This report is from before that.");
      return;
    }
    Object.assign(byId("progress"), { max: event.total, value: event.done });
    say(byId("status"), `${number(event.done)} of ${count(event.total, "essay")} scored${timeLeft(event, first)}`);
    if (event.done) first ??= { done: event.done, time: Date.now() };
  }
  throw new Error("The connection was lost before the scoring had finished. Score the essays again.");
}

/** Only what the teacher has been shown is scored, so an edit is read first. */
async function score() {
  if (running) return;
  wantsScore = foundAt !== changes && Boolean(found);
  if (wantsScore) return understanding.now();
  if (!found?.scorable) return;
  [running, late] = [new AbortController(), []];
  complain();
  byId("progress").removeAttribute("value");
  say(byId("status"), "Sending the files…");
  drawControls();
  await run(running.signal).catch((error) => running.signal.aborted || complain(error.message));
  running = null;
  if (document.activeElement === byId("cancel")) byId("start").focus();
  say(byId("late"));
  drawControls();
}

byId("upload").onsubmit = (event) => (event.preventDefault(), score());
byId("cancel").onclick = () => running.abort();
byId("cohort").onchange = () => (byId("cohort").dataset.wanted = byId("cohort").checked);
byId("check-task").onchange = () => changed(true);
for (const name of TASK_FIELDS) byId(name).oninput = () => changed(false);
fill(byId("link"), copyLinkButton(typedTask));
addEventListener("beforeunload", (event) => running && event.preventDefault());
