//! The report as Markdown, which reads well in a terminal and can be pasted into an issue.

use super::report::{Report, Row};
use super::verdict;
use crate::cli::output::{backend_label, format_bytes, format_distance};

const COLUMNS: [&str; 8] =
    ["scene", "bodies", "ms / step", "spread", "memory", "sink", "penetration", "joint gap"];
const BASELINE_COLUMNS: [&str; 2] = ["baseline", "change"];

pub fn lines(report: &Report) -> Vec<String> {
    let paragraphs = [facts(report), table(report), errors(report), conclusion(report)];
    let title = vec![format!("### Flotsam {} benchmark", env!("CARGO_PKG_VERSION"))];
    let paragraphs = [title].into_iter().chain(paragraphs).filter(|lines| !lines.is_empty());
    Vec::from_iter(paragraphs).join(&String::new())
}

/// Three significant digits, or the whole milliseconds.
pub fn format_ms(ms: f64) -> String {
    let decimals = (2.0 - ms.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{ms:.decimals$}")
}

fn facts(report: &Report) -> Vec<String> {
    let Report { arguments, machine, verdict, .. } = report;
    let mut lines = vec![
        format!("- OS: {}", plain(&machine.os)),
        format!("- CPU: {}", plain(&machine.cpu)),
        format!("- Backend: {}", plain(&backend_label(&machine.backend))),
    ];
    lines.extend(machine.api.map(|api| format!("- API: {api}")));
    lines.extend(machine.driver.as_ref().map(|driver| format!("- Driver: {}", plain(driver))));
    let verdict = match verdict {
        None if machine.backend.gpu => "not run".into(),
        None => "not run, as it needs a GPU adapter".into(),
        Some(Ok(())) => {
            format!("PASSED on small {}", verdict::SCENES.map(|(name, _)| code(name)).join(", "))
        }
        Some(Err(failure)) => {
            format!("**FAILED** in {}: {}", code(&failure.command), code(&failure.problem))
        }
    };
    lines.push(format!("- GPU against the CPU reference: {verdict}"));
    let warm_up = match arguments.skip {
        Some(steps) => format!("the first {steps}"),
        None => "the contacts have formed".into(),
    };
    let sleeps = report.rows.iter().any(|row| row.case.settings.get_sleep());
    let sleep = if sleeps { "on" } else { "off" };
    let steps = match arguments.steps {
        1 => "1 step".into(),
        count => format!("{count} steps"),
    };
    lines.push(format!("- Timed: {steps} after {warm_up}, with sleep {sleep}"));
    if arguments.worlds > 1 {
        lines
            .push(format!("- Worlds: {} in each row, whose bodies are added up", arguments.worlds));
    }
    if !arguments.set.is_empty() {
        let overrides = Vec::from_iter(arguments.set.iter().map(|text| code(text)));
        lines.push(format!("- Overrides: {}", overrides.join(", ")));
    }
    if cfg!(debug_assertions) {
        lines.push("- **This is a debug build**, which is slower than a release".into());
    }
    lines
}

fn table(report: &Report) -> Vec<String> {
    let has_baseline = report.baseline.is_some();
    let header = COLUMNS.iter().chain(BASELINE_COLUMNS.iter().filter(|_| has_baseline));
    let mut rows = vec![Vec::from_iter(header.map(|&name| name.to_owned()))];
    rows.extend(report.rows.iter().map(|row| cells(row, report.arguments.tolerance)));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = Vec::from_iter((0..rows[0].len()).filter_map(width));
    let rule = widths.iter().enumerate().map(|(column, &width)| match column {
        0 => "-".repeat(width),
        _ => format!("{:->width$}", ":"),
    });
    rows.insert(1, rule.collect());
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column == 0 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        format!("| {} |", Vec::from_iter(padded).join(" | "))
    };
    rows.iter().map(line).collect()
}

/// The cells of `COLUMNS`, and then those of `BASELINE_COLUMNS`.
fn cells(row: &Row, tolerance: f64) -> Vec<String> {
    // A bar ends a cell even inside a code span.
    let mut cells = vec![code(&row.case.name).replace('|', "\\|"), row.case.bodies.to_string()];
    if let Some(measured) = row.measurement() {
        let joint_gap = Some(measured.summary.max_joint_error).filter(|&gap| gap > 0.0);
        cells.extend([
            format_ms(measured.ms_per_step),
            format!("{:.0}%", 100.0 * measured.spread),
            format_bytes(measured.summary.memory_bytes as f64),
            format_distance(measured.max_sink),
            format_distance(measured.summary.max_penetration),
            joint_gap.map(format_distance).unwrap_or_default(),
        ]);
    }
    cells.extend(row.error().map(|(label, _)| label.to_owned()));
    cells.resize(COLUMNS.len(), String::new());
    let bold = if row.has_regressed(tolerance) { "**" } else { "" };
    let change = row.change().map(|change| format!("{bold}{:+.0}%{bold}", 100.0 * change));
    cells.extend([row.old_ms.map(format_ms), change].map(Option::unwrap_or_default));
    cells
}

fn errors(report: &Report) -> Vec<String> {
    let line = |row: &Row| {
        let (label, message) = row.error().filter(|_| !row.is_interrupted())?;
        let (name, bodies) = (code(&row.case.name), row.case.bodies);
        Some(format!("- {name} with {bodies} bodies, {label}: {}", code(&message)))
    };
    report.rows.iter().filter_map(line).collect()
}

fn conclusion(report: &Report) -> Vec<String> {
    let Some(baseline) = &report.baseline else { return Vec::new() };
    let compared = report.rows.iter().filter(|row| row.old_ms.is_some() && !row.is_interrupted());
    let (compared, regressions) = (compared.count(), report.regressions());
    let origin = [("of version", &baseline.version), ("on", &baseline.adapter)]
        .map(|(words, fact)| Some(format!(" {words} {}", plain(fact.as_ref()?))))
        .map(Option::unwrap_or_default)
        .concat();
    let percent = (100.0 * report.arguments.tolerance) as f32;
    vec![format!(
        "Against the baseline{origin}: {}. Slower by over {percent}%, or without a time: \
         {regressions} of {compared} rows.",
        if regressions == 0 { "PASSED" } else { "**FAILED**" }
    )]
}

/// Text that Markdown shows as it is: in a code span, if it has anything that could be markup.
fn plain(text: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || " .,:()/+-'_".contains(letter);
    // Emphasis takes two underscores, so x86_64 is safe.
    let is_plain = text.chars().all(is_safe) && text.matches('_').count() < 2;
    if is_plain { text.to_owned() } else { code(text) }
}

/// A code span on one line, fenced by more backticks than the text has in a row.
fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}
