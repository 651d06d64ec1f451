import { html, nothing, type TemplateResult } from "lit-html";
import type { App } from "../app";
import { openFiles } from "../files";
import type { Form, Progress } from "../pkg/tdlab";
import type { Session } from "../session";
import { dialog } from "./dialogs";
import { icon, iconButton } from "./icons";
import { figure, problemText, remedies, viewPicks } from "./parts";
import { sidebar } from "./sidebar";
import { frontierCard, returnsCard, sweepCard, tabs } from "./tabs";
import { transport, walkthrough } from "./transport";

function header(app: App): TemplateResult {
  const button = (name: Parameters<typeof icon>[0], label: string, press: () => unknown): TemplateResult =>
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

/** The editor shows its own. */
function failure(session: Session): unknown {
  if (!session.failure || (session.failure.request.origin === "editor" && session.opened?.form.tab === "edit"))
    return nothing;
  const { problem } = session.failure;
  return html`<div class="callout warning failure" role="alert">
    ${problemText(problem)} ${remedies(problem.remedies, (remedy) => session.mend(remedy.edits))}
    ${iconButton("close", "Dismiss", () => session.dismiss())}
  </div>`;
}

function imported(session: Session): unknown {
  if (!session.imported) return nothing;
  const dismiss = (): void => {
    session.imported = undefined;
    session.changed();
  };
  return html`<div class="callout" role="status">
    <p>${session.imported.summary.join(" ")}</p>
    ${remedies(session.imported.offers, ({ edits }) => session.edit(edits))} ${iconButton("close", "Dismiss", dismiss)}
  </div>`;
}

function intro(app: App, form: Form): TemplateResult {
  const { session } = app;
  const reveal = html`<button class="primary" @click=${() => session.edit([{ path: "/view/concealed", value: null }])}>
    Reveal
  </button>`;
  const next = html`<button class="plain last" @click=${() => app.turnLesson(1)}>
    Next <span>lesson</span> <span aria-hidden="true">→</span>
  </button>`;
  return html`<div class="intro">
    <div class="actions">
      <h1>${form.title}</h1>
      ${form.concealed ? reveal : nothing}${form.lesson ? next : nothing}
    </div>
    ${session.imported ? imported(session) : html`<p>${form.about}</p>`}
    ${form.tries.length > 0 ? html`<div class="actions tries">Try ${remedies(form.tries, ({ edits }) => app.tryOut(edits))}</div>` : nothing}
  </div>`;
}

function warnings(session: Session, { notes, offers }: Form, progress: Progress): TemplateResult {
  const minutes = Math.round((session.opened?.seconds ?? 0) / 60);
  const daunting = `This asks for about ${minutes} min of one core's work, so it opened paused. Press play to start.`;
  const unlinked = "This model is too large for a link. Export saves it as a file.";
  const texts = [
    session.playback?.daunting && daunting,
    session.fragment === undefined && unlinked,
    ...progress.warnings,
  ];
  return html`<div class="notices" role="status">
    ${texts.filter(Boolean).map((text) => html`<p>${text}</p>`)}
    <div class="hint">${notes.join(" ")}</div>
    ${offers.length > 0 ? html`<div class="actions">${remedies(offers, ({ edits }) => session.ask({ edits, origin: "jump" }))}</div>` : nothing}
  </div>`;
}

function workspace(app: App, form: Form, progress: Progress): TemplateResult {
  const { session } = app;
  const unless = (key: string, content: unknown): unknown => (form.hidden.includes(key) ? nothing : content);
  const graph = html`<section class="card graph" aria-label="The model">
    <div class="picks">${viewPicks(session, ["run", "trial", "shade"])}</div>
    ${figure(app, "graph")}
  </section>`;
  const plot = html`<section class="card plot" aria-label="Convergence">
    <div class="picks">${viewPicks(session, ["curve", "center", "band", "axis"])}</div>
    ${figure(app, "convergence")}
  </section>`;
  const usual = [unless("graph", graph), unless("plot", plot)];
  // In large type only one row fits the screen, so it takes in the figures that the open tab is about.
  const staged: Partial<Record<Form["tab"], unknown[]>> = {
    frontier: [usual[0], frontierCard(app), returnsCard(app)],
    sweep: [usual[1], sweepCard(app, form)],
  };
  const figures = (app.presenting && !progress.walking && staged[form.tab]) || usual;
  // A link that opens paused needs its Play button, hidden or not.
  const isStuck = session.playback?.status === "paused" && progress.shown === 0;
  return html`<main class=${form.tab}>
      <div class="stage">
        ${intro(app, form)}
        <div class="figures">${figures}</div>
        ${form.hidden.includes("transport") && !isStuck ? nothing : transport(app, progress)}
        ${walkthrough(app, progress)} ${warnings(session, form, progress)}
      </div>
      ${tabs(app, form, progress)}
      <p class="source">${form.source}</p>
    </main>
    ${app.presenting && !app.showsSettings ? nothing : sidebar(session, form)}`;
}

export function page(app: App): TemplateResult {
  const { session } = app;
  const [form, progress] = [session.opened?.form, session.viewState?.progress()];
  if (!form || !progress) return html`${header(app)}${failure(session)}`;
  document.title = `${form.title} · TD Lab`;
  return html`${header(app)} ${app.dialog ? nothing : failure(session)} ${workspace(app, form, progress)}
  ${dialog(app, form, progress, failure(session))}`;
}
