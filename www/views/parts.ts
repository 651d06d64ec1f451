// Small pieces that several views share.
import { html, nothing, type TemplateResult } from "lit-html";
import "../figure";
import type { App } from "../app";
import type { Control, Panel, InputError, Remedy, Table } from "../pkg/tdlab";
import type { Session } from "../session";
import { select } from "./controls";
import { icon } from "./icons";

export function figure(app: App, panel: Panel): TemplateResult {
  return html`<td-figure
    data-panel=${panel}
    .panel=${panel}
    .viewState=${app.session.viewState}
    .act=${app.act.bind(app)}
  ></td-figure>`;
}

/** The view's controls with these keys, in this order. */
export function viewControls(session: Session, keys: string[]): Control[] {
  return keys.flatMap((key) => session.opened?.form.view.filter((control) => control.label.key === key) ?? []);
}

export function viewPicks(session: Session, keys: string[]): unknown[] {
  return viewControls(session, keys).map((control) => select(session, control));
}

export function problemText({ place, cause }: InputError): TemplateResult {
  return html`<p><strong>${place}</strong>: ${cause}</p>`;
}

export function copyButton(app: App, name: string, text: string, label = "Copy"): TemplateResult {
  return html`<button @click=${() => app.copy(name, text)}>
    ${app.copied === name ? html`${icon("check")}Copied` : label}
  </button>`;
}

/** A fold whose content is worked out only while it is open. */
export function fold(app: App, summary: string, content: () => unknown, key = summary): TemplateResult {
  const toggle = (event: Event): void => {
    app.unfolded[(event.target as HTMLDetailsElement).open ? "add" : "delete"](key);
    app.session.changed();
  };
  return html`<details class="fold" ?open=${app.unfolded.has(key)} @toggle=${toggle}>
    <summary>${summary}</summary>
    ${app.unfolded.has(key) ? content() : nothing}
  </details>`;
}

/** A figure's numbers. */
export function numbers({ session }: App, panel: Panel): unknown {
  return session.viewState ? table(session.viewState.table(panel)) : nothing;
}

export function remedies(list: Remedy[], apply: (remedy: Remedy) => void): TemplateResult[] {
  return list.map((remedy) => html`<button class="remedy" @click=${() => apply(remedy)}>${remedy.label}</button>`);
}

export function table({ header, rows, caption }: Table): TemplateResult {
  return html`<div class="scroller" tabindex="0" role="group" aria-label=${caption || header.join(", ")}>
    <table>
      ${
        caption
          ? html`<caption>
              ${caption}
            </caption>`
          : nothing
      }
      <thead>
        <tr>
          ${header.map((cell) => (cell ? html`<th scope="col">${cell}</th>` : html`<td></td>`))}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ([first, ...rest]) =>
            html`<tr>
              <th scope="row">${first}</th>
              ${rest.map((cell) => html`<td class=${cell.length > 26 ? "wordy" : nothing}>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}
