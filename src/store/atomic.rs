use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, PersistError};

use super::StoreError;
use crate::platform::desktop::{sync, where_supported};

/// A file that is written beside its destination and takes its place only when it is complete.
/// Dropping it leaves the destination as it was.
pub struct AtomicFile {
    draft: NamedTempFile,
    /// As the user named it, and with links followed.
    path: PathBuf,
    destination: PathBuf,
}

impl AtomicFile {
    /// Fails now for anything that can be known to fail later.
    pub fn create(path: &Path) -> Result<Self, StoreError> {
        Self::draft_for(path).map_err(StoreError::writing(path))
    }

    pub fn write(
        path: &Path,
        fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        let file = Self::create(path)?;
        let mut out = BufWriter::new(file.file());
        fill(&mut out).and_then(|()| out.flush()).map_err(StoreError::writing(path))?;
        drop(out);
        file.commit().map(drop)
    }

    fn draft_for(path: &Path) -> io::Result<Self> {
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().unwrap_or(&destination);
        if !folder.is_dir() {
            return Err(io::Error::other(format!(
                "the folder {} does not exist",
                folder.display()
            )));
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".sporelife-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?;
        match fs::metadata(&destination) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(old) => where_supported(draft.as_file().set_permissions(old.permissions()))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Self { draft, path: path.into(), destination })
    }

    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// An absolute path, for a child process to write to.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Returns the file, still open, for whoever goes on appending. If it cannot take its
    /// destination's place, as on Windows while a player has the old one open, it is kept beside it.
    pub fn commit(self) -> Result<File, StoreError> {
        sync(self.draft.as_file()).map_err(StoreError::writing(&self.path))?;
        self.draft.persist(&self.destination).map_err(|PersistError { error: cause, file }| {
            let kept = keep_beside(file, &self.destination);
            StoreError::KeptElsewhere { path: self.path, cause, kept }
        })
    }
}

/// Gives a finished draft the first free name of `NAME-1.EXT`, `NAME-2.EXT` and so on, or failing
/// that leaves it where it is. Returns where it is.
fn keep_beside(mut draft: NamedTempFile, destination: &Path) -> PathBuf {
    draft.disable_cleanup(true);
    let free = super::first_free(|number| {
        let mut name = destination.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        let extension = destination.extension().unwrap_or_default();
        destination.with_file_name(name).with_added_extension(extension)
    });
    draft.persist_noclobber(&free).map_or_else(|error| error.file.path().into(), |_| free)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.spore");
        fs::write(&path, "old").unwrap();
        let outcome = AtomicFile::write(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(outcome.unwrap_err().to_string().contains("no storage space"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_finished_file_that_cannot_take_its_place_is_kept_under_a_name_that_is_told() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip.v2.mp4");
        fs::write(folder.path().join("clip.v2-1.mp4"), "taken").unwrap();
        let outcome = AtomicFile::write(&path, |out| {
            fs::create_dir_all(path.join("in the way"))?;
            out.write_all(b"an hour's work")
        });
        let kept = folder.path().join("clip.v2-2.mp4");
        assert!(outcome.unwrap_err().to_string().ends_with("clip.v2-2.mp4"));
        assert_eq!(fs::read(kept).unwrap(), b"an hour's work");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[cfg(unix)]
    #[test]
    fn a_write_goes_through_a_link_and_keeps_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        AtomicFile::write(&link, |out| out.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
