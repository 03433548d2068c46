//! The window's plot as a table or a picture.

use std::{io::Write, path::Path};

use crate::{
    analysis::{CSV_COLUMNS, Chart, CsvRow, Sheet, write_svg},
    controller::Report,
    platform::Disk,
    storage::StoreError,
};

pub fn save(
    disk: &dyn Disk,
    path: &Path,
    Report { measured, setup, .. }: &Report,
) -> Result<(), StoreError> {
    let mut fill = |out: &mut dyn Write| {
        if Sheet::for_path(path) == Some(Sheet::Svg) {
            let mut chart = Chart::new(setup.rule.to_string());
            chart.add(&measured.samples);
            chart.breaks.clone_from(&measured.breaks);
            return write_svg(
                &format!("{}, {}, seed {}.", setup.size, setup.edges, setup.seed),
                &[chart],
                out,
            );
        }
        writeln!(out, "{CSV_COLUMNS}")?;
        measured.samples.iter().try_for_each(|sample| writeln!(out, "{}", CsvRow(sample)))
    };
    disk.replace(path, &mut fill).map_err(StoreError::writing(path))
}
