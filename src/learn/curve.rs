use serde::{Deserialize, Serialize};

/// A quantity that is measured in every trial at every checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Curve {
    /// The distance from the weights to their fixed point, in the Σ norm.
    Error,
    /// The root mean square error against the true values, over the reachable states.
    ValueError,
    /// The mean squared projected Bellman error.
    Mspbe,
    /// The squared distance from all weights to their fixed point.
    SquaredError,
    /// The root mean square error against the true variances.
    VarianceError,
    /// The squared distance from all weights to the regularised fixed point.
    RegularizedError,
    /// The actor's objective, mean − λ · variance.
    Objective,
    /// The mean of the return from the start.
    ReturnMean,
    /// The variance of the return from the start.
    ReturnVariance,
    /// That variance, as the actor's critics estimate it.
    CriticVariance,
    /// The squared norm of the objective's gradient.
    SquaredGradient,
    /// The mean of that over the iterates so far.
    AverageSquaredGradient,
    /// The risk aversion, where it adapts to a limit.
    Lambda,
}

struct Words {
    /// In results and links.
    key: &'static str,
    /// On the page.
    name: &'static str,
    formula: &'static str,
}

impl Curve {
    pub(crate) const ALL: [Self; 13] = [
        Self::Error,
        Self::ValueError,
        Self::Mspbe,
        Self::SquaredError,
        Self::VarianceError,
        Self::RegularizedError,
        Self::Objective,
        Self::ReturnMean,
        Self::ReturnVariance,
        Self::CriticVariance,
        Self::SquaredGradient,
        Self::AverageSquaredGradient,
        Self::Lambda,
    ];

    fn words(self) -> Words {
        let [key, name, formula] = match self {
            Self::Error => [
                "error",
                "Distance to the fixed point",
                "‖θ − θ*‖ in the Σ norm",
            ],
            Self::ValueError => [
                "value_error",
                "Error against the true values",
                "root mean square over states",
            ],
            Self::Mspbe => ["mspbe", "Projected Bellman error", "MSPBE"],
            Self::SquaredError => [
                "squared_error",
                "Squared distance of all weights",
                "‖w − w*‖²",
            ],
            Self::VarianceError => [
                "variance_error",
                "Error against the true variances",
                "root mean square over states",
            ],
            Self::RegularizedError => [
                "regularized_error",
                "Squared distance to the regularised point",
                "‖w − w*(ζ)‖²",
            ],
            Self::Objective => ["objective", "Objective", "mean − λ · variance"],
            Self::ReturnMean => ["return_mean", "Mean of the return", "from the start"],
            Self::ReturnVariance => [
                "return_variance",
                "Variance of the return",
                "from the start",
            ],
            Self::CriticVariance => [
                "critic_variance",
                "Variance, as the critics see it",
                "U − J² at the perturbed policies",
            ],
            Self::SquaredGradient => ["squared_gradient", "Squared gradient", "‖∇L‖²"],
            Self::AverageSquaredGradient => [
                "average_squared_gradient",
                "Squared gradient, averaged",
                "‖∇L‖² over the iterates so far",
            ],
            Self::Lambda => ["lambda", "Risk aversion as it adapts", "λ"],
        };
        Words { key, name, formula }
    }

    pub(crate) fn key(self) -> &'static str {
        self.words().key
    }

    pub(crate) fn name(self) -> &'static str {
        self.words().name
    }

    pub(crate) fn formula(self) -> &'static str {
        self.words().formula
    }

    pub(crate) fn is_better_high(self) -> bool {
        matches!(self, Self::Objective | Self::ReturnMean)
    }

    pub(crate) fn is_squared(self) -> bool {
        matches!(
            self,
            Self::Mspbe | Self::SquaredError | Self::RegularizedError
        )
    }

    /// Errors shrink by orders of magnitude. The others settle at a level, which may be negative.
    pub(crate) fn is_logarithmic(self) -> bool {
        !matches!(
            self,
            Self::Objective
                | Self::ReturnMean
                | Self::ReturnVariance
                | Self::CriticVariance
                | Self::Lambda
        )
    }
}
