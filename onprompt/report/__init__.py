"""The HTML report: one file that works offline. The server shows the same views. See docs/web.md."""

from onprompt.report.file import check_report, write_report

__all__ = ["check_report", "write_report"]
