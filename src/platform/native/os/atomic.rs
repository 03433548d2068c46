//! Replacing a file in one step.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, PersistError};

use super::process::{sync, where_supported};

const DRAFT_PREFIX: &str = ".sporelife-";
const DRAFT_SUFFIX: &str = ".draft";

/// What an [`AtomicFile`] is written to.
pub type Draft = File;

/// A file that is written beside its destination and takes its place only when it is complete.
/// Dropping it leaves the destination as it was.
pub struct AtomicFile {
    draft: NamedTempFile,
    /// The destination, with symbolic links followed.
    destination: PathBuf,
}

impl AtomicFile {
    /// Fails at once for a destination that is sure to fail later.
    pub fn create(path: &Path) -> io::Result<Self> {
        let destination = resolve_links(path)?;
        let folder = destination.parent().unwrap_or(&destination);
        if !folder.is_dir() {
            let problem = format!("the folder {} does not exist", folder.display());
            return Err(io::Error::other(problem));
        }
        remove_abandoned_drafts(folder);
        let draft = new_draft(folder)?;
        match fs::metadata(&destination) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(old) => where_supported(draft.as_file().set_permissions(old.permissions()))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Self { draft, destination })
    }

    pub fn write(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let file = Self::create(path)?;
        let mut out = BufWriter::new(file.file());
        fill(&mut out).and_then(|()| out.flush())?;
        drop(out);
        file.commit()
    }

    pub fn file(&self) -> &Draft {
        self.draft.as_file()
    }

    /// Returns the temporary file's absolute path, for a child process to write to.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// If the file cannot take its destination's place, as on Windows while a player has the old one
    /// open, it is kept beside it, and the error says where.
    pub fn commit(self) -> io::Result<()> {
        sync(self.draft.as_file())?;
        self.draft.persist(&self.destination).map(drop).map_err(|PersistError { error, file }| {
            let kept = keep_beside(file, &self.destination);
            io::Error::new(
                error.kind(),
                format!("{error}; the new file is kept as {}", kept.display()),
            )
        })
    }
}

/// The absolute path that a chain of links ends at, whether or not there is a file there.
pub fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Makes a temporary file, which is marked as in use by a lock on Unix, and on Windows by being open.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    loop {
        let draft = builder.tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?;
        // Another process may have removed the file as abandoned before it was locked.
        if !cfg!(unix) || draft.as_file().lock().is_err() || draft.path().exists() {
            return Ok(draft);
        }
    }
}

/// Removes the temporary files that nobody holds, which killed processes left.
fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let rest = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX));
        rest.is_some_and(|rest| rest.ends_with(DRAFT_SUFFIX))
            && entry.metadata().is_ok_and(|it| it.is_file() && !it.permissions().readonly())
    };
    let mut alone = File::options();
    alone.write(true);
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(
        &mut alone,
        windows_sys::Win32::Storage::FileSystem::FILE_SHARE_DELETE,
    );
    for draft in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if let Ok(file) = alone.open(draft.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(draft.path());
        }
    }
}

/// Gives a finished temporary file the first free name of `NAME-1.EXT`, `NAME-2.EXT` and so on. Failing that it
/// stays where it is, read-only so that it is not removed as abandoned. Returns its path.
fn keep_beside(mut draft: NamedTempFile, destination: &Path) -> PathBuf {
    draft.disable_cleanup(true);
    let numbered = |number: u32| {
        let mut name = destination.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        let extension = destination.extension().unwrap_or_default();
        destination.with_file_name(name).with_added_extension(extension)
    };
    let free =
        (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    let Err(PersistError { file: draft, .. }) = draft.persist_noclobber(&free) else { return free };
    if let Ok(mut permissions) = draft.as_file().metadata().map(|file| file.permissions()) {
        permissions.set_readonly(true);
        _ = draft.as_file().set_permissions(permissions);
    }
    draft.path().into()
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

    #[test]
    fn a_dead_process_s_draft_is_swept_away_and_a_living_one_s_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [dead, other] =
            [".sporelife-aB3xYz.draft", ".sporelife-backup"].map(|name| folder.path().join(name));
        let living = AtomicFile::create(&folder.path().join("slow")).unwrap();
        [&dead, &other].iter().for_each(|path| fs::write(path, "half").unwrap());
        AtomicFile::write(&folder.path().join("quick"), |_| Ok(())).unwrap();
        assert!(!dead.exists() && other.exists());
        living.commit().unwrap();
    }

    #[cfg(unix)]
    #[test]
    fn a_write_through_a_dangling_link_makes_the_file_that_it_names() {
        let folder = tempfile::tempdir().unwrap();
        let [link, circle] = ["link", "circle"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("real", &link).unwrap();
        AtomicFile::write(&link, |out| out.write_all(b"new")).unwrap();
        assert!(link.is_symlink() && fs::read(folder.path().join("real")).unwrap() == b"new");
        std::os::unix::fs::symlink("circle", &circle).unwrap();
        assert!(AtomicFile::create(&circle).is_err() && circle.is_symlink());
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
