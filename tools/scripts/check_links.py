#!/usr/bin/env python3
"""Checks that each relative link in the named Markdown files leads to a file, and to a heading in it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for link in re.findall(r"\]\(([^):\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {link} leads nowhere"


def main() -> int:
    found = [fault for name in sys.argv[1:] for fault in broken_links(Path(name))]
    print("\n".join(found) or f"links: those of {len(sys.argv) - 1} pages hold")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
