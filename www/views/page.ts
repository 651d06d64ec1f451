// The whole page: the header, the figures, the tabs and the sidebar.
import { html, nothing, type TemplateResult } from "lit-html";
import type { App } from "../app";
import { openFiles } from "../files";
import type { Form, Progress } from "../pkg/tdlab";
import { dialog } from "./dialogs";
import { icon, type IconName } from "./icons";
import { failure, importSummary, warnings } from "./notices";
import { figure, remedies, viewPicks } from "./parts";
import { sidebar } from "./sidebar";
import { frontierCard, returnsCard, sweepCard, tabs } from "./tabs";
import { transport, walkthrough } from "./transport";

function header(app: App): TemplateResult {
  const button = (name: IconName, label: string, press: () => unknown): TemplateResult =>
    html`<button class="plain ${name}" aria-label=${label} @click=${press}>${icon(name)}<span>${label}</span></button>`;
  const pick = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    openFiles(app.session, input.files);
    input.value = "";
  };
  return html`<header>
    <span class="brand">TD Lab</span>
    ${button("lessons", "Lessons", () => app.showLessons().catch((reason: unknown) => app.session.crash(reason)))}
    <input id="picker" type="file" hidden @change=${pick} />
    ${button("open", "Import", () => document.getElementById("picker")?.click())}
    ${button("share", "Share", () => app.set({ dialog: "share" }))}
    ${button("save", "Export", () => app.set({ dialog: "export" }))}
    ${button("present", app.presenting ? "Stop presenting" : "Present", () => app.present(!app.presenting))}
  </header>`;
}

function intro(app: App, form: Form): TemplateResult {
  const { session } = app;
  const reveal = html`<button class="primary" @click=${() => app.reveal()}>Reveal</button>`;
  const next = html`<button class="plain last" @click=${() => app.turnLesson(1)}>
    Next <span>lesson</span> <span aria-hidden="true">→</span>
  </button>`;
  const tries = remedies(form.tries, ({ edits }) => app.tryOut(edits));
  return html`<div class="intro">
    <div class="actions">
      <h1>${form.title}</h1>
      ${form.concealed ? reveal : nothing}${form.lesson ? next : nothing}
    </div>
    ${session.imported ? importSummary(session, session.imported) : html`<p>${form.about}</p>`}
    ${tries.length > 0 ? html`<div class="actions tries">Try ${tries}</div>` : nothing}
  </div>`;
}

function graphCard(app: App, form: Form): unknown {
  if (form.hidden.includes("graph")) return nothing;
  return html`<section class="card graph" aria-label="The model">
    <div class="picks">${viewPicks(app.session, ["run", "trial", "shade"])}</div>
    ${figure(app, "graph")}
  </section>`;
}

function plotCard(app: App, form: Form): unknown {
  if (form.hidden.includes("plot")) return nothing;
  return html`<section class="card plot" aria-label="Convergence">
    <div class="picks">${viewPicks(app.session, ["curve", "center", "band", "axis"])}</div>
    ${figure(app, "convergence")}
  </section>`;
}

function mainFigures(app: App, form: Form, progress: Progress): unknown[] {
  // In large type only one row fits the screen, so it takes in the figures that the open tab is about.
  if (app.presenting && !progress.walking) {
    if (form.tab === "frontier") return [graphCard(app, form), frontierCard(app), returnsCard(app)];
    if (form.tab === "sweep") return [plotCard(app, form), sweepCard(app, form)];
  }
  return [graphCard(app, form), plotCard(app, form)];
}

function workspace(app: App, form: Form, progress: Progress): TemplateResult {
  const { session } = app;
  // A link that opens paused needs its Play button, hidden or not.
  const needsPlayButton = session.playback?.status === "paused" && progress.shown === 0;
  const showsTransport = needsPlayButton || !form.hidden.includes("transport");
  return html`<main class=${form.tab}>
      <div class="stage">
        ${intro(app, form)}
        <div class="figures">${mainFigures(app, form, progress)}</div>
        ${showsTransport ? transport(app, progress) : nothing} ${walkthrough(app, progress)}
        ${warnings(session, form, progress)}
      </div>
      ${tabs(app, form, progress)}
      <p class="source">${form.source}</p>
    </main>
    ${app.presenting && !app.showsSettings ? nothing : sidebar(session, form)}`;
}

export function page(app: App): TemplateResult {
  const { session } = app;
  const form = session.opened?.form;
  const progress = session.viewState?.progress();
  if (!form || !progress) return html`${header(app)}${failure(session)}`;
  document.title = `${form.title} · TD Lab`;
  return html`${header(app)} ${app.dialog ? nothing : failure(session)} ${workspace(app, form, progress)}
  ${dialog(app, form, progress, failure(session))}`;
}
