showReport(byId("report"), JSON.parse(byId("report-data").textContent));
