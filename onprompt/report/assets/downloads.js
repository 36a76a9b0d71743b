// The CSV and the report's own file, each with the teacher's decisions in it.

/** As onprompt writes any other cell: quoted where it must be, and never a formula. */
function csvCell(text) {
  const inert = /^(?:[\t\r]|\s*[-=+@－＝＋＠])/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function downloadCsv({ report, essays, decisions }) {
  const added = (essay) => [...["confirmed", "dismissed"].map((each) => decisions.named(essay, each).join(";")), decisions.comment(essay)];
  const lines = essays.map((essay) => [essay.csv, ...added(essay).map(csvCell)].join(","));
  save("scores.csv", "text/csv", "\ufeff", [report.csvHeader, ...lines, ""].join("\r\n"));
  decisions.atRisk = false;
}

/** `html` is the report's file as it was before any script ran. */
function saveReport({ html, decisions }) {
  const start = html.search(/id="saved-decisions">\{/) + 'id="saved-decisions">'.length;
  const data = JSON.stringify(decisions.all()).replaceAll("<", "\\u003c");
  save("report.html", "text/html", html.slice(0, start), data, html.slice(html.indexOf("<", start)));
  decisions.atRisk = false;
}
