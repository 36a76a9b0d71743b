// A teacher's decisions and comments. Each essay's are kept under its own key, so they outlive a second scoring too.

const NO_DECISIONS = { flags: {}, comment: "", time: 0 };
const NOT_KEPT = "This browser is not keeping your decisions. Save the report before you leave.";

/** `saved` came with the report's file. The newer of that and the browser's own counts. */
function decisionsOn(essays, saved, signal) {
  const [entries, listeners] = [new Map(), []];
  const changed = () => listeners.forEach((listener) => listener());
  const load = (key) => entries.set(key, [saved[key], kept.read(`review.${key}`)].reduce((a, b) => (b?.time >= a.time ? b : a), NO_DECISIONS));
  const loadAll = () => (essays.forEach((essay) => load(essay.key)), changed());
  const of = (essay) => entries.get(essay.key);
  const self = {
    /** Whether the browser has refused to keep something that is not in a saved file either. */
    atRisk: false,
    onChange: (listener) => listeners.push(listener),
    on: (essay, flag) => (Object.hasOwn(of(essay).flags, flag) ? of(essay).flags[flag] : ""),
    comment: (essay) => of(essay).comment,
    named: (essay, decision) => essay.reasons.map((each) => each.name).filter((flag) => self.on(essay, flag) === decision),
    settled: (essay) => self.named(essay, "").length === 0,
    decide: (essay, flag, decision) => update(essay, { flags: { ...of(essay).flags, [flag]: decision } }),
    setComment: (essay, comment) => update(essay, { comment }),
    all: () => Object.fromEntries([...entries].filter(([, entry]) => entry.time)),
    forgetAll: () => (kept.forgetAll("review."), loadAll()),
  };

  function update(essay, change) {
    entries.set(essay.key, { ...of(essay), ...change, time: Math.max(Date.now(), of(essay).time + 1) });
    if (!kept.write(`review.${essay.key}`, of(essay))) self.atRisk = true;
    changed();
  }

  kept.watch((key) => {
    const essay = key?.replace("review.", "");
    if (entries.has(essay)) load(essay), changed();
  }, signal);
  addEventListener("beforeunload", (event) => self.atRisk && event.preventDefault(), { signal });
  loadAll();
  return self;
}
