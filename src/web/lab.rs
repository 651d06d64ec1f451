use wasm_bindgen::prelude::*;

use super::{pack, to_js, unpack};
use crate::experiment::{curves_csv, results};
use crate::input::{Edit, Error, Result};
use crate::page;

#[wasm_bindgen]
#[derive(Default)]
pub struct Lab(page::Lab);

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `edits` is a list of `Edit`, as JSON.
    #[wasm_bindgen(unchecked_return_type = "Opened")]
    pub fn open(&mut self, text: &str, edits: &str, afresh: bool) -> Result<JsValue> {
        let edits: Vec<Edit> = serde_json::from_str(edits).map_err(|error| Error::new("edit", error.to_string()))?;
        Ok(to_js(&self.0.open(text, &edits, afresh)?))
    }

    pub fn scene(&self) -> Result<Vec<u8>> {
        Ok(pack(&self.0.scene()?))
    }

    pub fn link(&self) -> Result<Option<String>> {
        self.0.link()
    }

    pub fn adopt(&mut self, text: &str) -> Result<()> {
        self.0.adopt(text)
    }

    #[wasm_bindgen(js_name = startShard)]
    pub fn start_shard(&mut self, text: &str, index: usize, count: usize) -> Result<()> {
        self.0.adopt(text)?;
        self.0.start_shard(index, count)
    }

    /// Gives the records, or nothing once the shard has no work left.
    pub fn advance(&mut self, milliseconds: f64) -> Option<Vec<u8>> {
        let deadline = js_sys::Date::now() + milliseconds;
        let (records, done) = self.0.advance(|| js_sys::Date::now() < deadline);
        (!done || !records.is_empty()).then(|| pack(&records))
    }

    /// Takes records and gives frames.
    pub fn absorb(&mut self, job: u32, records: &[u8]) -> Vec<u8> {
        pack(&self.0.absorb(job, unpack(records)))
    }

    pub fn results(&self) -> Result<String> {
        Ok(results(self.0.collector()?).to_string())
    }

    #[wasm_bindgen(js_name = curvesCsv)]
    pub fn curves_csv(&self, every_trial: bool) -> Result<String> {
        Ok(curves_csv(self.0.collector()?, every_trial))
    }
}
