//! Files in a browser. A path with a folder is in the site's storage. A bare name is the user's own
//! file: to read it is to read what they picked or dropped, and to write it is to download it.

use std::{
    any::Any,
    cell::RefCell,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use js_sys::Uint8Array;
use wasm_bindgen::closure::Closure;

use super::{Job, js};
use crate::platform::{AppendFile, Disk};

/// Runs each job in one storage transaction, during which no other tab can change the storage.
#[derive(Default)]
pub struct Worker;

impl Worker {
    pub fn push(&self, job: Job) {
        js::in_transaction(Closure::once_into_js(job));
    }
}

/// Makes some bytes readable under a bare name.
pub fn receive(name: &str, bytes: &[u8]) {
    js::receive(name, bytes.into());
}

fn contents(path: &Path) -> io::Result<Uint8Array> {
    Ok(js::read_file(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?)
}

fn deliver(path: &Path, bytes: Uint8Array) {
    match path.to_string_lossy() {
        stored if stored.contains('/') => js::write_file(&stored, Some(bytes)),
        name => js::download(&name, bytes),
    }
}

pub struct FileSystem;

impl Disk for FileSystem {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let bytes = Some(contents(path)?).filter(|bytes| u64::from(bytes.length()) <= limit);
        Ok(bytes.ok_or(io::ErrorKind::FileTooLarge)?.to_vec())
    }

    fn read_end(&self, path: &Path, count: u64) -> io::Result<(u64, Vec<u8>)> {
        let bytes = contents(path)?;
        let length = bytes.length();
        Ok((length.into(), bytes.subarray(length.saturating_sub(count as u32), length).to_vec()))
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        Duration::try_from_secs_f64(js::age_of_file(&path.to_string_lossy())? / 1000.0).ok()
    }

    fn replace(
        &self,
        path: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let file = AtomicFile::create(path)?;
        fill(&mut file.file())?;
        file.commit()
    }

    fn append_to(&self, path: &Path) -> io::Result<Box<dyn AppendFile>> {
        Ok(Box::new(StoredAppendFile(path.to_string_lossy().into())))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        contents(from).map(|_| js::rename_file(&from.to_string_lossy(), &to.to_string_lossy()))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        js::write_file(&path.to_string_lossy(), None);
        Ok(())
    }

    fn exists(&self, path: &Path) -> bool {
        contents(path).is_ok()
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        let name =
            |path: String| Some(Path::new(&path).strip_prefix(folder).ok()?.to_str()?.into());
        Ok(js::stored_paths().into_iter().filter_map(name).collect())
    }

    /// There is nothing to lock, because a [`Worker`]'s transaction already keeps other tabs out.
    fn lock_folder(&self, _: &Path) -> io::Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    fn hold(&self, name: &Path) -> Box<dyn Any + Send> {
        Box::new(Held(js::hold(&name.to_string_lossy())))
    }

    fn is_held(&self, name: &Path) -> bool {
        js::is_held(&name.to_string_lossy())
    }

    fn when_stored(&self, folder: &Path, then: Box<dyn FnOnce(bool) + Send>) {
        js::when_stored(&folder.to_string_lossy(), Closure::once_into_js(then));
    }
}

/// The number of a lock.
struct Held(u32);

impl Drop for Held {
    fn drop(&mut self) {
        js::release(self.0);
    }
}

struct StoredAppendFile(String);

impl Write for StoredAppendFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        js::append_to_file(&self.0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AppendFile for StoredAppendFile {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file that stays in memory until it is complete.
pub struct AtomicFile {
    draft: Draft,
    destination: PathBuf,
}

#[derive(Default)]
pub struct Draft(RefCell<Vec<u8>>);

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { draft: Draft::default(), destination: path.into() })
    }

    pub fn file(&self) -> &Draft {
        &self.draft
    }

    pub fn commit(self) -> io::Result<()> {
        deliver(&self.destination, self.draft.0.take().as_slice().into());
        Ok(())
    }
}

impl Write for &Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut draft = self.0.borrow_mut();
        draft.try_reserve(bytes.len())?;
        draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
