//! Keeps the best policies seen so far.

use super::FrontierPoint;
use crate::exact::Moments;
use crate::learn::Estimate;
use crate::mdp::Policy;

/// The mean and the variance of a policy's return from the start.
#[derive(Clone, Copy)]
pub(crate) struct Score {
    pub mean: f64,
    pub variance: f64,
}

/// The policies that no other so far beats in both mean and variance.
///
/// Except for [`ParetoSet::offer`], its methods need it to hold at least one.
#[derive(Default)]
pub(crate) struct ParetoSet {
    /// By rising variance, and so by rising mean.
    points: Vec<FrontierPoint>,
}

impl ParetoSet {
    /// Adds the policy unless another beats it, and removes those that it beats.
    pub(crate) fn offer(&mut self, policy: &Policy, score: Score, moments: Moments) {
        let Score { mean, variance } = score;
        let first_riskier = self
            .points
            .partition_point(|point| point.variance <= variance);
        let (as_safe, riskier) = self.points.split_at(first_riskier);
        let is_beaten = as_safe.last().is_some_and(|point| point.mean >= mean);
        if is_beaten || !(mean + variance).is_finite() {
            return;
        }
        let first_beaten = as_safe.partition_point(|point| point.variance < variance);
        let first_better = first_riskier + riskier.partition_point(|point| point.mean <= mean);
        let point = FrontierPoint {
            mean,
            variance,
            exact: Estimate {
                weights: Vec::new(),
                value: moments.value,
                variance: moments.variance,
                policy: policy.chances().to_vec(),
            },
        };
        self.points.splice(first_beaten..first_better, [point]);
    }

    pub(crate) fn safest(&self) -> &FrontierPoint {
        &self.points[0]
    }

    pub(crate) fn riskiest(&self) -> &FrontierPoint {
        &self.points[self.points.len() - 1]
    }

    /// The first point with the highest mean − λ·variance.
    pub(crate) fn best_with_penalty(&self, lambda: f64) -> &FrontierPoint {
        let objective = |point: &FrontierPoint| point.mean - lambda * point.variance;
        let mut best = self.safest();
        for point in &self.points {
            if objective(point) > objective(best) {
                best = point;
            }
        }
        best
    }

    /// The two points on either side of a position, which runs from 0 at the safest to 1 at the
    /// riskiest.
    pub(crate) fn around(&self, position: f64) -> [&FrontierPoint; 2] {
        let passed = self
            .points
            .partition_point(|point| self.position(point) <= position);
        let last = self.points.len() - 1;
        [passed.saturating_sub(1), passed.min(last)].map(|index| &self.points[index])
    }

    /// The score at a position, on the straight line between the points around it.
    pub(crate) fn score_at(&self, position: f64) -> Score {
        let [safer, riskier] = self.around(position);
        let gap = self.distance(safer, riskier);
        let share = if gap > 0.0 {
            (position - self.position(safer)) / gap
        } else {
            0.0
        };
        Score {
            mean: safer.mean + share * (riskier.mean - safer.mean),
            variance: safer.variance + share * (riskier.variance - safer.variance),
        }
    }

    fn position(&self, point: &FrontierPoint) -> f64 {
        self.distance(self.safest(), point)
    }

    /// The two ends, the points that `must_keep` asks for, and others that are more than
    /// `resolution` apart.
    pub(crate) fn thinned(
        &self,
        resolution: f64,
        must_keep: impl Fn(&FrontierPoint) -> bool,
    ) -> Vec<FrontierPoint> {
        let mut previous = self.safest();
        let mut kept = vec![previous.clone()];
        for (index, point) in self.points.iter().enumerate().skip(1) {
            let is_last = index == self.points.len() - 1;
            if is_last || must_keep(point) || self.distance(previous, point) > resolution {
                kept.push(point.clone());
                previous = point;
            }
        }
        kept
    }

    /// How far apart two points are, as a share of the whole extent, averaged over the mean and
    /// the standard deviation.
    fn distance(&self, safer: &FrontierPoint, riskier: &FrontierPoint) -> f64 {
        let mean_extent = self.riskiest().mean - self.safest().mean;
        let deviation_extent = self.riskiest().deviation() - self.safest().deviation();
        let in_mean = (riskier.mean - safer.mean) / mean_extent;
        let in_deviation = (riskier.deviation() - safer.deviation()) / deviation_extent;
        (in_mean + in_deviation) / 2.0
    }
}
