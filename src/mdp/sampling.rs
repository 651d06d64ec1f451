/// How a learner's samples are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// Each state afresh, from the behaviour chain's long-run distribution.
    Iid,
    /// One path from the start.
    Trajectory,
    /// Each state afresh, with equal chances.
    Uniform,
}
