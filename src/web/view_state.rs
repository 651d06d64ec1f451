use plotters_canvas::CanvasBackend;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::{from_js, pack, to_js, unpack};
use crate::app::{Action, ExperimentSummary, Panel, ResultUpdate};
use crate::plot::{Figure, SUBPIXELS, Theme};
use crate::{app, plot};

/// A panel at a size, in CSS pixels.
#[derive(Deserialize, tsify::Tsify)]
pub struct Sheet {
    panel: Panel,
    width: f64,
    height: f64,
    dark: bool,
    #[tsify(optional)]
    pointer: Option<(f64, f64)>,
    /// Where the pointer was pressed, while it is down.
    #[tsify(optional)]
    anchor: Option<(f64, f64)>,
    /// Whether it is for export.
    standalone: bool,
}

#[derive(Serialize, tsify::Tsify)]
#[tsify(missing_as_null)]
pub struct Drawn {
    description: String,

    action: Option<Action>,
}

#[wasm_bindgen]
pub struct ViewState(app::ViewState);

#[wasm_bindgen]
impl ViewState {
    #[wasm_bindgen(constructor)]
    pub fn new(summary: &[u8]) -> Self {
        let (summary, _): (ExperimentSummary, ResultUpdate) = unpack(summary);
        Self(app::ViewState::new(summary))
    }

    /// With `rerun` the results start over. Without it only the view has changed.
    pub fn show(&mut self, summary: &[u8], rerun: bool) {
        let (summary, known) = unpack(summary);
        if rerun {
            self.0.replace(summary);
            self.0.extend(known);
        } else {
            self.0.review(summary);
        }
    }

    /// Gives whether there was anything new.
    pub fn extend(&mut self, update: &[u8]) -> bool {
        let update: ResultUpdate = unpack(update);
        let is_new = !update.frames.is_empty() || !update.cells.is_empty();
        self.0.extend(update);
        is_new
    }

    pub fn request(&self) -> Option<Vec<u8>> {
        self.0.request().map(|request| pack(&request))
    }

    pub fn learn(&mut self, request: &[u8], answer: &[u8]) {
        self.0.learn(&unpack(request), unpack(answer));
    }

    pub fn sketch(&mut self, sketch: &[u8]) {
        self.0.sketch = Some(unpack(sketch));
    }

    /// Shows this many checkpoints, or follows the run.
    pub fn seek(&mut self, shown: Option<usize>) {
        self.0
            .playhead
            .seek(shown.map(|shown| self.0.step_after(shown)));
    }

    #[wasm_bindgen(js_name = stepBy)]
    pub fn step_by(&mut self, steps: u32) {
        self.0
            .playhead
            .step_by(steps.into(), self.0.shown_step(), self.0.summary.steps());
    }

    #[wasm_bindgen(js_name = stopWalking)]
    pub fn stop_walking(&mut self) {
        self.0.playhead.walking = false;
    }

    /// Lets this much time pass at the view's speed.
    pub fn play(&mut self, seconds: f64) {
        self.0.playhead.play(
            seconds,
            self.0.summary.view.speed,
            self.0.step_after(self.0.computed()),
        );
    }

    /// The policy on the graph, by choice.
    pub fn policy(&self) -> Vec<f64> {
        self.0.focus().1.policy.clone()
    }

    /// The Theory tab, as a JSON list of `Section`.
    pub fn report(&self) -> Option<String> {
        self.0
            .analysis
            .report
            .as_ref()
            .map(|report| report.0.clone())
    }

    /// The step on show, as the same.
    pub fn walkthrough(&self) -> Option<String> {
        self.0.walkthrough().map(|step| step.article.clone())
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn progress(&self) -> JsValue {
        to_js(&self.0.progress())
    }

    #[wasm_bindgen(unchecked_return_type = "Table")]
    pub fn table(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Panel")] panel: JsValue,
    ) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.table(from_js(panel)?)))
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
        let context: CanvasRenderingContext2d = canvas
            .get_context("2d")?
            .ok_or_else(unavailable)?
            .unchecked_into();
        let (across, down) = (
            f64::from(canvas.width()) / figure.bounds.width(),
            f64::from(canvas.height()) / figure.bounds.height(),
        );
        context.set_transform(across / SUBPIXELS, 0.0, 0.0, down / SUBPIXELS, 0.0, 0.0)?;
        context.set_line_join("round");
        context.set_line_cap("round");
        let mut backend = CanvasBackend::with_canvas_object(canvas).ok_or_else(unavailable)?;
        plot::paint(&figure, &mut backend, 1.0).map_err(|error| JsError::new(&error))?;
        Ok(to_js(&Drawn {
            description: figure.description,
            action: figure.action,
        }))
    }

    pub fn svg(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Sheet")] sheet: JsValue,
    ) -> Result<String, JsValue> {
        Ok(plot::svg(&self.figure(sheet)?))
    }

    fn figure(&self, sheet: JsValue) -> Result<Figure, JsValue> {
        let Sheet {
            panel,
            width,
            height,
            dark,
            pointer,
            anchor,
            standalone,
        } = from_js(sheet)?;
        let [pointer, anchor] = [pointer, anchor].map(|at| at.map(|(x, y)| plot::Point::new(x, y)));
        Ok(self.0.draw(
            panel,
            Figure {
                pointer,
                anchor,
                standalone,
                ..Figure::new(width, height, Theme::new(dark))
            },
        ))
    }
}
