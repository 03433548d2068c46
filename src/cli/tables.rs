//! The .csv and .svg files of `run` and `sweep`. A table is written as its rows come, however many.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::console::say;
use crate::{
    analysis::{Chart, SampleFormat, write_svg},
    platform::AtomicFile,
    storage::StorageError,
};

pub struct SampleFiles {
    tables: Vec<Table>,
    plots: Vec<PathBuf>,
}

struct Table {
    path: PathBuf,
    /// The table's rows so far, or the first error in writing them.
    rows: io::Result<BufWriter<File>>,
    file: AtomicFile,
}

impl SampleFiles {
    /// Creates the .csv and .svg files among these paths.
    pub fn create(paths: &[PathBuf], columns: &str) -> Result<Self, StorageError> {
        let of_kind =
            |kind| paths.iter().filter(move |path| SampleFormat::for_path(path) == Some(kind));
        let table = |path: &PathBuf| {
            let file = AtomicFile::create(path).map_err(StorageError::writing(path))?;
            Ok(Table {
                path: path.clone(),
                rows: file.file().try_clone().map(BufWriter::new),
                file,
            })
        };
        let tables = of_kind(SampleFormat::Csv).map(table).collect::<Result<_, _>>()?;
        let mut sample_files =
            Self { tables, plots: of_kind(SampleFormat::Svg).cloned().collect() };
        sample_files.add_row(columns);
        Ok(sample_files)
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty() && self.plots.is_empty()
    }

    pub fn add_row(&mut self, row: impl Display) {
        for Table { rows, .. } in &mut self.tables {
            if let Ok(Err(error)) = rows.as_mut().map(|rows| writeln!(rows, "{row}")) {
                *rows = Err(error);
            }
        }
    }

    /// Prints any errors, and returns whether all the files were written.
    pub fn finish(self, heading: &str, charts: &[Chart]) -> bool {
        let report_error = |path: &Path, outcome: io::Result<()>| {
            outcome.map_err(|error| say("error", StorageError::writing(path)(error))).is_ok()
        };
        let mut all_written = true;
        for Table { path, rows, file } in self.tables {
            all_written &= report_error(
                &path,
                rows.and_then(|mut rows| rows.flush()).and_then(|()| file.commit()),
            );
        }
        for path in self.plots {
            all_written &= report_error(
                &path,
                AtomicFile::write(&path, |out| write_svg(heading, charts, out)),
            );
        }
        all_written
    }
}
