//! The differences between Linux, macOS and Windows that concern a process.

use std::{fs::File, io, process::Command};

/// Gives `XDG_RUNTIME_DIR` its usual value where it has none, as in containers. Mesa looks for a
/// Wayland display even for headless work, and libwayland then prints an error.
///
/// # Safety
///
/// No other thread may be running.
pub unsafe fn assume_runtime_folder() {
    #[cfg(target_os = "linux")]
    {
        const NAME: &str = "XDG_RUNTIME_DIR";
        if !std::env::var_os(NAME).is_some_and(|folder| std::path::Path::new(&folder).has_root()) {
            // SAFETY: `getuid` has no conditions, and no other thread reads the environment.
            unsafe { std::env::set_var(NAME, format!("/run/user/{}", libc::getuid())) };
        }
    }
}

/// Waits until a file is on its disk, where the file system can promise that.
pub fn sync(file: &File) -> io::Result<()> {
    where_supported(file.sync_all())
}

/// Network shares and FUSE lack some operations, such as macOS's full sync. That is no failure.
pub fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    #[cfg(unix)]
    const UNSUPPORTED: &[i32] = &[libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY, libc::EINVAL];
    // These are ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    const UNSUPPORTED: &[i32] = &[1, 50];
    outcome.or_else(|error| {
        let is_unsupported = error.kind() == io::ErrorKind::Unsupported
            || error.raw_os_error().is_some_and(|code| UNSUPPORTED.contains(&code));
        if is_unsupported { Ok(()) } else { Err(error) }
    })
}

/// A child process that opens no console window of its own.
pub fn windowless(program: &str) -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command
}

/// Closes the console if Windows made it for this process alone, as it does on a double click.
/// Returns whether it did. The program has to be a console program, or shells would not wait for it.
pub fn leave_own_console() -> bool {
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Console as console;
        let mut processes = [0; 2];
        // SAFETY: the list has the length that is given. The standard handles close with the console and their
        // numbers will be reused, so they are unset. Rust drops writes to an unset handle.
        unsafe {
            let has_left = console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1
                && console::FreeConsole() != 0;
            if has_left {
                console::SetStdHandle(console::STD_INPUT_HANDLE, std::ptr::null_mut());
                console::SetStdHandle(console::STD_OUTPUT_HANDLE, std::ptr::null_mut());
                console::SetStdHandle(console::STD_ERROR_HANDLE, std::ptr::null_mut());
            }
            has_left
        }
    }
    #[cfg(not(windows))]
    false
}

/// Calls `handler` on Ctrl-C, on a request to terminate, and when the terminal is closed.
pub fn on_interrupt(handler: impl Fn() + Send + Sync + 'static) -> io::Result<()> {
    let handler = std::sync::Arc::new(handler);
    #[cfg(windows)]
    let on_close = handler.clone();
    ctrlc::set_handler(move || handler()).map_err(io::Error::other)?;
    #[cfg(windows)]
    console_closing::delay(on_close)?;
    Ok(())
}

/// Windows ends a process as soon as the handler for its console's closing returns, and ctrlc's
/// returns at once. This one never does, which leaves about five seconds to save and exit.
#[cfg(windows)]
mod console_closing {
    use std::{
        io,
        sync::{Arc, OnceLock},
    };

    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };

    static HANDLER: OnceLock<Arc<dyn Fn() + Send + Sync>> = OnceLock::new();

    extern "system" fn on_event(event: u32) -> i32 {
        let is_key = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
        let Some(handler) = HANDLER.get().filter(|_| !is_key) else { return false.into() };
        handler();
        loop {
            std::thread::park();
        }
    }

    /// Windows calls the handler that was added last first.
    pub fn delay(handler: Arc<dyn Fn() + Send + Sync>) -> io::Result<()> {
        _ = HANDLER.set(handler);
        // SAFETY: `on_event` has a handler's signature and lives as long as the process.
        match unsafe { SetConsoleCtrlHandler(Some(on_event), true.into()) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_file_system_lacks_is_no_failure_and_a_full_disk_is() {
        assert!(where_supported(Err(io::ErrorKind::Unsupported.into())).is_ok());
        assert!(where_supported(Err(io::ErrorKind::StorageFull.into())).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_file_that_cannot_be_synced_counts_as_written() {
        let (_reader, writer) = io::pipe().unwrap();
        let file = File::from(std::os::fd::OwnedFd::from(writer));
        assert!(file.sync_all().is_err() && sync(&file).is_ok());
        assert!(where_supported(Err(io::Error::from_raw_os_error(libc::ENOTSUP))).is_ok());
        assert!(where_supported(Err(io::Error::from_raw_os_error(libc::EIO))).is_err());
    }
}
