//! Where a chain spends its time in the long run, restarting whenever an episode ends.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::linalg::{Resolvent, Sparse, Transitions, stationary};
use crate::mdp::{Mdp, Policy};

/// The classes of a chain. They hold for every policy that takes the same actions, however often.
pub struct LongRun {
    /// The closed classes that can be reached from the start.
    closed: Vec<Vec<usize>>,
    /// The nodes passed on the way to them.
    passing: Vec<usize>,
}

impl LongRun {
    pub fn new(mdp: &Mdp, policy: &Policy) -> Self {
        let chain = with_restarts(mdp, policy);
        let reached = chain.reachable([mdp.states.len()]);
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = chain.rows().map(|_| graph.add_node(())).collect();
        for (from, row) in chain.rows().enumerate() {
            graph.extend_with_edges(row.iter().map(|entry| (nodes[from], nodes[entry.0])));
        }
        let mut classes = Self {
            closed: Vec::new(),
            passing: Vec::new(),
        };
        for class in kosaraju_scc(&graph)
            .into_iter()
            .filter(|class| reached[class[0].index()])
        {
            let mut members: Vec<usize> = class.iter().map(|node| node.index()).collect();
            members.sort_unstable();
            if members
                .iter()
                .flat_map(|&s| chain.row(s))
                .all(|entry| members.binary_search(&entry.0).is_ok())
            {
                classes.closed.push(members);
            } else {
                classes.passing.extend(members);
            }
        }
        classes.passing.sort_unstable();
        classes
    }

    /// One state from each closed class.
    pub fn closed_classes(&self) -> Vec<usize> {
        self.closed.iter().map(|class| class[0]).collect()
    }

    /// χ: each closed class's own distribution, weighted by the chance of ending up in it.
    pub fn distribution(&self, mdp: &Mdp, policy: &Policy) -> Vec<f64> {
        let (chain, restart) = (with_restarts(mdp, policy), mdp.states.len());
        let mut distribution = vec![0.0; restart + 1];
        for (class, chance) in self.closed.iter().zip(self.chances(&chain)) {
            let within = stationary(&chain.restricted(class));
            // Restarting takes no time.
            let time: f64 = class
                .iter()
                .zip(&within)
                .filter(|&(&s, _)| s != restart)
                .map(|(_, share)| share)
                .sum();
            class
                .iter()
                .zip(within)
                .for_each(|(&s, share)| distribution[s] = chance * share / time);
        }
        distribution.truncate(restart);
        distribution
    }

    fn chances(&self, chain: &Sparse) -> Vec<f64> {
        if self.closed.len() == 1 {
            return vec![1.0];
        }
        // The restart node reaches every class, so it is a passing node, and the last of them.
        let mut first = vec![0.0; self.passing.len()];
        first[self.passing.len() - 1] = 1.0;
        let mut visits = vec![0.0; chain.height()];
        let passed =
            Resolvent::new(Transitions::within(chain, &self.passing)).solve_transposed(&first);
        self.passing
            .iter()
            .zip(passed)
            .for_each(|(&s, count)| visits[s] = count);
        let inflow = chain.apply_transposed(&visits);
        self.closed
            .iter()
            .map(|class| class.iter().map(|&s| inflow[s]).sum::<f64>().max(1e-100))
            .collect()
    }
}

/// The chain with one more node, which ended episodes enter and which leads to the start. That keeps it sparse.
fn with_restarts(mdp: &Mdp, policy: &Policy) -> Sparse {
    let restart = mdp.states.len();
    let row = |s: usize| {
        let onward = (s < restart)
            .then(|| mdp.weighted_outcomes(s, policy))
            .into_iter()
            .flatten();
        let starts = if s == restart { &mdp.start[..] } else { &[] };
        onward
            .map(move |(outcome, chance)| {
                (
                    if outcome.goes_on {
                        outcome.next
                    } else {
                        restart
                    },
                    chance,
                )
            })
            .chain(starts.iter().copied().enumerate())
    };
    Sparse::from_rows(restart + 1, (0..=restart).map(row))
}
