//! Reads JSON against declared parameters. Whatever is read becomes a control, and whatever is not is an unknown key.

use serde_json::{Map, Value};

use super::{Choice, Control, Edit, Input, InputError, Label, Number, Pick, Result, limits};
use crate::text::{exact, quoted};

/// 3.0 names what 3 does.
pub fn number_name(number: &serde_json::Number) -> String {
    number.to_string().trim_end_matches(".0").into()
}

/// A value together with its place in the experiment.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    pub value: &'a Value,
    /// As messages name it: `runs[0].step`.
    pub place: String,
    /// As edits name it: `/runs/0/step`.
    pub path: String,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self {
            value,
            place: String::new(),
            path: String::new(),
        }
    }

    pub fn child(&self, key: &str, value: &'a Value) -> Self {
        let is_word = !key.is_empty()
            && key.len() < 40
            && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let place = match (is_word, self.place.is_empty()) {
            (true, true) => key.into(),
            (true, false) => format!("{}.{key}", self.place),
            (false, _) => format!("{}[{}]", self.place, quoted(key)),
        };
        Self {
            value,
            place,
            path: format!(
                "{}/{}",
                self.path,
                key.replace('~', "~0").replace('/', "~1")
            ),
        }
    }

    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(self.named_place(), cause)
    }

    fn named_place(&self) -> &str {
        if self.place.is_empty() {
            "experiment"
        } else {
            &self.place
        }
    }

    pub fn expected(&self, what: &str) -> InputError {
        let found = match self.value {
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "an object".into(),
            Value::String(text) => format!("the text {}", quoted(text)),
            Value::Null => "nothing".into(),
            other => other.to_string(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn object(&self) -> Result<&'a Map<String, Value>> {
        self.value
            .as_object()
            .ok_or_else(|| self.expected("an object"))
    }

    pub fn entries(&self) -> Result<impl Iterator<Item = (&'a str, Field<'a>)>> {
        Ok(self
            .object()?
            .iter()
            .map(|(key, value)| (key.as_str(), self.child(key, value))))
    }

    pub fn items(&self) -> Result<impl ExactSizeIterator<Item = Field<'a>>> {
        let items = self
            .value
            .as_array()
            .ok_or_else(|| self.expected("a list"))?;
        Ok(items.iter().enumerate().map(|(index, value)| Field {
            value,
            place: format!("{}[{index}]", self.place),
            path: format!("{}/{index}", self.path),
        }))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text"))
    }

    /// The name of a state or an action. A number means its text.
    pub fn name(&self) -> Result<String> {
        match self.value {
            Value::Number(number) => Ok(number_name(number)),
            _ => self
                .text()
                .map(String::from)
                .map_err(|_| self.expected("a name")),
        }
    }

    pub fn number_within(&self, (least, most): (f64, f64)) -> Result<f64> {
        match self
            .value
            .as_f64()
            .ok_or_else(|| self.expected("a number"))?
        {
            x if x < least => Err(self.error(format!(
                "{} is below the least allowed, {}",
                exact(x),
                exact(least)
            ))),
            x if x > most => Err(self.error(format!(
                "{} is above the limit of {}",
                exact(x),
                exact(most)
            ))),
            x => Ok(x),
        }
    }

    pub fn number(&self, param: &Number) -> Result<f64> {
        let x = self.number_within(param.allowed)?;
        if param.whole && x.fract() != 0.0 {
            Err(self.expected("a whole number"))
        } else {
            Ok(x)
        }
    }

    /// A list of weights or features.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        // Tables hold up to half a million numbers, so places are spelled out only once one is bad.
        let fits = |value: &Value| value.as_f64().filter(|x| x.abs() <= limits::MAGNITUDE);
        match self
            .value
            .as_array()
            .and_then(|items| items.iter().map(fits).collect())
        {
            Some(numbers) => Ok(numbers),
            None => self
                .items()?
                .map(|item| item.number_within((-limits::MAGNITUDE, limits::MAGNITUDE)))
                .collect(),
        }
    }

    /// Splits `"word"` or `{"word": argument}`. A bare word's argument is `null`.
    pub fn variant(&self, kind: &str, words: &[&str]) -> Result<(&'a str, Field<'a>)> {
        let (word, argument) = match self.value {
            Value::String(word) => (word, &Value::Null),
            Value::Object(map) if map.len() == 1 => map.iter().next().expect("it has one key"),
            _ => return Err(self.expected(&format!("a {kind}: a word, or an object with one key"))),
        };
        if !words.contains(&word.as_str()) {
            return Err(InputError::unknown(
                &self.place,
                kind,
                word,
                words.iter().copied(),
            ));
        }
        Ok((word, self.child(word, argument)))
    }
}

/// An object being read key by key.
pub struct Fields<'a> {
    pub field: Field<'a>,
    asked: Vec<&'static str>,
    pub controls: Vec<Control>,
}

impl<'a> Fields<'a> {
    /// `null` counts as an object with no keys.
    pub fn new(field: Field<'a>) -> Result<Self> {
        if !field.value.is_null() {
            field.object()?;
        }
        Ok(Self {
            field,
            asked: Vec::new(),
            controls: Vec::new(),
        })
    }

    /// The field at `key`, which holds `null` where the key is absent.
    pub fn at(&mut self, key: &'static str) -> Field<'a> {
        if !self.asked.contains(&key) {
            self.asked.push(key);
        }
        self.field
            .child(key, self.field.value.get(key).unwrap_or(&Value::Null))
    }

    pub fn get(&mut self, key: &'static str) -> Option<Field<'a>> {
        Some(self.at(key)).filter(|field| !field.value.is_null())
    }

    pub fn show(&mut self, label: Label, input: Input) {
        let path = self.at(label.key).path;
        self.controls.push(Control { label, path, input });
    }

    pub fn number(&mut self, param: &Number, default: f64) -> Result<f64> {
        let value = self
            .get(param.label.key)
            .map_or(Ok(default), |field| field.number(param))?;
        self.show(param.label, param.input(Some(value), false, None));
        Ok(value)
    }

    pub fn count(&mut self, param: &Number, default: usize) -> Result<usize> {
        Ok(self.number(param, default as f64)? as usize)
    }

    /// A number that may be switched off, by leaving it out where `default` is `None` or else by `"none"`.
    pub fn optional_number(&mut self, param: &Number, default: Option<f64>) -> Result<Option<f64>> {
        let value = self.read_optional(param, default)?;
        self.show(param.label, param.input(value, true, None));
        Ok(value)
    }

    fn read_optional(&mut self, param: &Number, default: Option<f64>) -> Result<Option<f64>> {
        match self.get(param.label.key) {
            None => Ok(default),
            Some(field) if field.value == "none" => Ok(None),
            Some(field) => field.number(param).map(Some),
        }
    }

    /// A number, or `"theory"` for the theorem's choice. With no `default` it may be switched off.
    pub fn number_or_theory(
        &mut self,
        param: &Number,
        default: Option<f64>,
        theory: impl FnOnce(&Field) -> Result<f64>,
    ) -> Result<Option<f64>> {
        let field = self.at(param.label.key);
        let value = match field.value {
            Value::String(word) if word == "theory" => Some(theory(&field)?),
            Value::String(word) if word != "none" || default.is_some() => {
                return Err(field.expected("a number or \"theory\""));
            }
            _ => self.read_optional(param, default)?,
        };
        self.show(
            param.label,
            param.input(value, default.is_none(), Some(field.value == "theory")),
        );
        Ok(value)
    }

    pub fn choice<T: Copy + PartialEq>(&mut self, param: &Choice<T>, default: T) -> Result<T> {
        let field = self.at(param.label.key);
        let selected = if field.value.is_null() {
            param
                .options
                .iter()
                .position(|option| option.2 == default)
                .expect("the default is an option")
        } else {
            let (word, words) = (field.text()?, param.options.iter().map(|option| option.0));
            let found = words.clone().position(|other| other == word);
            found.ok_or_else(|| InputError::unknown(&field.place, "value", word, words))?
        };
        let options = param
            .options
            .iter()
            .map(|&(word, name, _)| Pick::setting(name, &field.path, word))
            .collect();
        self.show(param.label, Input::Pick { options, selected });
        Ok(param.options[selected].2)
    }

    /// Makes any new choice in the list `owner` remove the keys that depend on it.
    pub fn drop_with(&mut self, owner: Label, dependents: &[Label]) {
        let stale: Vec<Edit> = dependents
            .iter()
            .map(|label| Edit::remove(format!("{}/{}", self.field.path, label.key)))
            .collect();
        if let Some(Control {
            input: Input::Pick { options, .. },
            ..
        }) = self
            .controls
            .iter_mut()
            .find(|control| control.label.key == owner.key)
        {
            options
                .iter_mut()
                .for_each(|option| option.edits.extend_from_slice(&stale));
        }
    }

    pub fn toggle(&mut self, label: Label, default: bool) -> Result<bool> {
        let read = |field: Field| {
            field
                .value
                .as_bool()
                .ok_or_else(|| field.expected("true or false"))
        };
        let on = self.get(label.key).map_or(Ok(default), read)?;
        self.show(label, Input::Toggle { on });
        Ok(on)
    }

    /// Free text of at most `longest` characters.
    pub fn text(
        &mut self,
        label: Label,
        placeholder: &str,
        longest: usize,
    ) -> Result<Option<String>> {
        let field = self.at(label.key);
        let text = if field.value.is_null() {
            String::new()
        } else {
            field.name()?
        };
        limits::check(&field.place, "characters", text.chars().count(), longest)?;
        self.show(
            label,
            Input::Text {
                text: text.clone(),
                placeholder: placeholder.into(),
            },
        );
        Ok(Some(text).filter(|text| !text.trim().is_empty()))
    }

    /// Refuses any key that is not in `keys`. Worth doing first where a misspelt key would look like a missing one.
    pub fn allow_only(&self, keys: &[&str]) -> Result<()> {
        let mut present = self.field.value.as_object().into_iter().flat_map(Map::keys);
        match present.find(|key| !keys.contains(&key.as_str())) {
            Some(key) => Err(InputError::unknown(
                self.field.named_place(),
                "key",
                key,
                keys.iter().copied(),
            )),
            None => Ok(()),
        }
    }

    pub fn finish(self) -> Result<Vec<Control>> {
        self.allow_only(&self.asked)?;
        Ok(self.controls)
    }
}

impl Number {
    pub fn input(&self, value: Option<f64>, optional: bool, theory: Option<bool>) -> Input {
        Input::Number {
            value,
            allowed: self.allowed,
            slider: self.slider,
            logarithmic: self.logarithmic,
            whole: self.whole,
            optional,
            theory,
        }
    }
}
