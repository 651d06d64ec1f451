//! Links. The whole experiment travels in the fragment, so no server sees it.
//!
//! A link ends with its version, `&v=1`. That shows when one was cut off, and no chat or mail
//! program takes a final digit for punctuation. Only an unchanged lesson goes without:
//! `#lesson=baird`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::lessons::lesson;
use super::readable::{self, Pair};
use super::{Document, VERSION};
use crate::input::{Edit, InputError, Remedy, Result, limits};

/// Longer readable links are compressed instead.
const LONGEST_READABLE: usize = 700;
/// zlib's default.
const COMPRESSION_LEVEL: u8 = 6;

/// Whether the text starts as an address or a fragment does, perhaps inside brackets.
pub(crate) fn is_link(text: &str) -> bool {
    let text = text.trim_start_matches(['<', '(']);
    ["#", "http://", "https://", "file://"]
        .iter()
        .any(|start| text.starts_with(start))
}

/// The fragment that opens the experiment, from its `#`.
///
/// It is readable if that form is short and carries the experiment exactly, and else compressed.
pub(crate) fn encode(document: &Document) -> String {
    if document.rows.is_none() {
        let link =
            lesson_link(document).unwrap_or_else(|| with_version(&readable::write(&document.tree)));
        if link.len() <= LONGEST_READABLE && decode(&link).is_ok_and(|read| read == *document) {
            return link;
        }
    }
    with_version(&format!("z={}", pack(document)))
}

/// Names the experiment's lesson, if it has one, and lists what differs from that.
fn lesson_link(document: &Document) -> Option<String> {
    let key = document.tree["lesson"].as_str()?;
    let original = lesson(key).ok()?;
    let changes = readable::write_changes(&original.tree, &document.tree);
    if changes.is_empty() {
        Some(format!("#lesson={key}"))
    } else {
        Some(with_version(&format!("lesson={key}&{changes}")))
    }
}

fn with_version(pairs: &str) -> String {
    format!("#{pairs}&v={VERSION}")
}

/// Reads a link, or its fragment alone.
pub(crate) fn decode(link: &str) -> Result<Document> {
    let (_, fragment) = link
        .split_once('#')
        .ok_or_else(|| InputError::new("link", "it has no experiment after a #"))?;
    let fragment = without_mail_damage(fragment);
    let pairs = Pair::split(&fragment);
    let document = read_pairs(&pairs);
    let is_unchanged_lesson = pairs.len() == 1 && find(&pairs, "lesson").is_some();
    if find(&pairs, "v").is_some() || is_unchanged_lesson {
        document
    } else {
        Err(cut_off(document.ok()))
    }
}

/// Mail wraps lines and escapes ampersands, and a sentence adds its own punctuation.
fn without_mail_damage(fragment: &str) -> String {
    fragment
        .replace(char::is_whitespace, "")
        .replace("&amp;", "&")
        .trim_end_matches(|c: char| !c.is_alphanumeric())
        .into()
}

/// The key's first value that is not empty.
fn find<'a>(pairs: &[Pair<'a>], key: &str) -> Option<&'a str> {
    pairs
        .iter()
        .find(|pair| pair.key == key && !pair.value.is_empty())
        .map(|pair| pair.value)
}

/// Starts from a packed experiment, a lesson or nothing, and applies the other pairs to that.
fn read_pairs(pairs: &[Pair]) -> Result<Document> {
    let mut document = if let Some(packed) = find(pairs, "z") {
        unpack(packed)?
    } else if let Some(key) = find(pairs, "lesson") {
        lesson(key)?
    } else {
        Document::new(json!({}))
    };
    let settings = pairs.iter().filter(|pair| pair.key != "z");
    readable::apply(settings, &mut document.tree)?;
    Ok(document)
}

/// The error for a link without its version. `partial` is whatever could be read of it.
fn cut_off(partial: Option<Document>) -> InputError {
    let cause = format!("it seems to be cut off: a whole link ends with &v={VERSION}");
    let error = InputError::new("link", cause);
    match partial {
        // A link typed by hand often lacks only its version.
        Some(document) if document.rows.is_none() && document.tree["runs"].is_array() => {
            let open = Remedy::new("Open what is there", [Edit::set("", document.tree)]);
            error.with_remedies([open])
        }
        _ => error,
    }
}

fn pack(document: &Document) -> String {
    let compressed = compress_to_vec_zlib(document.to_json().as_bytes(), COMPRESSION_LEVEL);
    URL_SAFE_NO_PAD.encode(compressed)
}

fn unpack(packed: &str) -> Result<Document> {
    let damaged = || {
        InputError::new(
            "link",
            "part of it is missing or changed, so it cannot be unpacked",
        )
    };
    // A browser turns the line breaks in a wrapped link into escapes.
    let base64: Vec<u8> = percent_decode_str(packed)
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    let compressed = URL_SAFE_NO_PAD.decode(base64).map_err(|_| damaged())?;
    let bytes = match decompress_to_vec_zlib_with_limit(&compressed, limits::FILE_BYTES) {
        Ok(bytes) => bytes,
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            return Err(limits::file_too_large("link, once unpacked"));
        }
        Err(_) => return Err(damaged()),
    };
    Document::from_json(str::from_utf8(&bytes).map_err(|_| damaged())?)
}
