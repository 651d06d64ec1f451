use plotters_canvas::CanvasBackend;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::{from_js, pack, to_js, unpack};
use crate::draw::{self, Figure, SUBPIXELS, Theme};
use crate::page::{self, Action, News, Panel, Scene};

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
pub struct Stage(page::Stage);

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new(scene: &[u8]) -> Self {
        let (scene, _): (Scene, News) = unpack(scene);
        Self(page::Stage::new(scene))
    }

    /// With `rerun` the results start over. Without it only the view has changed.
    pub fn show(&mut self, scene: &[u8], rerun: bool) {
        let (scene, known) = unpack(scene);
        if rerun {
            self.0.replace(scene);
            self.0.extend(known);
        } else {
            self.0.review(scene);
        }
    }

    /// Gives whether there was anything new.
    pub fn extend(&mut self, news: &[u8]) -> bool {
        let news: News = unpack(news);
        let is_new = !news.frames.is_empty() || !news.cells.is_empty();
        self.0.extend(news);
        is_new
    }

    pub fn question(&self) -> Option<Vec<u8>> {
        self.0.question().map(|question| pack(&question))
    }

    pub fn learn(&mut self, question: &[u8], answer: &[u8]) {
        self.0.learn(&unpack(question), unpack(answer));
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
            .step_by(steps.into(), self.0.shown_step(), self.0.scene.steps());
    }

    #[wasm_bindgen(js_name = stopWalking)]
    pub fn stop_walking(&mut self) {
        self.0.playhead.walking = false;
    }

    /// Lets this much time pass at the view's speed.
    pub fn play(&mut self, seconds: f64) {
        self.0.playhead.play(
            seconds,
            self.0.scene.view.speed,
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
            .insights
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
        draw::paint(&figure, &mut backend, 1.0).map_err(|error| JsError::new(&error))?;
        Ok(to_js(&Drawn {
            description: figure.description,
            action: figure.action,
        }))
    }

    pub fn svg(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Sheet")] sheet: JsValue,
    ) -> Result<String, JsValue> {
        Ok(draw::svg(&self.figure(sheet)?))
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
        let [pointer, anchor] = [pointer, anchor].map(|at| at.map(|(x, y)| draw::Point::new(x, y)));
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
