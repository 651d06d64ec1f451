import { html, nothing, type TemplateResult } from "lit-html";
import type { Form, RunForm } from "../pkg/tdlab";
import type { Session } from "../session";
import { folding, select } from "./controls";
import { icon, iconButton } from "./icons";

function learner(session: Session, run: RunForm): TemplateResult {
  return html`<div
    class="learner"
    role="group"
    aria-label=${run.label}
    style="--light: ${run.colors[0]}; --dark: ${run.colors[1]}"
  >
    <div class="heading">
      ${select(session, run.algorithm)}
      ${run.remove.length > 0 ? iconButton("close", `Remove ${run.label}`, () => session.edit(run.remove)) : nothing}
    </div>
    ${folding(session, run.controls)}
  </div>`;
}

export function sidebar(session: Session, form: Form): TemplateResult {
  return html`<aside aria-label="Settings">
    <section>
      <h2>Model</h2>
      ${folding(session, form.model)}
    </section>
    <section>
      <h2>
        Learners
        <button class="plain" ?disabled=${form.add.length === 0} @click=${() => session.edit(form.add)}>
          ${icon("add")}Add
        </button>
      </h2>
      ${form.runs.map((run) => learner(session, run))}
    </section>
    <section>
      <h2>Run</h2>
      ${folding(session, form.settings)}
    </section>
  </aside>`;
}
