// A dialog that steps through a list of essays. It has a place in the browser's history, so Back only closes it.

const KEYS = [["← →", "step"], ["C", "confirm"], ["D", "dismiss"], ["M", "comment"], ["S", "student’s sheet"], ["Esc", "close"]];

function essayReader(view, signal) {
  const [title, place, body] = [el("div"), el("span.quiet"), el("div.reader-body", { tabindex: "0" })];
  const previous = button("← Previous", () => show(at - 1));
  const next = button("Next →", () => show(at + 1));
  const turn = button("Student’s sheet", () => ((asSheet = !asSheet), show(at)));
  const saving = button("Save sheet", () => saveSheet(essays[at], view));
  const tools = [place, previous, next, turn, saving, button("Print", () => print()), button("Close", () => node.close())];
  const keys = el("footer.keys.quiet", KEYS.map(([key, does]) => el("span", el("kbd", key), " ", does)));
  const node = el("dialog.reader", el("header", title, el("div.tools", tools)), body, keys);
  let [essays, at, asSheet, panel] = [[], 0, false, null];

  function show(wanted) {
    if (!essays[wanted]) return;
    at = wanted;
    const essay = essays[at];
    panel = asSheet ? null : decidingPanel(essay, view.decisions);
    node.setAttribute("aria-label", essayName(essay));
    fill(title, essayTitle(essay));
    fill(place, `${number(at + 1)} of ${number(essays.length)}`);
    fill(body, asSheet ? studentSheet(essay, view) : essayDetail(essay, view.report.shading, panel.node)).scrollTop = 0;
    turn.setAttribute("aria-pressed", asSheet);
    saving.hidden = !asSheet;
    // A button that is really disabled would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", at === 0);
    next.setAttribute("aria-disabled", at === essays.length - 1);
  }

  const shortcuts = {
    arrowleft: () => (body.focus(), show(at - 1)),
    arrowright: () => (body.focus(), show(at + 1)),
    c: () => panel?.decide("confirmed"),
    d: () => panel?.decide("dismissed"),
    m: () => panel?.comment(),
    s: () => (body.focus(), turn.click()),
  };
  node.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea");
    const act = typing ? event.key === "Escape" && (() => body.focus()) : shortcuts[event.key.toLowerCase()];
    if (!act || event.altKey || event.ctrlKey || event.metaKey || (event.shiftKey && event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    act();
  });

  // Going back takes a moment, in which the dialog may have been opened again.
  let leaving = false;
  const enter = () => leaving || history.state?.reading || history.pushState({ ...history.state, reading: true }, "");
  node.addEventListener("close", () => {
    if (node.open || leaving || !history.state?.reading) return;
    leaving = true;
    history.back();
  });
  addEventListener("popstate", () => {
    const reopened = leaving && node.open;
    leaving = false;
    if (reopened) enter();
    else if (!history.state?.reading) node.close();
  }, { signal });
  view.decisions.onChange(() => panel?.draw());

  return {
    node,
    showing: () => node.open && { essays: [essays[at]], asSheet },
    open(list, essay, sheets = false) {
      [essays, asSheet] = [list, sheets];
      show(list.indexOf(essay));
      node.showModal();
      body.focus();
      enter();
    },
  };
}
