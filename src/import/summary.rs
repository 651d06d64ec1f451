//! Tells the user what was understood of a file, and what was assumed.

use super::{Imported, NamedPolicy};
use crate::mdp::Mdp;
use crate::text::{list, plural, quoted, short, significant};

/// How many states a sentence names before it only counts the rest.
pub(crate) const MOST_NAMED: usize = 6;
/// Enough to tell a discount of 0.999999 from 1.
const GAMMA_DIGITS: usize = 12;

/// Where a setting came from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Origin {
    #[default]
    Assumed,
    File,
    User,
}

impl Origin {
    fn heading(self) -> &'static str {
        match self {
            Self::Assumed => "Assumed",
            Self::File => "From the file",
            Self::User => "Given",
        }
    }
}

/// The origins of the settings that other programs' files may lack.
#[derive(Default)]
pub(crate) struct Origins {
    pub gamma: Origin,
    pub start: Origin,
    /// No such file has a policy, so it is assumed unless the user chose one.
    pub chosen_policy: Option<NamedPolicy>,
}

impl Imported {
    /// What was understood and what was assumed, in whole sentences.
    pub(crate) fn summary(&self, mdp: &Mdp) -> Vec<String> {
        let mut sentences = vec![format!("Read as {}: {}.", self.format, describe_size(mdp))];
        if self.is_foreign {
            sentences.extend(self.origins.sentences(mdp));
        }
        sentences.extend_from_slice(&self.start_remarks);
        sentences.extend_from_slice(&self.remarks);
        sentences
    }
}

impl Origins {
    /// A sentence for each origin that some setting has.
    fn sentences(&self, mdp: &Mdp) -> Vec<String> {
        let gamma = format!("γ = {}", significant(mdp.gamma, GAMMA_DIGITS));
        let policy = match self.chosen_policy {
            Some(policy) => (Origin::User, format!("the {} policy", policy.word())),
            None => (Origin::Assumed, "the uniform policy".into()),
        };
        let settings = [
            (self.gamma, gamma),
            (self.start, describe_start(mdp)),
            policy,
        ];
        let mut sentences = Vec::new();
        for origin in [Origin::File, Origin::User, Origin::Assumed] {
            let phrases: Vec<&str> = settings
                .iter()
                .filter(|(from, _)| *from == origin)
                .map(|(_, phrase)| phrase.as_str())
                .collect();
            if !phrases.is_empty() {
                sentences.push(format!("{}: {}.", origin.heading(), join(&phrases)));
            }
        }
        sentences
    }
}

/// `a, b and c`.
fn join(phrases: &[&str]) -> String {
    match phrases {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}

fn describe_size(mdp: &Mdp) -> String {
    let states = plural(mdp.states.len(), "state");
    let actions = plural(mdp.actions.len(), "action");
    let transitions = plural(mdp.outcomes.len(), "transition");
    let mut size = format!(
        "{states}, {actions}, {transitions} and {}",
        describe_ends(mdp)
    );
    let done = mdp
        .outcomes
        .iter()
        .filter(|outcome| !outcome.goes_on && !mdp.is_end(outcome.next))
        .count();
    if done > 0 {
        size += &format!("; {} end the episode elsewhere", plural(done, "transition"));
    }
    size
}

fn describe_ends(mdp: &Mdp) -> String {
    let ends: Vec<usize> = (0..mdp.states.len())
        .filter(|&state| mdp.is_end(state))
        .collect();
    if ends.is_empty() {
        return "no end state".into();
    }
    let names = list(
        ends.iter().map(|&state| quoted(&mdp.states[state])),
        MOST_NAMED,
    );
    format!("{} ({names})", plural(ends.len(), "end state"))
}

fn describe_start(mdp: &Mdp) -> String {
    let starts: Vec<usize> = (0..mdp.states.len())
        .filter(|&state| mdp.start[state] > 0.0)
        .collect();
    let name = |state: usize| quoted(&mdp.states[state]);
    if let [only] = starts[..] {
        return format!("a start in {}", name(only));
    }
    let how_many = plural(starts.len(), "state");
    let is_uniform = starts
        .iter()
        .all(|&state| mdp.start[state] == mdp.start[starts[0]]);
    if is_uniform {
        let names = list(starts.into_iter().map(name), MOST_NAMED);
        return format!("a start in any of {how_many} with equal chance ({names})");
    }
    let with_chance =
        |state: usize| format!("{} with chance {}", name(state), short(mdp.start[state]));
    format!(
        "a start in one of {how_many} ({})",
        list(starts.into_iter().map(with_chance), MOST_NAMED)
    )
}
