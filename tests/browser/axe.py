"""Accessibility checks by axe-core."""

from axe_playwright_python.sync_playwright import Axe

SCRIPT = Axe().axe_script
# Axe.run() brings back every rule that passed as well, which takes longer than the checks.
VIOLATIONS = "axe.run({ resultTypes: ['violations'] }).then(results => results.violations)"


def violations(page):
    # Buttons are disabled and dimmed until the page's scripts have loaded.
    page.wait_for_selector("body:not([data-loading])", state="attached")
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {SCRIPT}\n}}")
    return page.evaluate(VIOLATIONS)
