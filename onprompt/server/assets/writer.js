// The writer's page: on each pause, ask about the draft and show the answer beside it.

const [PAUSE, RETRY] = [600, 3000];
const [promptBox, draftBox] = [byId("prompt"), byId("draft")];
let [timer, asking] = [0, false];

function showDraft({ essay, shading }) {
  const scored = essay.status === "ok";
  // A text that has only just begun is not yet off topic.
  const early = essay.flags.includes("too_short");
  const hadFocus = byId("advice").contains(document.activeElement);
  fill(
    byId("verdict"),
    !scored && el("p.quiet", "Start writing, and your sentences will appear here."),
    scored && early && el("p.quiet", `${count(essay.words, "word")} so far. Keep going: it is too early for a score.`),
    scored && !early && [
      el("p.tools", "Relevance ", scoreBar(essay), el("span.quiet", count(essay.words, "word")), badges(essay)),
      essay.message && el("p.notice", essay.message),
    ],
  );
  fill(
    byId("advice"),
    essay.unused.length > 0 && aside("Topic words you could use", chips(essay.unused)),
    essay.unaddressed.length > 0 &&
      aside("Parts of the prompt you may have missed", el("ul", essay.unaddressed.map((part) => el("li", part)))),
    scored && el("section", legend(shading), shadedText(essay, shading)),
  );
  if (hadFocus) byId("advice").querySelector("input")?.focus();
  const shaded = byId("advice").querySelector(".text");
  if (!shaded) return;
  // A long text scrolls, to about where the writer is.
  shaded.tabIndex = 0;
  shaded.scrollTop = (shaded.scrollHeight * draftBox.selectionEnd) / draftBox.value.length - shaded.clientHeight / 2;
}

async function answerFor(prompt, text) {
  const most = Number(draftBox.dataset.mostCharacters);
  if (text.length > most) throw new Error(`This page reads up to ${number(most)} characters. Try one part at a time.`);
  const options = { headers: { "Content-Type": "application/json" }, body: JSON.stringify({ prompt, text }) };
  return (await post("/page/draft", options)).json();
}

/** One question at a time, so that answers cannot overtake each other. */
async function ask() {
  if (asking) return askAfter(PAUSE / 4);
  const prompt = promptBox.value.trim();
  byId("share").hidden = !prompt;
  byId("share").href = `#${new URLSearchParams({ prompt })}`;
  asking = true;
  try {
    if (prompt) showDraft(await answerFor(prompt, draftBox.value));
    else fill(byId("verdict"), el("p.quiet", "Paste the prompt first."));
    if (!prompt) fill(byId("advice"));
    fill(byId("problem"));
  } catch (error) {
    if (byId("problem").textContent !== error.message) fill(byId("problem"), error.message);
    if (error.passing) askAfter(RETRY);
    else [byId("verdict"), byId("advice")].forEach((part) => fill(part));
  }
  asking = false;
}

function askAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(ask, delay);
}

/** The prompt comes after the # of a link, which browsers never send to a server. */
function followLink() {
  promptBox.value = new URLSearchParams(location.hash.slice(1)).get("prompt") ?? promptBox.value;
  ask();
}

promptBox.oninput = draftBox.oninput = () => askAfter(PAUSE);
addEventListener("hashchange", followLink);
// The draft exists nowhere else.
addEventListener("beforeunload", (event) => draftBox.value.trim() && event.preventDefault());
followLink();
