//! Formats a report as Markdown tables, for a forum or an issue.

use super::{
    numbers::{human, percent},
    report::{BenchReport, Results, Score},
};

impl BenchReport {
    pub fn markdown(&self) -> String {
        let heading = format!("### Sporelife benchmark\n\n{}\n", escaped(&self.describe_run()));
        let parts = [
            heading,
            self.engine_table(),
            format!("{}\n{}\n", self.describe_score(), self.describe_verification()),
            self.rate_table("workload", |results| &results.workloads),
            self.rate_table("size sweep", |results| &results.sweep),
            self.rate_table("steady state", |results| &results.steady),
            self.ranking_markdown(),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn engine_table(&self) -> String {
        let rows = self.engines().into_iter().map(|(engine, results)| {
            let (name, details) = self.describe_hardware(engine);
            let [score, updates] =
                [results.score, results.mean_cell_updates()].map(|it| it.map_or("-".into(), human));
            vec![
                engine.to_string(),
                escaped(&format!("{name} · {details}")),
                format!("**{score}**"),
                updates,
            ]
        });
        table(
            &["engine", "hardware", "score", "cell updates/s"].map(String::from),
            2,
            rows.collect(),
        )
    }

    fn rate_table(&self, title: &str, part: fn(&Results) -> &[Score]) -> String {
        let engines = self.engines();
        let mut header = vec![title.to_owned(), "size".into()];
        for (engine, _) in &engines {
            header.extend([format!("{engine} gens/s"), "cell updates/s".into(), "spread".into()]);
        }
        let rows = self.longest(part).iter().map(|Score { name, width, height, .. }| {
            let figures = engines.iter().flat_map(|(_, results)| {
                let score = part(results).iter().find(|score| score.name == *name);
                score.map_or(["-"; 3].map(String::from), |it| {
                    [
                        human(it.generations_per_second),
                        human(it.cell_updates_per_second),
                        percent(it.spread),
                    ]
                })
            });
            [name.clone(), format!("{width}x{height}")].into_iter().chain(figures).collect()
        });
        table(&header, 1, rows.collect())
    }

    fn ranking_markdown(&self) -> String {
        let rows = self.ranking().into_iter().map(|entry| {
            let stress = if entry.is_reference { "" } else { "**" };
            [escaped(&entry.label), human(entry.score)]
                .map(|it| format!("{stress}{it}{stress}"))
                .into()
        });
        table(&["beside reference results", "score"].map(String::from), 1, rows.collect())
    }
}

/// The columns after the first `text_columns` are aligned to the right. Without rows there is no table.
fn table(header: &[String], text_columns: usize, rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let rule = (0..header.len()).map(|i| if i < text_columns { "---" } else { "--:" }.into());
    let lines = [header.to_vec(), rule.collect()].into_iter().chain(rows);
    lines.map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

/// Keeps the names that a driver or a system gives from being read as markup.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend("\\`*_[]<>|~&".contains(character).then_some('\\'));
        escaped.push(if character.is_control() { ' ' } else { character });
    }
    escaped
}
