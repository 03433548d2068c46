//! Bindings to the functions of `web/src/platform/host.js`.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#host")]
extern "C" {
    #[wasm_bindgen(js_name = randomSeed)]
    pub fn random_seed() -> u32;
    #[wasm_bindgen(js_name = describeBrowser)]
    pub fn describe_os() -> String;
    #[wasm_bindgen(js_name = describeCpu)]
    pub fn describe_cpu() -> String;
    #[wasm_bindgen(js_name = hasLittleMemory)]
    pub fn has_little_memory() -> bool;
    #[wasm_bindgen(js_name = ownPage)]
    pub fn own_page() -> String;
    #[wasm_bindgen(js_name = ownAddress)]
    pub fn own_address() -> String;
    #[wasm_bindgen(js_name = newCanvas)]
    pub fn new_canvas() -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = hasLostContext)]
    pub fn has_lost_context(canvas: &web_sys::HtmlCanvasElement) -> bool;

    #[wasm_bindgen(js_name = nextTask)]
    pub fn next_task() -> Promise;
    #[wasm_bindgen(js_name = untilShown)]
    pub fn until_shown() -> Option<Promise>;

    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(path: &str) -> Option<Uint8Array>;
    /// Returns the age in milliseconds.
    #[wasm_bindgen(js_name = ageOfFile)]
    pub fn age_of_file(path: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = writeFile)]
    pub fn write_file(path: &str, bytes: Option<Uint8Array>);
    #[wasm_bindgen(js_name = appendToFile)]
    pub fn append_to_file(path: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = renameFile)]
    pub fn rename_file(from: &str, to: &str);
    #[wasm_bindgen(js_name = storedPaths)]
    pub fn stored_paths() -> Vec<String>;
    #[wasm_bindgen(js_name = inTransaction)]
    pub fn in_transaction(job: JsValue);
    #[wasm_bindgen(js_name = whenStored)]
    pub fn when_stored(folder: &str, then: JsValue);
    /// Takes a lock, and returns the number that releases it.
    pub fn hold(name: &str) -> u32;
    pub fn release(number: u32);
    #[wasm_bindgen(js_name = isHeld)]
    pub fn is_held(name: &str) -> bool;
    #[wasm_bindgen(js_name = askToPersist)]
    pub fn ask_to_persist();
    /// Opens the picker at once. The promise gives the file's name, if one was picked.
    pub fn pick() -> Promise;
    pub fn receive(name: &str, bytes: Uint8Array);
    pub fn download(name: &str, bytes: Uint8Array);

    /// Call this during the user's event if the text to copy will only be ready after it.
    #[wasm_bindgen(js_name = reserveClipboard)]
    pub fn reserve_clipboard();
    #[wasm_bindgen(js_name = writeClipboard)]
    pub fn write_clipboard(text: &str, is_in_event: bool);
    /// Requests the clipboard at once. The promise gives its text, if the browser allows that.
    #[wasm_bindgen(js_name = readClipboard)]
    pub fn read_clipboard() -> Promise;

    pub type Codec;
    #[wasm_bindgen(js_name = encodesVideo)]
    pub fn encodes_video() -> bool;
    #[wasm_bindgen(catch, js_name = openCodec)]
    pub async fn open_codec(width: u32, height: u32, fps: u32) -> Result<JsValue, js_sys::Error>;
    #[wasm_bindgen(catch, method)]
    pub async fn add(this: &Codec, planes: Uint8Array) -> Result<(), js_sys::Error>;
    /// Gives an array of [`Chunk`]s.
    #[wasm_bindgen(catch, method)]
    pub async fn finish(this: &Codec) -> Result<JsValue, js_sys::Error>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Codec);

    pub type Chunk;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &Chunk) -> Vec<u8>;
    #[wasm_bindgen(method, getter, js_name = isKey)]
    pub fn is_key(this: &Chunk) -> bool;
}
