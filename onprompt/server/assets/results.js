// Moving between the form and a report. Each report has an address, so Back, Forward and a reload all find it.

const KEEPS = `the last ${MOST_REPORTS} reports with their essays, and your decisions and comments`;

/** `startAfresh()` empties the form for other essays. */
function reportPlaces(startAfresh) {
  const [form, root, notices] = ["upload", "report", "report-notices"].map(byId);
  // This tab's own last report, in case the browser will not keep it.
  let [last, shown, unkept] = [{}, null, false];
  const wanted = () => Number(new URLSearchParams(location.hash.slice(1)).get("report"));
  const move = (hash) => (history.pushState(null, "", address("") + hash), follow());

  async function forget() {
    [last, unkept] = [{}, false];
    kept.forgetAll("review.");
    await shelf.clear();
    await listReports();
  }

  async function listReports() {
    const keys = await shelf.list();
    const all = unkept ? [...keys, [last.time, last.title]] : keys;
    const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const item = ([time, title]) => el("li", el("a", { href: `#report=${time}` }, title), el("span.quiet", ` · ${when(time)}`));
    fill(byId("reports"), all.reverse().map(item));
    byId("shelf").hidden = !all.length;
  }

  async function follow() {
    const time = wanted();
    if (time && time === shown?.time) return;
    const result = time && (time === last.time ? last.result : await shelf.take(time));
    if (time !== wanted() || (time && time === shown?.time)) return;
    shown?.stop.abort();
    shown = result ? { time, stop: new AbortController() } : null;
    [form.hidden, root.hidden] = [Boolean(shown), !shown];
    fill(root);
    fill(notices, result?.failure && el("p.problem", "The judge failed, so the task was not checked for every essay. ", result.failure));
    say(byId("lost"), time && !result && "That report is not kept in this browser.");
    if (!shown) return listReports();
    const actions = button("Check other essays", () => (startAfresh(), move(""), byId("prompt").focus()));
    showReport(root, result.report, { html: result.html, actions, signal: shown.stop.signal, keeps: KEEPS, forget });
    root.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  byId("forget").onclick = () => confirm(`Clear ${KEEPS} from this browser?`) && forget();
  addEventListener("popstate", follow);
  addEventListener("beforeunload", (event) => unkept && event.preventDefault());
  // A reload leaves the essay that was open.
  if (history.state?.reading) history.back();
  follow();

  return {
    showing: () => Boolean(shown),
    /** Above the report, with a way back to the form. */
    notice: (text) => notices.append(el("p.notice", text, " ", button("Go back and score again", () => move(""), "link"))),
    async add(title, result) {
      last = { time: Date.now(), title, result };
      unkept = !(await shelf.put(last.time, title, result));
      await move(`#report=${last.time}`);
      if (unkept) notices.append(el("p.problem", "This browser is not keeping the report. Save it before you leave."));
    },
  };
}
