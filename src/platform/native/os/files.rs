//! The file system.

use std::{
    any::Any,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    atomic::{AtomicFile, resolve_links},
    process,
};
use crate::platform::{AppendFile, Disk};

impl AppendFile for File {
    fn sync(&mut self) -> io::Result<()> {
        process::sync(self)
    }
}

pub struct FileSystem;

impl Disk for FileSystem {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let within = |length| (length <= limit).then_some(()).ok_or(io::ErrorKind::FileTooLarge);
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            within(file.metadata()?.len())?;
            Box::new(file)
        };
        // A pipe has no length. One byte over the limit is enough to have it refused.
        let mut bytes = Vec::new();
        within(source.take(limit + 1).read_to_end(&mut bytes)? as u64)?;
        Ok(bytes)
    }

    fn read_end(&self, path: &Path, count: u64) -> io::Result<(u64, Vec<u8>)> {
        // Opening a pipe would wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (mut file, mut end) = (File::open(path)?, Vec::new());
        let length = file.metadata()?.len();
        file.seek(SeekFrom::Start(length.saturating_sub(count)))?;
        file.take(count).read_to_end(&mut end)?;
        Ok((length, end))
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        path.metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    fn replace(
        &self,
        path: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        AtomicFile::write(path, fill)
    }

    fn append_to(&self, path: &Path) -> io::Result<Box<dyn AppendFile>> {
        Ok(Box::new(File::options().append(true).open(path)?))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        resolve_links(path)
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into();
        fs::read_dir(folder)?.map(|entry| entry.map(name)).collect()
    }

    fn lock_folder(&self, folder: &Path) -> io::Result<Box<dyn Any>> {
        fs::create_dir_all(folder)?;
        if let Ok(itself) = File::open(folder)
            && itself.lock().is_ok()
        {
            return Ok(Box::new(itself));
        }
        // Windows and network shares lock only files.
        let lock =
            File::options().append(true).read(true).create(true).open(folder.join(".lock"))?;
        // Where a file system has no locks, going on without one is better than never saving.
        _ = lock.lock();
        Ok(Box::new(lock))
    }

    fn hold(&self, name: &Path) -> Box<dyn Any + Send> {
        let file = File::create(name).ok().filter(|file| file.try_lock().is_ok());
        Box::new(file.map(|file| Held { path: name.into(), _lock: file }))
    }

    fn is_held(&self, name: &Path) -> bool {
        let is_locked = |file: File| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        let is_held = File::options().write(true).open(name).is_ok_and(is_locked);
        if !is_held {
            // A process that was killed leaves its file behind.
            _ = fs::remove_file(name);
        }
        is_held
    }
}

/// An empty file that is locked.
struct Held {
    path: PathBuf,
    _lock: File,
}

impl Drop for Held {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_on_a_folder_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let counter = folder.path().join("counter");
        let count = || {
            let _lock = FileSystem.lock_folder(folder.path()).unwrap();
            let so_far = fs::read(&counter).unwrap_or_default();
            std::thread::yield_now();
            fs::write(&counter, [&so_far[..], b"|"].concat()).unwrap();
        };
        std::thread::scope(|threads| {
            (0..4).for_each(|_| _ = threads.spawn(|| (0..50).for_each(|_| count())))
        });
        assert_eq!(fs::read(&counter).unwrap().len(), 200);
    }
}
