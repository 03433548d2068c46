//! The card and the Markdown table, made from reports whose figures the tests choose.

use super::{
    card::CARD_WIDTH,
    report::{BenchReport, Results, Score},
};
use crate::{bench::Workload, engine::AdapterSummary};

fn row(workload: &Workload, rate: f64) -> Score {
    let size = workload.size();
    Score {
        name: workload.name().into(),
        rule: String::new(),
        width: size.width(),
        height: size.height(),
        generations: workload.generations(),
        seconds: vec![1.0],
        generations_per_second: rate,
        spread: None,
        cell_updates_per_second: rate * size.cells() as f64,
        digest: workload.digest().into(),
        verified: Some("stored"),
        noisy: false,
        ratio: None,
    }
}

/// Returns a report in which each engine ran every workload at one rate.
pub fn report_with_rates(gpu: f64, cpu: f64) -> BenchReport {
    let [gpu_engine, cpu_engine] = [gpu, cpu].map(|rate| {
        let rows = |workloads: &[Workload]| workloads.iter().map(|it| row(it, rate)).collect();
        let mut results = Results {
            workloads: rows(Workload::NAMED),
            sweep: rows(Workload::SWEEP),
            ..Default::default()
        };
        results.compute_score();
        results
    });
    let (name, backend, driver) = ("Some GPU".into(), "vulkan".into(), "1.0".into());
    let adapter = Some(AdapterSummary { name, backend, driver, kind: "discrete", software: false });
    BenchReport { gpu_engine, cpu_engine, adapter, ..BenchReport::of(&[]) }
}

#[test]
fn what_is_posted_leaves_out_all_that_could_name_a_user() {
    let plain =
        BenchReport { os: "Linux, kernel 6.1, x86_64".into(), ..report_with_rates(9.0, 4.0) };
    let personal = BenchReport {
        os: "Linux, kernel 6.1-my-laptop, x86_64".into(),
        notes: vec!["cannot read /home/me/driver.json".into()],
        ..plain.clone()
    };
    assert_eq!(personal.markdown(), plain.markdown());
    assert!(personal.card(600) == plain.card(600));
}

#[test]
fn the_table_has_the_figures_and_keeps_a_drivers_name_as_text() {
    let mut report = report_with_rates(2000.0, 500.0);
    report.adapter.as_mut().unwrap().name = "A|B <b>\n*漢*".into();
    let table = report.markdown();
    for line in [
        r"| GPU | A\|B \<b\> \*漢\* · vulkan · 1.0 | **2000** | 2.05 G |",
        "| default | 500x500 | 2000 | 500 M | - | 500 | 125 M | - |",
        "| **This machine: CPU engine** | **500** |",
        "Digests verified: 22 of 22 timed runs ended with the right world.",
    ] {
        assert!(table.lines().any(|it| it == line), "{line} in\n{table}");
    }
    assert_eq!(report.card(CARD_WIDTH).size(), [1600, 900]);
}

#[test]
fn each_fact_of_a_report_shows_on_its_card() {
    let usual = report_with_rates(2000.0, 500.0);
    let changes: [fn(&mut BenchReport); 8] = [
        |it| it.cpu_engine.workloads[0].noisy = true,
        |it| it.cpu.push('X'),
        |it| it.adapter.as_mut().unwrap().software = true,
        |it| it.gpu_engine.score = Some(2001.0),
        |it| it.cpu_engine.sweep[2].cell_updates_per_second *= 1.5,
        |it| it.cpu_engine.workloads[0].verified = None,
        |it| [&mut it.gpu_engine, &mut it.cpu_engine].into_iter().for_each(|it| it.sweep.clear()),
        |it| [&mut it.gpu_engine, &mut it.cpu_engine].into_iter().for_each(|it| it.score = None),
    ];
    let card = usual.card(600);
    for (i, change) in changes.into_iter().enumerate() {
        let mut report = usual.clone();
        change(&mut report);
        assert!(report.card(600) != card, "change {i}");
    }
}
