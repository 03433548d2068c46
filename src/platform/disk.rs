//! File storage. Every call may block, so the controller makes them in the background.

use std::{
    any::Any,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

pub trait Disk: Send + Sync {
    /// Fails with [`io::ErrorKind::FileTooLarge`] beyond `limit` bytes. `-` is standard input.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;
    /// The length, and up to `count` bytes from the end.
    fn read_end(&self, path: &Path, count: u64) -> io::Result<(u64, Vec<u8>)>;
    /// How long ago it was last written.
    fn age(&self, path: &Path) -> Option<Duration>;
    /// Writes a whole file. If that fails, any earlier file of that name is unchanged.
    fn replace(
        &self,
        path: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()>;
    fn append_to(&self, path: &Path) -> io::Result<Box<dyn AppendFile>>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    fn exists(&self, path: &Path) -> bool;
    /// Returns the file that writing to `path` would write to.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;
    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>>;
    /// Makes the folder, and keeps other processes from claiming it until the result is dropped.
    fn lock_folder(&self, folder: &Path) -> io::Result<Box<dyn Any>>;
    /// Marks a name as in use until the result is dropped or the process ends, however it ends.
    fn hold(&self, name: &Path) -> Box<dyn Any + Send>;
    /// Whether another window or tab holds it.
    fn is_held(&self, name: &Path) -> bool;

    /// Calls `then` with whether the recent writes in a folder are stored durably. A browser finds that out
    /// only after the writes have returned.
    fn when_stored(&self, _folder: &Path, then: Box<dyn FnOnce(bool) + Send>) {
        then(true)
    }
}

/// A file that grows.
pub trait AppendFile: Write + Send {
    fn sync(&mut self) -> io::Result<()>;
}

/// The first of `name(1)`, `name(2)` and so on that is not taken.
pub fn first_free(is_taken: impl Fn(&Path) -> bool, name: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(name).find(|path| !is_taken(path)).unwrap_or_default()
}
