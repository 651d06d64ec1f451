import { html, nothing, type TemplateResult } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import type { App } from "../app";
import type { Form, Progress, Tab } from "../pkg/tdlab";
import { parseSections, section } from "./article";
import { controls } from "./controls";
import { editor } from "./editor";
import { figure, fold, numbers, viewControls, viewPicks } from "./parts";

type Content = (app: App, form: Form, progress: Progress) => unknown;

const values: Content = (app) =>
  html`<div class="split even">
      <div class="card">${figure(app, "values")}</div>
      ${numbers(app, "values")}
    </div>
    ${fold(app, "The plot above, as a table", () => numbers(app, "convergence"))}`;

export const frontierCard = (app: App): TemplateResult => html`<div class="card">${figure(app, "frontier")}</div>`;

export const sweepCard = (app: App, form: Form): TemplateResult =>
  html`<div class="card">
    <div class="picks">${viewPicks(app.session, ["measure", ...(form.sweep[1]?.[1] ? ["run"] : [])])}</div>
    ${figure(app, "sweep")}
  </div>`;

export const returnsCard = (app: App): TemplateResult =>
  html`<div class="card">
    <div class="picks">${viewPicks(app.session, ["state"])}</div>
    ${figure(app, "returns")}
  </div>`;

const returns: Content = (app) => html`<div class="split">${returnsCard(app)}${numbers(app, "returns")}</div>`;

function sweepStatus({ session }: App, { swept: [done, all] }: Progress): unknown {
  if (done === all) return nothing;
  return html`<p class="sweeping">
    <progress max=${all} value=${done} aria-label="Settings done"></progress>${done} of ${all}
    <button @click=${() => session.edit([{ path: "/sweep", value: null }])}>Cancel</button>
  </p>`;
}

const frontier: Content = (app, form, progress) => {
  const { session } = app;
  const evaluate = async (): Promise<void> => {
    const policy = session.viewState?.policy() ?? new Float64Array();
    session.ask({ edits: await session.coordinator.call((worker) => worker.evaluating(policy)), origin: "jump" });
  };
  const unpin = html`<button class="remedy" @click=${() => session.edit([{ path: "/view/point", value: null }])}>
    Back to the learned policy
  </button>`;
  const sweep = html`<button @click=${() => session.edit(form.sweep_risk)}>Learn the whole frontier</button>`;
  return html`<div class="split even risk">${frontierCard(app)}${returnsCard(app)}</div>
    <div class="actions">
      ${form.sweep_risk.length > 0 ? sweep : nothing}
      <button @click=${() => evaluate().catch((reason: unknown) => session.crash(reason))}>Evaluate this policy</button>
      ${progress.is_pinned ? unpin : nothing} ${sweepStatus(app, progress)}
    </div>
    <p class="hint">
      The frontier is the best found, since the problem is not convex. Click it to see a policy on the graph. Grey dots
      are the deterministic policies, where those are few.
    </p>
    ${fold(app, "The frontier, as a table", () => [html`<div class="narrow">${controls(session, viewControls(session, ["point"]))}</div>`, numbers(app, "frontier")])}`;
};

const weights: Content = (app, _, { has_contours }) =>
  html`<div class="split ${has_contours ? "even" : ""}">
    <div class="card">${figure(app, "weights")}</div>
    ${has_contours ? html`<div class="card">${figure(app, "contours")}</div>` : nothing} ${numbers(app, "weights")}
  </div>`;

const theory: Content = (app, form) => {
  const { session } = app;
  if (form.concealed) return html`<p class="hint">The theory is hidden until you press Reveal.</p>`;
  const [promises, ...rest] = parseSections(session.viewState?.report());
  const delta = form.settings.filter(({ label }) => label.key === "delta");
  const switches = form.improves
    ? []
    : [...viewControls(session, ["predictions", "bounds", "guides", "epsilon"]), ...delta];
  return html`<div class="split even">
    <div>
      <div class="picks">${viewPicks(session, ["run"])}</div>
      ${section(app, rest[0])} ${section(app, promises)}
    </div>
    <div>
      <div class="card spectrum">${figure(app, "spectrum")}</div>
      ${fold(app, "The eigenvalues, as a table", () => numbers(app, "spectrum"))} ${section(app, rest[1])}
      <div class="narrow">${controls(session, switches)}</div>
      ${rest.slice(2).map((part) => section(app, part))}
    </div>
  </div>`;
};

const sweep: Content = (app, form, progress) =>
  html`<div class="split sweep">
      <div>
        ${form.sweep.map((axis) => html`<div class="axis">${controls(app.session, axis)}</div>`)}
        ${sweepStatus(app, progress)}
      </div>
      ${sweepCard(app, form)}
    </div>
    ${fold(app, "The sweep, as a table", () => numbers(app, "sweep"))}`;

const CONTENTS: Record<Tab, Content> = { values, returns, frontier, weights, theory, sweep, edit: editor };

export function tabs(app: App, form: Form, progress: Progress): unknown {
  if (form.tabs.length === 0) return nothing;
  const open = (tab: Tab): void => app.session.edit([{ path: "/view/tab", value: tab }]);
  const step = (event: KeyboardEvent, index: number): void => {
    const by = { ArrowRight: 1, ArrowLeft: form.tabs.length - 1 }[event.key];
    const [next] = (by && form.tabs[(index + by) % form.tabs.length]) || [];
    if (!next) return;
    open(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  const button = ([tab, name]: [Tab, string], index: number): TemplateResult =>
    html`<button
      id="tab-${tab}"
      role="tab"
      aria-selected=${tab === form.tab}
      tabindex=${tab === form.tab ? 0 : -1}
      @click=${() => open(tab)}
      @keydown=${(event: KeyboardEvent) => step(event, index)}
    >
      ${name}${tab === "edit" && app.editor.draft !== undefined ? " (unfinished)" : ""}
    </button>`;
  return html`<div class="tabs">
    <div role="tablist" aria-label="Details">${form.tabs.map(button)}</div>
    <div role="tabpanel" aria-labelledby="tab-${form.tab}">
      ${keyed(form.tab, CONTENTS[form.tab](app, form, progress))}
    </div>
  </div>`;
}
