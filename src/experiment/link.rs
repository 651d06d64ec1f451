//! Links. The whole experiment travels in the fragment, so no server sees it.
//!
//! A link ends with its version, `&v=1`. That shows when one was cut off, and no chat or mail program takes a final
//! digit for punctuation. Only an unchanged lesson goes without: `#lesson=baird`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::lessons::lesson;
use super::{Document, VERSION, readable};
use crate::input::{Edit, InputError, Remedy, Result, limits};

/// Longer readable links are compressed instead.
const LONGEST_READABLE: usize = 700;

pub fn is_link(text: &str) -> bool {
    let text = text.trim_start_matches(['<', '(']);
    ["#", "http://", "https://", "file://"]
        .iter()
        .any(|start| text.starts_with(start))
}

/// The fragment, from its `#`.
pub fn encode(document: &Document) -> String {
    let finish = |body: String| format!("#{body}&v={VERSION}");
    let of_lesson = document.tree["lesson"].as_str().and_then(|key| {
        let mut pairs = vec![format!("lesson={key}")];
        readable::changes("", &lesson(key).ok()?.tree, &document.tree, &mut pairs);
        Some(if pairs.len() == 1 {
            format!("#{}", pairs[0])
        } else {
            finish(pairs.join("&"))
        })
    });
    // Whatever the readable forms cannot carry exactly is compressed.
    let short = document
        .rows
        .is_none()
        .then(|| of_lesson.unwrap_or_else(|| finish(readable::write(&document.tree))));
    short
        .filter(|link| {
            link.len() <= LONGEST_READABLE && decode(link).is_ok_and(|read| read == *document)
        })
        .unwrap_or_else(|| {
            let packed =
                miniz_oxide::deflate::compress_to_vec_zlib(document.to_json().as_bytes(), 6);
            finish(format!("z={}", URL_SAFE_NO_PAD.encode(packed)))
        })
}

pub fn decode(link: &str) -> Result<Document> {
    let (_, fragment) = link
        .split_once('#')
        .ok_or_else(|| InputError::new("link", "it has no experiment after a #"))?;
    // Mail wraps lines and escapes ampersands, and a sentence adds its own punctuation.
    let joined = fragment
        .split_whitespace()
        .collect::<String>()
        .replace("&amp;", "&");
    let pairs: Vec<(&str, &str)> = (joined
        .trim_end_matches(|c: char| !c.is_alphanumeric())
        .split('&'))
    .filter(|pair| !pair.is_empty())
    .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
    .collect();
    let find = |key: &str| {
        pairs
            .iter()
            .find(|pair| pair.0 == key && !pair.1.is_empty())
            .map(|pair| pair.1)
    };
    let mut document = match (find("z"), find("lesson")) {
        (None, Some(key)) => lesson(key),
        (None, None) => Ok(Document::new(serde_json::json!({}))),
        (Some(packed), _) => unpack(packed),
    };
    if let Ok(Document { tree, .. }) = &mut document {
        let read = readable::read(pairs.iter().copied().filter(|pair| pair.0 != "z"), tree);
        document = read.and(document);
    }
    if find("v").is_some() || (pairs.len() == 1 && find("lesson").is_some()) {
        return document;
    }
    let cause = format!("it seems to be cut off: a whole link ends with &v={VERSION}");
    // A link typed by hand often lacks only its version.
    let typed = document
        .ok()
        .filter(|document| document.rows.is_none() && document.tree["runs"].is_array());
    Err(InputError::new("link", cause).with_remedies(
        typed.map(|typed| Remedy::new("Open what is there", [Edit::set("", typed.tree)])),
    ))
}

fn unpack(packed: &str) -> Result<Document> {
    let damaged = || {
        InputError::new(
            "link",
            "part of it is missing or changed, so it cannot be unpacked",
        )
    };
    // A browser turns the breaks in a wrapped link into escapes.
    let mut packed: Vec<u8> = percent_encoding::percent_decode_str(packed).collect();
    packed.retain(|byte| !byte.is_ascii_whitespace());
    let packed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let bytes = decompress_to_vec_zlib_with_limit(&packed, limits::FILE_BYTES).map_err(
        |error| match error.status {
            TINFLStatus::HasMoreOutput => limits::file_too_large("link, once unpacked"),
            _ => damaged(),
        },
    )?;
    Document::from_json(str::from_utf8(&bytes).map_err(|_| damaged())?)
}
