//! Where a chain spends its time in the long run, restarting whenever an episode ends.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::linalg::{Resolvent, Sparse, Transitions, stationary};
use crate::mdp::{Mdp, ModelError, Outcome, Policy};
use crate::text::{list, quoted};

/// The classes of a chain. They hold for every policy that takes the same actions, however often.
pub(crate) struct LongRun {
    /// The closed classes that can be reached from the start.
    closed: Vec<Vec<usize>>,
    /// The nodes passed on the way to them.
    passing: Vec<usize>,
}

/// A class that can be reached keeps at least this chance, so that its states still count as visited.
const LEAST_CHANCE: f64 = 1e-100;

impl LongRun {
    pub(crate) fn new(mdp: &Mdp, policy: &Policy) -> Self {
        let chain = with_restarts(mdp, policy);
        let reached = chain.reachable([restart_node(mdp)]);
        let mut closed = Vec::new();
        let mut passing = Vec::new();
        for class in classes(&chain)
            .into_iter()
            .filter(|class| reached[class[0]])
        {
            let mut exits = class.iter().flat_map(|&node| chain.row(node));
            if exits.all(|(next, _)| class.binary_search(next).is_ok()) {
                closed.push(class);
            } else {
                passing.extend(class);
            }
        }
        passing.sort_unstable();
        Self { closed, passing }
    }

    /// One path stays in whichever closed class it enters, so with several it has no long-run distribution.
    pub(crate) fn check_one_class(&self, mdp: &Mdp) -> Result<(), ModelError> {
        const NAMED: usize = 3;
        if self.closed.len() < 2 {
            return Ok(());
        }
        let names = self
            .closed
            .iter()
            .map(|class| quoted(&mdp.states[class[0]]));
        Err(ModelError::SeveralClosedClasses(list(names, NAMED)))
    }

    /// χ: each closed class's own distribution, weighted by the chance of ending up in it.
    pub(crate) fn distribution(&self, mdp: &Mdp, policy: &Policy) -> Vec<f64> {
        let chain = with_restarts(mdp, policy);
        let mut distribution = vec![0.0; mdp.states.len()];
        for (class, chance) in self.closed.iter().zip(self.chances(&chain)) {
            let within = stationary(&chain.restricted(class));
            // Restarting takes no time.
            let shares = || {
                class
                    .iter()
                    .zip(&within)
                    .filter(|&(&node, _)| node != restart_node(mdp))
            };
            let time: f64 = shares().map(|(_, share)| share).sum();
            for (&state, share) in shares() {
                distribution[state] = chance * share / time;
            }
        }
        distribution
    }

    /// The chance of ending up in each closed class.
    fn chances(&self, chain: &Sparse) -> Vec<f64> {
        if self.closed.len() == 1 {
            return vec![1.0];
        }
        // The restart node reaches every class, so it is a passing node, and the last of them.
        let mut first = vec![0.0; self.passing.len()];
        first[self.passing.len() - 1] = 1.0;
        let passed =
            Resolvent::new(Transitions::within(chain, &self.passing)).solve_transposed(&first);
        let mut visits = vec![0.0; chain.height()];
        for (&node, count) in self.passing.iter().zip(passed) {
            visits[node] = count;
        }
        let inflow = chain.apply_transposed(&visits);
        let into = |class: &Vec<usize>| class.iter().map(|&node| inflow[node]).sum::<f64>();
        self.closed
            .iter()
            .map(|class| into(class).max(LEAST_CHANCE))
            .collect()
    }
}

/// The sets of nodes that can all reach one another, each in rising order.
fn classes(chain: &Sparse) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = chain.rows().map(|_| graph.add_node(())).collect();
    for (from, row) in chain.rows().enumerate() {
        graph.extend_with_edges(row.iter().map(|&(to, _)| (nodes[from], nodes[to])));
    }
    let mut classes = Vec::new();
    for class in kosaraju_scc(&graph) {
        let mut members: Vec<usize> = class.iter().map(|node| node.index()).collect();
        members.sort_unstable();
        classes.push(members);
    }
    classes
}

/// Ended episodes enter this extra node, which leads to the start. That keeps the chain sparse.
fn restart_node(mdp: &Mdp) -> usize {
    mdp.states.len()
}

fn with_restarts(mdp: &Mdp, policy: &Policy) -> Sparse {
    let restart = restart_node(mdp);
    let row = |node: usize| -> Vec<(usize, f64)> {
        if node == restart {
            return mdp.start.iter().copied().enumerate().collect();
        }
        let next = |outcome: &Outcome| {
            if outcome.goes_on {
                outcome.next
            } else {
                restart
            }
        };
        mdp.weighted_outcomes(node, policy)
            .map(|(outcome, chance)| (next(outcome), chance))
            .collect()
    };
    Sparse::from_rows(restart + 1, (0..=restart).map(row))
}
