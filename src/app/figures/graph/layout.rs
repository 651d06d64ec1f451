//! Where states go, for a model that does not say.

use std::f64::consts::TAU;

use crate::mdp::Mdp;
use crate::plot::Point;
use crate::plot::geometry::{heading, point};
use crate::random;

/// With more states than this, arrows would be a tangle, so states become tiles.
pub const MOST_IN_NETWORK: usize = 48;

pub fn automatic(mdp: &Mdp) -> Vec<Point> {
    let count = mdp.states.len();
    let mut pairs: Vec<usize> = mdp
        .outcomes
        .iter()
        .filter(|o| o.state != o.next)
        .map(|o| o.state.min(o.next) * count + o.state.max(o.next))
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    let links: Vec<(usize, usize)> = pairs
        .iter()
        .map(|pair| (pair / count, pair % count))
        .collect();
    if let Some(columns) = grid_width(count, &links) {
        tiles(count, columns)
    } else if count > MOST_IN_NETWORK {
        tiles(count, tidy_width(count))
    } else if count <= 8 || links.len() > 3 * count {
        (0..count)
            .map(|state| heading(TAU * (0.5 + state as f64 / count as f64)))
            .collect()
    } else {
        by_distance(count, &links)
    }
}

fn tiles(count: usize, columns: usize) -> Vec<Point> {
    (0..count)
        .map(|state| point((state % columns) as f64, (state / columns) as f64))
        .collect()
}

/// A little wider than tall, and a divisor of `count` if one is near, since states are often numbered in blocks.
fn tidy_width(count: usize) -> usize {
    let ideal = (1.25 * count as f64).sqrt().ceil() as usize;
    (ideal * 3 / 4..=ideal * 4 / 3)
        .filter(|&width| count.is_multiple_of(width))
        .min_by_key(|width| width.abs_diff(ideal))
        .unwrap_or(ideal)
}

/// The width of a grid world whose cells are numbered row by row, as Gymnasium's are.
fn grid_width(count: usize, links: &[(usize, usize)]) -> Option<usize> {
    (3..=count / 3)
        .filter(|&width| count.is_multiple_of(width))
        .find(|&width| {
            let beside = links
                .iter()
                .filter(|&&(a, b)| b - a == 1 && b % width != 0)
                .count();
            let above = links.iter().filter(|&&(a, b)| b - a == width).count();
            4 * (beside + above) >= 3 * links.len() && 3 * beside.min(above) >= count
        })
}

/// Makes distances on the page match those along links, by stochastic descent on the stress.
fn by_distance(count: usize, links: &[(usize, usize)]) -> Vec<Point> {
    let mut hops = vec![vec![f64::INFINITY; count]; count];
    links
        .iter()
        .for_each(|&(a, b)| (hops[a][b], hops[b][a]) = (1.0, 1.0));
    for (via, a, b) in (0..count.pow(3)).map(|i| (i / count / count, i / count % count, i % count))
    {
        hops[a][b] = hops[a][b].min(hops[a][via] + hops[via][b]);
    }
    // Capping long distances curls a chain into the panel, and keeps separate pieces near.
    let longest = 1.3 * (count as f64).sqrt();
    let mut draws = random::stream(0, 0);
    let mut points: Vec<Point> = (0..count)
        .map(|state| heading(TAU * state as f64 / count as f64) * longest / 2.0)
        .collect();
    for round in 0..60 {
        let rate = longest * longest * libm::exp(-f64::from(round) / 8.0);
        for _ in 0..count * count {
            let (a, b) = (
                random::below(&mut draws, count),
                random::below(&mut draws, count),
            );
            let (apart, wanted) = (points[a] - points[b], hops[a][b].min(longest));
            if let Some(direction) = apart.try_normalize(1e-9) {
                let shift =
                    direction * (apart.norm() - wanted) / 2.0 * (rate / (wanted * wanted)).min(1.0);
                points[a] -= shift;
                points[b] += shift;
            }
        }
    }
    points
}
