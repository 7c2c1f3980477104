"""Accessibility checks by axe-core. It goes in through the debugger, so the content policy stays on."""

from axe_playwright_python.sync_playwright import Axe


def serious_violations(page):
    """A line for each element with a serious or critical fault, on the page as it now is."""
    return [
        f"{violation['id']}: {node['html'][:160]}: {node['failureSummary']}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
