//! Tells the shell of a panic. Otherwise it would see only a trap, which has neither a message nor a place.

use std::cell::RefCell;
use std::panic::PanicHookInfo;

use js_sys::Function;
use wasm_bindgen::prelude::*;

thread_local! {
    /// A hook must be `Send`, and a JavaScript function is not, so the hook finds it here.
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Calls `listener` with each panic's message and its place in the source, just before the trap.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(description: string) => void")] listener: Function,
) {
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(report));
}

fn report(panic: &PanicHookInfo) {
    let message = panic.payload_as_str().unwrap_or("no message");
    let description = match panic.location() {
        Some(place) => format!("{message}, at {place}"),
        None => message.to_string(),
    };
    if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
        // If the listener fails too, there is nobody left to tell.
        let _ = listener.call1(&JsValue::UNDEFINED, &description.into());
    }
}
