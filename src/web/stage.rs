use plotters_canvas::CanvasBackend;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::{from_js, to_js, unpack};
use crate::draw::{self, Figure, SUBPIXELS, Theme};
use crate::page::{self, Action, Panel};

/// A panel at a size, in CSS pixels.
#[derive(Deserialize, tsify::Tsify)]
pub struct Sheet {
    panel: Panel,
    width: f64,
    height: f64,
    dark: bool,
    #[tsify(optional)]
    pointer: Option<(f64, f64)>,
}

#[derive(Serialize, tsify::Tsify)]
#[tsify(missing_as_null)]
pub struct Drawn {
    description: String,
    readout: Vec<String>,
    action: Option<Action>,
}

#[wasm_bindgen]
pub struct Stage(page::Stage);

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &[u8]) -> Self {
        Self(page::Stage::new(unpack(scene)))
    }

    /// With `rerun` the results start over. Without it only the view has changed.
    pub fn show(&mut self, scene: &[u8], rerun: bool) {
        if rerun { self.0.replace(unpack(scene)) } else { self.0.scene = unpack(scene) }
    }

    pub fn extend(&mut self, frames: &[u8]) {
        self.0.extend(unpack(frames));
    }

    /// Shows this many checkpoints, or follows the run.
    pub fn seek(&mut self, shown: Option<usize>) {
        let checkpoints = &self.0.scene.checkpoints;
        self.0.playhead = shown.map(|shown| checkpoints[..shown.min(checkpoints.len())].last().copied().unwrap_or(0));
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn progress(&self) -> JsValue {
        to_js(&self.0.progress())
    }

    #[wasm_bindgen(js_name = valuesTable, unchecked_return_type = "Table")]
    pub fn values_table(&self) -> JsValue {
        to_js(&self.0.values_table())
    }

    /// Fills the canvas, whatever its resolution.
    #[wasm_bindgen(unchecked_return_type = "Drawn")]
    pub fn paint(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Sheet")] sheet: JsValue,
        canvas: HtmlCanvasElement,
    ) -> Result<JsValue, JsValue> {
        let figure = self.figure(sheet)?;
        let unavailable = || JsError::new("this browser gave no canvas to draw on");
        let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or_else(unavailable)?.unchecked_into();
        let (across, down) =
            (f64::from(canvas.width()) / figure.bounds.width(), f64::from(canvas.height()) / figure.bounds.height());
        context.set_transform(across / SUBPIXELS, 0.0, 0.0, down / SUBPIXELS, 0.0, 0.0)?;
        context.set_line_join("round");
        context.set_line_cap("round");
        let mut backend = CanvasBackend::with_canvas_object(canvas).ok_or_else(unavailable)?;
        draw::paint(&figure, &mut backend, 1.0).map_err(|error| JsError::new(&error))?;
        Ok(to_js(&Drawn { description: figure.description, readout: figure.readout, action: figure.action }))
    }

    pub fn svg(&self, #[wasm_bindgen(unchecked_param_type = "Sheet")] sheet: JsValue) -> Result<String, JsValue> {
        Ok(draw::svg(&self.figure(sheet)?))
    }

    fn figure(&self, sheet: JsValue) -> Result<Figure, JsValue> {
        let Sheet { panel, width, height, dark, pointer } = from_js(sheet)?;
        Ok(self
            .0
            .draw(panel, Figure::new(width, height, Theme::new(dark), pointer.map(|(x, y)| draw::Point::new(x, y)))))
    }
}
