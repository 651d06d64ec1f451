// Small pieces that several views share.
import { html, nothing, type TemplateResult } from "lit-html";
import "../figure";
import type { Action, Control, Panel, Remedy, Table } from "../pkg/tdlab";
import type { Session } from "../session";
import { select } from "./controls";

export function figure(session: Session, panel: Panel, act?: (action: Action) => void): TemplateResult {
  return html`<td-figure data-panel=${panel} .panel=${panel} .stage=${session.stage} .act=${act}></td-figure>`;
}

/** The view's lists with these keys, in this order. */
export function viewPicks(session: Session, keys: string[]): unknown[] {
  const find = (key: string): Control[] =>
    session.opened?.form.view.filter((control) => control.label.key === key) ?? [];
  return keys.flatMap(find).map((control) => select(session, control));
}

export function remedies(list: Remedy[], apply: (remedy: Remedy) => void): TemplateResult[] {
  return list.map((remedy) => html`<button class="remedy" @click=${() => apply(remedy)}>${remedy.label}</button>`);
}

export function table({ header, rows, caption }: Table): TemplateResult {
  return html`<div class="scroller" tabindex="0" role="region" aria-label=${caption}>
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
          ${header.map((cell) => html`<th scope="col">${cell}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ([first, ...rest]) =>
            html`<tr>
              <th scope="row">${first}</th>
              ${rest.map((cell) => html`<td>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}
