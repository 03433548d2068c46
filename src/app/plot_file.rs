//! The window's plot as a table or a picture.

use std::{io::Write, path::Path};

use crate::{
    analysis::{CSV_COLUMNS, Chart, CsvRow, SampleFormat, write_svg},
    controller::StatusReport,
    platform::Disk,
    storage::StorageError,
};

pub fn save(
    disk: &dyn Disk,
    path: &Path,
    StatusReport { plot, setup, .. }: &StatusReport,
) -> Result<(), StorageError> {
    let mut fill = |out: &mut dyn Write| {
        if SampleFormat::for_path(path) == Some(SampleFormat::Svg) {
            let mut chart = Chart::new(setup.rule.to_string());
            chart.add(&plot.samples);
            chart.breaks.clone_from(&plot.breaks);
            return write_svg(
                &format!("{}, {}, seed {}.", setup.size, setup.edges, setup.seed),
                &[chart],
                out,
            );
        }
        writeln!(out, "{CSV_COLUMNS}")?;
        plot.samples.iter().try_for_each(|sample| writeln!(out, "{}", CsvRow(sample)))
    };
    disk.replace(path, &mut fill).map_err(StorageError::writing(path))
}
