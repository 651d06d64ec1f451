//! Refuses input that is past one of the stated limits.

use super::{InputError, Result};
pub(crate) use crate::limits::*;
use crate::text::count;

pub(crate) fn check(place: &str, what: &str, given: usize, limit: usize) -> Result<()> {
    if given <= limit {
        return Ok(());
    }
    Err(InputError::new(
        place,
        format!(
            "{} {what}, but the limit is {}",
            count(given as u64),
            count(limit as u64)
        ),
    ))
}

pub(crate) fn file_too_large(place: &str) -> InputError {
    InputError::new(
        place,
        format!("larger than the limit of {} MB", FILE_BYTES / 1_000_000),
    )
}
