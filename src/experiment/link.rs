//! Links. The whole experiment travels in the fragment, so no server sees it.
//!
//! A link ends with its version, `&v=1`. That shows when one was cut off, and no chat or mail program takes a final
//! digit for punctuation.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{Document, VERSION, readable};
use crate::input::{Error, Result, limits};

/// Longer readable links are compressed instead.
const LONGEST_READABLE: usize = 700;

pub fn is_link(text: &str) -> bool {
    let text = text.trim_start_matches(['<', '(']);
    ["#", "http://", "https://", "file://"].iter().any(|start| text.starts_with(start))
}

/// The fragment, from its `#`.
pub fn encode(document: &Document) -> String {
    let finish = |body: String| format!("#{body}&v={VERSION}");
    // Whatever the readable form cannot carry exactly is compressed.
    let short =
        document.rows.is_none().then(|| readable::write(&document.tree)).filter(|body| body.len() <= LONGEST_READABLE);
    short.map(finish).filter(|link| decode(link).is_ok_and(|read| read == *document)).unwrap_or_else(|| {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(document.to_json().as_bytes(), 6);
        finish(format!("z={}", URL_SAFE_NO_PAD.encode(packed)))
    })
}

pub fn decode(link: &str) -> Result<Document> {
    let (_, fragment) = link.split_once('#').ok_or_else(|| Error::new("link", "it has no experiment after a #"))?;
    // Mail wraps lines and escapes ampersands, and a sentence adds its own punctuation.
    let joined = fragment.split_whitespace().collect::<String>().replace("&amp;", "&");
    let pairs: Vec<(&str, &str)> = (joined.trim_end_matches(|c: char| !c.is_alphanumeric()).split('&'))
        .filter(|pair| !pair.is_empty())
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .collect();
    let find = |key: &str| pairs.iter().find(|pair| pair.0 == key && !pair.1.is_empty()).map(|pair| pair.1);
    if find("v").is_none() {
        return Err(Error::new("link", format!("it seems to be cut off: a whole link ends with &v={VERSION}")));
    }
    let mut document = find("z").map_or_else(|| Ok(Document::new(serde_json::json!({}))), unpack)?;
    readable::read(pairs.iter().copied().filter(|pair| pair.0 != "z"), &mut document.tree)?;
    Ok(document)
}

fn unpack(packed: &str) -> Result<Document> {
    let damaged = || Error::new("link", "part of it is missing or changed, so it cannot be unpacked");
    // A browser turns the breaks in a wrapped link into escapes.
    let mut packed: Vec<u8> = percent_encoding::percent_decode_str(packed).collect();
    packed.retain(|byte| !byte.is_ascii_whitespace());
    let packed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let bytes = decompress_to_vec_zlib_with_limit(&packed, limits::FILE_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => limits::file_too_large("link, once unpacked"),
        _ => damaged(),
    })?;
    Document::from_json(str::from_utf8(&bytes).map_err(|_| damaged())?)
}
