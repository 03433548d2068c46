//! Receives the files that the user opens in the Finder. macOS sends them to the application's delegate, and
//! does not put them on the command line.

use std::{
    ffi::{CStr, OsStr, c_char},
    os::unix::ffi::OsStrExt,
    path::PathBuf,
    sync::Mutex,
};

use objc2::{
    class, ffi, msg_send,
    runtime::{AnyObject, Imp, Sel},
    sel,
};

use crate::platform::lock;

type Receiver = Box<dyn Fn(PathBuf) + Send>;
type OpenUrls = unsafe extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &AnyObject);

static RECEIVER: Mutex<Option<Receiver>> = Mutex::new(None);

/// This must be called on the main thread, after the event loop is built and before it runs.
pub fn on_opened_file(receive: impl Fn(PathBuf) + Send + 'static) {
    // The Finder passes no arguments. AppKit would report those of a shell as files to open.
    if std::env::args_os().len() > 1 {
        return;
    }
    *lock(&RECEIVER) = Some(Box::new(receive));
    // winit needs its own delegate, which lacks this method, so the method is added to that delegate's class.
    // SAFETY: the messages have AppKit's signatures, and the type encoding is that of `OpenUrls`.
    unsafe {
        let application: *mut AnyObject = msg_send![class!(NSApplication), sharedApplication];
        let delegate: *mut AnyObject = msg_send![application, delegate];
        if let Some(delegate) = delegate.as_ref() {
            let class = std::ptr::from_ref(delegate.class()).cast_mut();
            let method = std::mem::transmute::<OpenUrls, Imp>(open_urls);
            ffi::class_addMethod(class, sel!(application:openURLs:), method, c"v@:@@".as_ptr());
        }
    }
}

/// The window shows one world, so only the first of the files is opened.
unsafe extern "C-unwind" fn open_urls(_: &AnyObject, _: Sel, _: &AnyObject, urls: &AnyObject) {
    // SAFETY: AppKit passes an array of URLs, and a URL's path lives until the end of the event.
    let path = unsafe {
        let url: *mut AnyObject = msg_send![urls, firstObject];
        let Some(url) = url.as_ref() else { return };
        let path: *const c_char = msg_send![url, fileSystemRepresentation];
        (!path.is_null()).then(|| CStr::from_ptr(path))
    };
    if let (Some(path), Some(receive)) = (path, &*lock(&RECEIVER)) {
        receive(OsStr::from_bytes(path.to_bytes()).into());
    }
}
