"""The lines of a dictionary file that list one name under another, its *heading*.

    # 林黛玉<TAB>=<TAB>黛玉

A merge changes what is counted together and never a span, so it has the form of a comment.
"""

import re
from collections.abc import Mapping

_MERGE_LINE = re.compile(r"# ([^\t\n]+)\t=\t([^\t\r\n]+)")


def merge_line(name: str, heading: str) -> str:
    return f"# {name}\t=\t{heading}"


def headings_in(lines: str) -> dict[str, str]:
    """Gives each name that the lines merge its heading. The first line about a name wins."""
    merges = dict(reversed(_MERGE_LINE.findall(lines)))
    headings: dict[str, str] = {}
    for name in merges:
        # A chain is followed once, as far as a name whose heading is known. A circle is one entry.
        chain = set()
        while name in merges and name not in headings and name not in chain:
            chain.add(name)
            name = merges[name]
        headings |= dict.fromkeys(chain, headings.get(name, name))
    return {name: heading for name, heading in headings.items() if name != heading}


def last_heading(name: str, merges: Mapping[str, str]) -> str:
    """Follows merges from `name` to the heading that is not merged itself."""
    seen = set()
    while name in merges and name not in seen:
        seen.add(name)
        name = merges[name]
    return name
