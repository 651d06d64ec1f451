//! The form's lists of policies and features. Some kinds bring a number, which gets a control of its own.

use serde_json::{Value, json};

use super::{Mdp, features, policy};
use crate::input::{Control, Field, Input, Label, Number, Pick};

pub struct Kinds {
    /// Each kind's name on the page, and the value that choosing it sets.
    options: Vec<(&'static str, Value)>,
    argument: Number,
}

impl Kinds {
    pub fn policies() -> Self {
        let options = vec![
            ("Uniform", json!("uniform")),
            ("Optimal", json!("optimal")),
            ("ε-greedy", json!({ "epsilon_greedy": 0.1 })),
        ];
        Self {
            options,
            argument: policy::EPSILON,
        }
    }

    pub fn features(mdp: &Mdp) -> Self {
        let live = mdp.live_states().count();
        let few = live.div_ceil(2).min(8);
        let options = vec![
            ("Tabular", json!("tabular")),
            ("State groups", json!({ "groups": few })),
            ("Fourier", json!({ "fourier": few })),
            ("Random", json!({ "random": few })),
        ];
        Self {
            options,
            argument: features::COUNT.slider(1.0, live.clamp(2, 64) as f64),
        }
    }

    /// Puts first an option that names what leaving the key out means, or gives back a preset's own value.
    pub fn or_absent(mut self, name: Option<&'static str>) -> Self {
        self.options
            .splice(0..0, name.map(|name| (name, Value::Null)));
        self
    }

    pub fn controls(&self, label: Label, field: &Field) -> Vec<Control> {
        let mut options: Vec<Pick> = self
            .options
            .iter()
            .map(|(name, value)| Pick::setting(name, &field.path, value.clone()))
            .collect();
        let selected = match self
            .options
            .iter()
            .position(|(_, value)| kind(value) == kind(field.value))
        {
            Some(selected) => selected,
            None if field.value.is_null() => 0,
            None => {
                options.push(Pick {
                    name: "Table".into(),
                    edits: Vec::new(),
                });
                options.len() - 1
            }
        };
        let mut controls = vec![Control {
            label,
            path: field.path.clone(),
            input: Input::Pick { options, selected },
        }];
        if let Some((word, number)) =
            kind(field.value).and_then(|word| Some((word, field.value.get(word)?.as_f64()?)))
        {
            controls.push(Control {
                label: Label {
                    folded: label.folded,
                    ..self.argument.label
                },
                path: format!("{}/{word}", field.path),
                input: self.argument.input(Some(number), false, None),
            });
        }
        controls
    }
}

fn kind(value: &Value) -> Option<&str> {
    value
        .as_str()
        .or_else(|| Some(value.as_object()?.keys().next()?))
}
