// Turns the controls that Rust declares into inputs.
import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { parseNumber, type Control, type Input } from "../pkg/tdlab";
import type { Session } from "../session";

type Kind<K extends Input["kind"]> = Extract<Input, { kind: K }>;

const NOTCHES = 100;

export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

export function formatNumber(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e16) return String(value);
  const rounded = Number(value.toPrecision(4));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e6
    ? Number(value.toPrecision(3)).toExponential()
    : String(rounded);
}

function name({ label }: Control): TemplateResult {
  return html`<span class="name">${label.name}${label.symbol ? html` <var>${label.symbol}</var>` : nothing}</span>`;
}

function slider(control: Control, input: Kind<"number">, value: number | null, set: (value: number) => void): unknown {
  if (!input.slider) return nothing;
  const warp = input.logarithmic ? Math.log : (x: number): number => x;
  const [from, to] = [warp(input.slider[0]), warp(input.slider[1])];
  // A key press must change the value, so a short whole range gets one notch for each number.
  const notches = input.logarithmic
    ? Math.round((10 * (to - from)) / Math.LN10) * (input.whole ? 1 : 2)
    : input.whole
      ? to - from
      : NOTCHES;
  const valueAt = (notch: number): number => {
    const warped = from + ((to - from) * notch) / notches;
    const rounded = input.logarithmic ? Number(Math.exp(warped).toPrecision(2)) : Number(warped.toPrecision(3));
    return input.whole ? Math.round(rounded) : rounded;
  };
  const notch = value === null ? 0 : Math.round(Math.min(Math.max((warp(value) - from) / (to - from), 0), 1) * notches);
  const move = (event: Event): void => {
    let target = Number(valueOf(event));
    while (valueAt(target) === value && target !== notch && target > 0 && target < notches)
      target += Math.sign(target - notch);
    set(valueAt(target));
  };
  return html`<input
    type="range"
    min="0"
    max=${notches}
    .value=${live(String(notch))}
    style="--filled: ${(100 * notch) / notches}%"
    aria-label="${control.label.name} slider"
    aria-valuetext=${value === null ? "off" : formatNumber(value)}
    @input=${move}
  />`;
}

function numberControl(session: Session, control: Control, input: Kind<"number">): TemplateResult {
  const set = (value: unknown): void => session.edit([{ path: control.path, value }]);
  const given = session.unconfirmed(control.path);
  const value = typeof given === "number" ? given : input.value;
  const typed = (event: Event): void => {
    const text = valueOf(event)
      .trim()
      .replace(input.whole ? /[, ](?=\d{3}\b)/g : "", "");
    set(text === "" ? (input.optional ? "none" : null) : (parseNumber(text) ?? text));
  };
  return html`<div class="control number">
    <label>
      ${name(control)}
      <input
        type="text"
        inputmode="text"
        placeholder="off"
        spellcheck="false"
        .value=${value === null ? "" : formatNumber(value)}
        @change=${typed}
      />
    </label>
    <div class="dial">
      ${slider(control, input, value, set)}
      ${
        input.theory === null
          ? nothing
          : html`<button
              class="chip"
              aria-pressed=${input.theory}
              title="Use the theorem's value"
              @click=${() => set(input.theory ? null : "theory")}
            >
              theory
            </button>`
      }
    </div>
  </div>`;
}

/** A list on its own, named only for screen readers. */
export function select(session: Session, { label, input }: Control): unknown {
  if (input.kind !== "pick") return nothing;
  const choose = (event: Event): void => {
    const edits = input.options[Number(valueOf(event))]?.edits ?? [];
    // An option without edits is the user's own, such as a table. Back returns to it.
    if (edits.length > 0 && input.options[input.selected]?.edits.length === 0) session.ask({ edits, origin: "jump" });
    else session.edit(edits);
  };
  // Until a choice is checked, the list keeps showing it.
  const selected = (index: number): unknown =>
    session.isChecking ? index === input.selected : live(index === input.selected);
  return html`<select aria-label=${label.name} title=${label.name} @change=${choose}>
    ${input.options.map((option, index) => html`<option value=${index} .selected=${selected(index)}>${option.name}</option>`)}
  </select>`;
}

export function control(session: Session, control: Control): TemplateResult {
  const { input, path } = control;
  const set = (value: unknown): void => session.edit([{ path, value }]);
  switch (input.kind) {
    case "number":
      return numberControl(session, control, input);
    case "pick":
      return html`<label class="control">${name(control)}${select(session, control)}</label>`;
    case "toggle":
      return html`<label class="control toggle">
        ${name(control)}<input
          type="checkbox"
          .checked=${live(session.unconfirmed(path) ?? input.on)}
          @change=${() => set(!input.on)}
        />
      </label>`;
    case "text": {
      const typed = (event: Event): void => set(valueOf(event) || null);
      return html`<label class="control text">
        ${name(control)}
        ${
          control.label.key === "notes"
            ? html`<textarea rows="3" .value=${input.text} @change=${typed}></textarea>`
            : html`<input
                type="text"
                class="words"
                .value=${input.text}
                placeholder=${input.placeholder}
                @change=${typed}
              />`
        }
      </label>`;
    }
  }
}

export function controls(session: Session, list: Control[]): unknown {
  return repeat(
    list,
    (item) => item.path,
    (item) => control(session, item),
  );
}

/** The common controls, and the rest folded away. */
export function folding(session: Session, list: Control[]): TemplateResult {
  const [common, rare] = [false, true].map((folded) => list.filter((item) => item.label.folded === folded));
  const more = rare?.length
    ? html`<details>
        <summary>More</summary>
        ${controls(session, rare)}
      </details>`
    : nothing;
  return html`${controls(session, common ?? [])}${more}`;
}
