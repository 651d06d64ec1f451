import { html, nothing, type TemplateResult } from "lit-html";
import type { Form, RunForm } from "../pkg/tdlab";
import type { Session } from "../session";
import { folding, select } from "./controls";
import { icon, iconButton } from "./icons";

function learner(session: Session, run: RunForm, isFixed: boolean): TemplateResult {
  return html`<div
    class="learner"
    role="group"
    aria-label=${run.label}
    style="--light: ${run.colors[0]}; --dark: ${run.colors[1]}"
  >
    <div class="heading">
      ${isFixed ? html`<strong>${run.label}</strong>` : select(session, run.algorithm)}
      ${run.remove.length > 0 && !isFixed ? iconButton("close", `Remove ${run.label}`, () => session.edit(run.remove)) : nothing}
    </div>
    ${folding(session, run.controls)}
  </div>`;
}

export function sidebar(session: Session, form: Form): unknown {
  const add = html`<button class="plain" ?disabled=${form.add.length === 0} @click=${() => session.edit(form.add)}>
    ${icon("add")}Add
  </button>`;
  const isFixed = form.hidden.includes("algorithm");
  const parts = Object.entries({
    model: html`<h2>Model</h2>
      ${folding(session, form.model)}`,
    learners: html`<h2>Learners ${isFixed ? nothing : add}</h2>
      ${form.runs.map((run) => learner(session, run, isFixed))}`,
    run: html`<h2>Run</h2>
      ${folding(session, form.settings)}`,
  }).filter(([key]) => !form.hidden.includes(key));
  if (parts.length === 0) return nothing;
  return html`<aside aria-label="Settings">${parts.map(([, part]) => html`<section>${part}</section>`)}</aside>`;
}
