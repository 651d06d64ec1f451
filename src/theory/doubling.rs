//! Reaches any step in logarithmic time, from what 1, 2, 4, … steps do. Each such stretch of steps is called a span.

/// The spans of 1, 2, 4, … steps, as many as it takes to make up `most_steps`.
pub(crate) fn spans_up_to<S>(most_steps: u64, one_step: S, doubled: impl Fn(&S) -> S) -> Vec<S> {
    let mut spans = vec![one_step];
    while most_steps >> spans.len() > 0 {
        spans.push(doubled(&spans[spans.len() - 1]));
    }
    spans
}

/// The spans whose lengths add up to `steps`: one for each of its binary digits that is 1.
pub(crate) fn making_up<S>(steps: u64, spans: &[S]) -> impl Iterator<Item = &S> {
    spans
        .iter()
        .enumerate()
        .filter(move |(digit, _)| (steps >> digit) & 1 == 1)
        .map(|(_, span)| span)
}
