import { html, nothing, type TemplateResult } from "lit-html";
import type { App } from "../app";
import type { Session } from "../session";
import { iconButton } from "./icons";
import { figure, remedies, viewPicks } from "./parts";
import { sidebar } from "./sidebar";
import { tabs } from "./tabs";
import { transport } from "./transport";

function failure(session: Session): unknown {
  const problem = session.failure?.problem;
  if (!problem) return nothing;
  return html`<div class="failure" role="alert">
    <p><strong>${problem.place}</strong>: ${problem.cause}</p>
    ${remedies(problem.remedies, (remedy) => session.mend(remedy.edits))}
    ${iconButton("close", "Dismiss", () => session.dismiss())}
  </div>`;
}

function notices(session: Session, warnings: string[], notes: string[]): TemplateResult {
  const minutes = Math.round((session.opened?.seconds ?? 0) / 60);
  const daunting = session.daunting
    ? [`This asks for about ${minutes} min of one core's work, so it opened paused. Press play to start.`]
    : [];
  return html`<ul class="notices">
    ${[...daunting, ...warnings].map((text) => html`<li class="warning">${text}</li>`)}
    ${notes.map((text) => html`<li>${text}</li>`)}
  </ul>`;
}

function workspace(app: App): unknown {
  const { session } = app;
  if (!session.opened || !session.stage) return nothing;
  const [{ form }, progress] = [session.opened, session.stage.progress()];
  document.title = `${form.title} · TD Lab`;
  return html`<main>
      <div class="intro">
        <h1>${form.title}</h1>
        <p>${form.about}</p>
      </div>
      <section class="card graph" aria-label="The model">
        <div class="picks">${viewPicks(session, ["run", "trial", "shade"])}</div>
        ${figure(session, "graph")}
      </section>
      <section class="card plot" aria-label="Convergence">
        <div class="picks">${viewPicks(session, ["curve", "center", "band", "axis"])}</div>
        ${figure(session, "convergence")}
      </section>
      ${transport(session, progress)} ${notices(session, progress.warnings, form.notes)} ${tabs(app)}
      <p class="source">${form.source}</p>
    </main>
    ${sidebar(session, form)}`;
}

export function page(app: App): TemplateResult {
  return html`<header>
      <span class="brand">TD Lab</span>
    </header>
    ${failure(app.session)} ${workspace(app)}`;
}
