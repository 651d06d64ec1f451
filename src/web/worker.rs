use serde::{Deserialize, Serialize};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::{pack, to_js, unpack};
use crate::app;
use crate::app::editor::{Change, Grid, Worksheet};
use crate::app::{evaluating, gallery, steps_csv};
use crate::input::{Edit, InputError, Result};
use crate::run::{curves_csv, results};

/// What the editor asks for.
#[derive(Deserialize, tsify::Tsify)]
pub struct Revision {
    #[tsify(optional)]
    change: Option<Change>,
    selected: usize,
    grid: Grid,
}

#[derive(Serialize, tsify::Tsify)]
pub struct Revised {
    /// The draft, if a change was made.
    text: String,
    sheet: Worksheet,

    sketch: Vec<u8>,
}

/// Edits come as JSON, since their values are users' and only serde_json checks those fully.
fn read_edits(json: &str) -> Result<Vec<Edit>> {
    let edits: Value =
        serde_json::from_str(json).map_err(|error| InputError::new("edit", error.to_string()))?;
    let edit =
        |edit: &Value| Edit::set(edit["path"].as_str().unwrap_or("?"), edit["value"].clone());
    Ok(edits.as_array().into_iter().flatten().map(edit).collect())
}

#[wasm_bindgen]
#[derive(Default)]
pub struct WorkerState(app::WorkerState);

#[wasm_bindgen]
impl WorkerState {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(unchecked_return_type = "Opened")]
    pub fn open(&mut self, text: &str, edits: &str, afresh: bool) -> Result<JsValue> {
        Ok(to_js(&self.0.open(text, &read_edits(edits)?, afresh)?))
    }

    pub fn summary(&self) -> Result<Vec<u8>> {
        Ok(pack(&self.0.summary()?))
    }

    pub fn link(&self) -> Result<Option<String>> {
        self.0.link()
    }

    #[wasm_bindgen(js_name = startShare)]
    pub fn start_share(
        &mut self,
        text: &str,
        index: usize,
        count: usize,
        known_cells: &[usize],
    ) -> Result<()> {
        self.0.start_share(text, index, count, known_cells)
    }

    /// Gives a harvest, no bytes for an empty one, or nothing once the share has no work left.
    pub fn advance(&mut self, milliseconds: f64) -> Option<Vec<u8>> {
        let deadline = js_sys::Date::now() + milliseconds;
        self.0
            .advance(|| js_sys::Date::now() < deadline)
            .map(|batch| {
                if batch.records.is_empty() && batch.cells.is_empty() {
                    Vec::new()
                } else {
                    pack(&batch)
                }
            })
    }

    /// Takes a harvest and gives news.
    pub fn absorb(&mut self, job: u32, batch: &[u8]) -> Vec<u8> {
        pack(&self.0.absorb(job, unpack(batch)))
    }

    pub fn answer(&mut self, text: &str, request: &[u8]) -> Result<Vec<u8>> {
        Ok(pack(&self.0.answer(text, &unpack(request))?))
    }

    #[wasm_bindgen(unchecked_return_type = "Revised")]
    pub fn revise(
        &self,
        draft: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "Revision")] revision: JsValue,
    ) -> std::result::Result<JsValue, JsValue> {
        let Revision {
            change,
            selected,
            grid,
        } = super::from_js(revision)?;
        let is_change = !matches!(change, None | Some(Change::Select { .. }));
        let (draft, picked) = self.0.draft(draft.as_deref(), change)?;
        let (sheet, sketch) = draft.show(picked.unwrap_or(selected), grid);
        Ok(to_js(&Revised {
            text: if is_change {
                draft.write()
            } else {
                String::new()
            },
            sheet,
            sketch: pack(&sketch),
        }))
    }

    pub fn rebased(&self, text: &str, edits: &str) -> Result<String> {
        app::editor::rebased(text, &read_edits(edits)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Edit[]")]
    pub fn evaluating(&self, policy: Vec<f64>) -> Result<JsValue> {
        Ok(to_js(&evaluating(self.0.plan()?, policy)))
    }

    pub fn results(&self) -> Result<String> {
        Ok(results(self.0.collector()?).to_string())
    }

    #[wasm_bindgen(js_name = curvesCsv)]
    pub fn curves_csv(&self, every_trial: bool) -> Result<String> {
        Ok(curves_csv(self.0.collector()?, every_trial))
    }

    /// Of the run on show.
    #[wasm_bindgen(js_name = stepsCsv)]
    pub fn steps_csv(&self, steps: u32) -> Result<String> {
        let plan = self.0.plan()?;
        steps_csv(plan, plan.view.run, steps.into())
    }

    pub fn thumbnail(&self, lesson: &str, dark: bool) -> Result<String> {
        gallery::thumbnail(lesson, dark)
    }
}
