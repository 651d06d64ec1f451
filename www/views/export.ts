// The Export dialog.
import type { Remote } from "comlink";
import { html, nothing, type TemplateResult } from "lit-html";
import { isOnDisk } from "../address";
import type { App } from "../app";
import { download } from "../files";
import type { Form, WorkerState, Panel, Progress } from "../pkg/tdlab";
import { valueOf } from "./controls";
import { saveExperiment } from "./share";

/** 720 px then makes 300 dots an inch across a page. */
const PNG_SCALE = 3;
const [LEAST_SIDE, MOST_SIDE] = [200, 2400];
const FIRST_STEPS = 1000;

/** The two main figures, and those of the open tab. */
function panels({ tab }: Form, { has_contours }: Progress): [Panel, string][] {
  const ofTab: Partial<Record<Form["tab"], [Panel, string][]>> = {
    values: [["values", "Values"]],
    returns: [["returns", "Returns"]],
    frontier: [
      ["frontier", "Frontier"],
      ["returns", "Returns"],
    ],
    weights: has_contours
      ? [
          ["weights", "Weights"],
          ["contours", "Contours"],
        ]
      : [["weights", "Weights"]],
    theory: [["spectrum", "Eigenvalues"]],
    sweep: [["sweep", "Sweep"]],
  };
  return [["convergence", "Plot"], ["graph", "Graph"], ...(ofTab[tab] ?? [])];
}

function pictures(app: App, form: Form, progress: Progress): TemplateResult {
  const [{ viewState }, offered] = [app.session, panels(form, progress)];
  const sheet = { ...app.picture, standalone: true };
  if (!offered.some(([panel]) => panel === sheet.panel)) sheet.panel = "convergence";
  const set = (changes: Partial<App["picture"]>): void => app.set({ picture: { ...app.picture, ...changes } });
  const side = (key: "width" | "height"): TemplateResult => {
    const typed = (event: Event): void =>
      set({ [key]: Math.round(Math.min(Math.max(Number(valueOf(event)) || 0, LEAST_SIDE), MOST_SIDE)) });
    return html`<input
      type="number"
      aria-label=${key}
      min=${LEAST_SIDE}
      max=${MOST_SIDE}
      .value=${String(sheet[key])}
      @change=${typed}
    />`;
  };
  const png = (): void => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: sheet.width * PNG_SCALE,
      height: sheet.height * PNG_SCALE,
    });
    viewState?.paint(sheet, canvas);
    canvas.toBlob((blob) => blob && download(`${sheet.panel}.png`, blob));
  };
  const svg = viewState?.svg(sheet) ?? "";
  return html`<div class="actions">
      <select aria-label="Figure" @change=${(event: Event) => set({ panel: valueOf(event) as Panel })}>
        ${offered.map(([panel, name]) => html`<option value=${panel} .selected=${panel === sheet.panel}>${name}</option>`)}
      </select>
      <span class="inline">${side("width")} × ${side("height")} px</span>
      <label class="inline"
        ><input type="checkbox" .checked=${sheet.dark} @change=${() => set({ dark: !sheet.dark })} />Dark</label
      >
      <button class="last" @click=${() => download(`${sheet.panel}.svg`, svg)}>SVG</button>
      <button @click=${png}>PNG, ${PNG_SCALE}×</button>
    </div>
    <img class="preview" alt="Preview of the figure" src="data:image/svg+xml,${encodeURIComponent(svg)}" />
    <p class="hint">Another tab's figure is offered while that tab is open.</p>`;
}

export function exports(app: App, form: Form, progress: Progress): TemplateResult {
  const { session } = app;
  const isDone = session.playback?.seconds !== undefined && !session.isChecking;
  const file = (
    label: string,
    name: string,
    make: (worker: Remote<WorkerState>) => Promise<string>,
    ready = isDone,
  ): TemplateResult => {
    const save = (): Promise<void> =>
      session.coordinator.call(make).then(
        (text) => download(name, text),
        (reason: unknown) => session.crash(reason),
      );
    return html`<button ?disabled=${!ready} @click=${save}>${label}</button>`;
  };
  return html`<h3>Figures</h3>
    ${pictures(app, form, progress)}
    <h3>Data</h3>
    <div class="actions">
      <button @click=${() => saveExperiment(app)}>Experiment (JSON)</button>
      ${file("Results (JSON)", "results.json", (worker) => worker.results())}
      ${file("Curves (CSV)", "curves.csv", (worker) => worker.curvesCsv(false))}
      ${file("Every trial (CSV)", "trials.csv", (worker) => worker.curvesCsv(true))}
      ${form.improves ? nothing : file("Trial 1's first steps (CSV)", "steps.csv", (worker) => worker.stepsCsv(FIRST_STEPS), true)}
    </div>
    ${isDone ? nothing : html`<p class="hint">Results can be saved once the run has ended.</p>`}
    ${
      isOnDisk
        ? nothing
        : html`<h3>Offline</h3>
            <p><a href="tdlab.html" download>Download TD Lab as one file</a>, which runs from disk with no network.</p>`
    }`;
}
