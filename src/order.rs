//! Sorting. Each type that std sorts adds kilobytes to the page, so everything goes through one.

/// The items by rising key. Equal ones keep their order.
pub fn sorted_by<T>(items: &[T], key: impl Fn(&T) -> f64) -> Vec<&T> {
    order(items.iter().map(key).collect())
        .into_iter()
        .map(|index| &items[index])
        .collect()
}

/// The positions of the keys, from that of the least.
pub fn order(keys: Vec<f64>) -> Vec<usize> {
    let mut ranked: Vec<(f64, usize)> = keys.into_iter().zip(0..).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().map(|entry| entry.1).collect()
}

pub fn sort(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}
