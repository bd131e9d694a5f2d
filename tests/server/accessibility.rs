//! Checking a page with axe-core. It is not part of the project: `DEVIAS_AXE` names its `axe.min.js`.

use std::io::Write;
use std::sync::LazyLock;

use crate::browser::Tab;

static AXE: LazyLock<Option<String>> = LazyLock::new(|| {
    let Some(file) = std::env::var_os("DEVIAS_AXE") else {
        assert!(std::env::var_os("DEVIAS_NEEDS_BROWSER").is_none(), "DEVIAS_AXE does not name axe.min.js");
        // The test harness would swallow `eprintln!`.
        _ = writeln!(
            std::io::stderr(),
            "skipped the accessibility checks: DEVIAS_AXE does not name axe.min.js"
        );
        return None;
    };
    Some(std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("DEVIAS_AXE is {file:?}: {error}")))
});

/// Runs axe's usual rules, which are WCAG 2.1 A and AA and its best practices, and WCAG 2.2's rule on the size of targets.
const CHECK: &str = "
    const rules = { 'target-size': { enabled: true } };
    const results = axe.run({ rules, resultTypes: ['violations'] });
    return results.then(({ violations }) => violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 120)}: ${node.failureSummary.replace(/\\s+/g, ' ')}`)));
";

impl Tab {
    /// Returns what axe-core finds wrong with the page as it is now. Without axe-core the list is empty.
    pub async fn accessibility_faults(&self) -> Vec<String> {
        let Some(axe) = &*AXE else { return Vec::new() };
        if self.run("return !window.axe").await == true {
            self.run(axe).await;
        }
        serde_json::from_value(self.run(CHECK).await).unwrap()
    }
}
