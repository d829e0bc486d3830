"""axe-core's verdict on a page."""

from axe_playwright_python.base import AXE_SCRIPT

# Only the violations come back: handing the whole report to Python is slow.
RUN = """within => axe.run(within ?? document, {resultTypes: ["violations"]})
    .then(report => report.violations)"""


def serious_faults(page, within=None):
    """The first few elements that break each serious or critical rule."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return {
        violation["id"]: [node["html"][:120] for node in violation["nodes"][:3]]
        for violation in page.evaluate(RUN, within)
        if violation["impact"] in ("serious", "critical")
    }
