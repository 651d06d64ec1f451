//! The updates as the papers print them, on dense vectors. They share no code with the learners.

use crate::learn::evaluation::EvaluationTask;
use nalgebra::DVector;
use serde_json::Value;

type Vector = DVector<f64>;

/// One sampled step. φ are the value's features, and ψ the second moment's.
struct Step {
    phi: Vector,
    phi_next: Vector,
    psi: Vector,
    psi_next: Vector,
    r: f64,
    /// γ, or 0 where the return ends.
    g: f64,
    rho: f64,
}

/// All that any of the learners keeps.
struct Learner {
    /// The value's weights.
    theta: Vector,
    /// The second moment's weights. Empty except for MV-TD.
    u: Vector,
    /// The gradient methods' auxiliary weights.
    h: Vector,
    /// The eligibility trace.
    e: Vector,
    /// The last step's g, which is 0 at the start of an episode.
    last_g: f64,
}

impl Learner {
    fn delta(&self, step: &Step) -> f64 {
        step.r + step.g * self.theta.dot(&step.phi_next) - self.theta.dot(&step.phi)
    }

    fn td(&mut self, step: &Step, eta: f64) {
        self.theta += eta * step.rho * self.delta(step) * &step.phi;
    }

    fn td_lambda(&mut self, step: &Step, eta: f64, lambda: f64) {
        self.e = step.rho * (self.last_g * lambda * &self.e + &step.phi);
        self.theta += eta * self.delta(step) * &self.e;
        self.last_g = step.g;
    }

    fn tdc(&mut self, step: &Step, alpha: f64, beta: f64) {
        let Step {
            phi,
            phi_next,
            g,
            rho,
            ..
        } = step;
        let delta = self.delta(step);
        self.theta += alpha * rho * (delta * phi - g * phi.dot(&self.h) * phi_next);
        self.h += beta * (rho * delta - phi.dot(&self.h)) * phi;
    }

    fn textbook_tdc(&mut self, step: &Step, alpha: f64, beta: f64) {
        let Step {
            phi,
            phi_next,
            g,
            rho,
            ..
        } = step;
        let delta = self.delta(step);
        self.theta += alpha * rho * (delta * phi - g * phi.dot(&self.h) * phi_next);
        self.h += beta * rho * (delta - phi.dot(&self.h)) * phi;
    }

    fn gtd2(&mut self, step: &Step, alpha: f64, beta: f64) {
        let Step {
            phi,
            phi_next,
            g,
            rho,
            ..
        } = step;
        let delta = self.delta(step);
        self.theta += alpha * rho * (phi - *g * phi_next) * phi.dot(&self.h);
        self.h += beta * (rho * delta - phi.dot(&self.h)) * phi;
    }

    fn tdrc(&mut self, step: &Step, alpha: f64, beta: f64, zeta: f64) {
        let Step {
            phi,
            phi_next,
            g,
            rho,
            ..
        } = step;
        let delta = self.delta(step);
        self.theta += alpha * rho * delta * phi - alpha * rho * g * phi.dot(&self.h) * phi_next;
        self.h += beta * ((rho * delta - phi.dot(&self.h)) * phi - zeta * &self.h);
    }

    fn mv_td(&mut self, step: &Step, beta: f64, zeta: f64, radius: f64) {
        let Step {
            phi,
            phi_next,
            psi,
            psi_next,
            r,
            g,
            rho,
        } = step;
        let delta = self.delta(step);
        let epsilon = r * r + 2.0 * g * r * self.theta.dot(phi_next) + g * g * self.u.dot(psi_next)
            - self.u.dot(psi);
        self.theta += beta * (rho * delta * phi - zeta * &self.theta);
        self.u += beta * (rho * epsilon * psi - zeta * &self.u);
        let projection = (radius / self.theta.norm().hypot(self.u.norm())).min(1.0);
        self.theta *= projection;
        self.u *= projection;
    }

    /// Takes the step with the algorithm and the parameters that `run` gives.
    fn learn(&mut self, step: &Step, run: &Value) {
        let optional = |key: &str| run[key].as_f64();
        let number = |key: &str| optional(key).unwrap();
        let zeta = optional("regularization").unwrap_or(0.0);
        match run["algorithm"].as_str().unwrap() {
            "td" if run["trace"].is_null() => self.td(step, number("step")),
            "td" => self.td_lambda(step, number("step"), number("trace")),
            "tdc" if run["rho"] == "textbook" => {
                self.textbook_tdc(step, number("alpha"), number("beta"))
            }
            "tdc" => self.tdc(step, number("alpha"), number("beta")),
            "gtd2" => self.gtd2(step, number("alpha"), number("beta")),
            "tdrc" => self.tdrc(step, number("alpha"), number("beta"), zeta),
            "mv-td" => self.mv_td(
                step,
                number("step"),
                zeta,
                optional("radius").unwrap_or(f64::MAX),
            ),
            other => panic!("{other} has no transcription"),
        }
    }
}

/// Every iterate of `run` on these outcomes: the value's weights, and then the second moment's if it has them.
pub(crate) fn transcription(
    task: &EvaluationTask,
    run: &Value,
    initial: &[f64],
    outcomes: &[usize],
) -> Vec<Vector> {
    let (theta, u) = initial.split_at(task.features.width());
    let mut learner = Learner {
        theta: Vector::from_column_slice(theta),
        u: Vector::from_column_slice(u),
        h: Vector::zeros(theta.len()),
        e: Vector::zeros(theta.len()),
        last_g: 0.0,
    };
    let steps = step_of_each_outcome(task);
    let mut iterates = Vec::new();
    for &outcome in outcomes {
        learner.learn(&steps[outcome], run);
        let weights = learner.theta.iter().chain(&learner.u).copied();
        iterates.push(Vector::from_iterator(initial.len(), weights));
    }
    iterates
}

fn step_of_each_outcome(task: &EvaluationTask) -> Vec<Step> {
    let mdp = &task.model.mdp;
    let phi = task.features.table.to_dense();
    let psi = task.square_features.table.to_dense();
    let steps = mdp.outcomes.iter().map(|outcome| Step {
        phi: phi.row(outcome.state).transpose(),
        phi_next: phi.row(outcome.next).transpose(),
        psi: psi.row(outcome.state).transpose(),
        psi_next: psi.row(outcome.next).transpose(),
        r: outcome.reward,
        g: if outcome.goes_on { mdp.gamma } else { 0.0 },
        rho: task.target.chances()[outcome.choice] / task.behavior.chances()[outcome.choice],
    });
    steps.collect()
}
