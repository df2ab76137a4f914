"""Reports in a terminal and in a notebook."""

import re
from pathlib import Path


class Shown:
    def __init__(self, text: str, html: str) -> None:
        self._text = text
        self._html = html

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


def html_tables(folder: Path, sections: int | None = None) -> str:
    """The tables of the folder's report.html, up to the end of the first `sections` that have any.

    A user's text is escaped there, so the tags are the report's own.
    """
    page = (folder / "report.html").read_text(encoding="utf-8")
    parts = [part for part in page.split("<h2") if "<table" in part][:sections]
    figures = re.findall(r'<figure>\n<figcaption class="table">.*?</figure>', "".join(parts), re.DOTALL)
    return re.sub("<details>.*?</details>", "", "\n".join(figures), flags=re.DOTALL)
