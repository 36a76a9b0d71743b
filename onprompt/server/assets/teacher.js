// The teacher's page: gather files, send them, show progress and then the report.

const form = byId("upload");
const NAMES_SHOWN = 3;
// Each is {path, file}. A file from a folder has the folder in its path.
let [uploads, promptTable, running, unsaved] = [[], null, null, false];

const complain = (message) => fill(byId("problem"), message);

function setUploads(next) {
  uploads = next;
  const names = uploads.slice(0, NAMES_SHOWN).map((each) => each.path).join(", ");
  const clear = button("Remove all", () => (setUploads([]), byId("choose-files").focus()), "link");
  const rest = uploads.length > NAMES_SHOWN && ` and ${number(uploads.length - NAMES_SHOWN)} more`;
  fill(byId("chosen"), uploads.length > 0 && [el("b", count(uploads.length, "file")), `: ${names}`, rest, " ", clear]);
  complain();
}

/** The same file, chosen twice, is one essay. */
function addUploads(more) {
  const key = ({ path, file }) => JSON.stringify([path, file.size, file.lastModified]);
  setUploads([...new Map([...uploads, ...more].map((each) => [key(each), each])).values()]);
}

function setPromptTable(file) {
  promptTable = file;
  const remove = button("Remove", () => (setPromptTable(null), byId("choose-table").focus()), "link");
  fill(byId("table-chosen"), file && [file.name, " ", remove]);
}

for (const name of ["files", "folder", "table"]) {
  const input = byId(name);
  byId(`choose-${name}`).onclick = () => input.click();
  input.onchange = () => {
    if (name === "table") setPromptTable(input.files[0]);
    else addUploads([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.value = "";
  };
}

async function filesBelow(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const [reader, found] = [entry.createReader(), []];
  // A folder's entries come a hundred at a time.
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const each of entries) found.push(...(await filesBelow(each)));
  }
  return found;
}

function droppedFiles(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesBelow(entry) : file ? [{ path: file.name, file }] : [];
}

// The whole window takes a drop: one that missed would make the browser leave the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type !== "drop" || form.hidden) return;
    try {
      addUploads((await Promise.all([...event.dataTransfer.items].map(droppedFiles))).flat());
    } catch {
      complain("That folder could not be read. Zip it, and drop the zip.");
    }
  });
}

async function formData() {
  const [mostBytes, mostFiles] = [Number(form.dataset.mostBytes), Number(form.dataset.mostFiles)];
  if (uploads.length > mostFiles || uploads.reduce((sum, each) => sum + each.file.size, 0) > mostBytes) {
    throw new Error(`This page takes ${number(mostFiles)} files or ${mostBytes / 1e6} MB at a time. Send fewer.`);
  }
  // A browser will not send a file that has changed since it was chosen, and does not say why.
  const files = [...uploads.map((each) => each.file), promptTable].filter(Boolean);
  const changed = (file) => Promise.reject(new Error(`${file.name} has changed or moved. Remove it and add it again.`));
  await Promise.all(files.map((file) => file.slice(0, 1).arrayBuffer().catch(() => changed(file))));
  const data = new FormData();
  data.append("prompt", byId("prompt").value);
  if (promptTable) data.append("prompts", promptTable);
  for (const { path, file } of uploads) data.append("essays", file, path);
  return data;
}

function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  unsaved = false;
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showResult({ report, csv, html }) {
  const root = byId("report");
  const back = () => {
    if (unsaved && !confirm("These results are not saved anywhere. Discard them?")) return;
    [form.hidden, root.hidden, unsaved, window.onbeforeprint] = [false, true, false, null];
    fill(root);
    setUploads([]);
    byId("prompt").focus();
  };
  showReport(root, report, [
    button("Download CSV", () => save("scores.csv", "text/csv", csv), "primary"),
    button("Save report", () => save("report.html", "text/html", html)),
    button("Check other essays", back),
  ]);
  [form.hidden, root.hidden, unsaved] = [true, false, true];
  root.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function setRunning(controller) {
  running = controller;
  if (!running && document.activeElement === byId("cancel")) byId("start").focus();
  byId("start").setAttribute("aria-disabled", Boolean(running));
  byId("cancel").hidden = byId("progress").hidden = !running;
  byId("progress").removeAttribute("value");
  fill(byId("status"), running && "Reading the files…");
}

async function check(signal) {
  const response = await post("/page/report", { body: await formData(), signal });
  for await (const event of jsonLines(response)) {
    if (event.detail) throw new Error(event.detail);
    if (event.report) return showResult(event);
    Object.assign(byId("progress"), { max: event.total, value: event.done });
    fill(byId("status"), `${number(event.done)} of ${count(event.total, "essay")} scored`);
  }
  throw new Error("The server stopped before it had finished. Check that it is still running.");
}

form.onsubmit = async (event) => {
  event.preventDefault();
  if (running) return;
  complain();
  setRunning(new AbortController());
  await check(running.signal).catch((error) => running.signal.aborted || complain(error.message));
  setRunning(null);
};
byId("cancel").onclick = () => running.abort();
// The results exist nowhere else.
addEventListener("beforeunload", (event) => (running || unsaved) && event.preventDefault());
