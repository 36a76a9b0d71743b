const embedded = (id) => JSON.parse(byId(id).textContent);
showReport(byId("report"), embedded("report-data"), {
  html: `<!doctype html>\n${document.documentElement.outerHTML}`,
  saved: embedded("saved-decisions"),
});
