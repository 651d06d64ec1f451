// Turns the controls that Rust declares into inputs.
import { html, nothing, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { parseNumber, type Control } from "../pkg/tdlab";
import type { Session } from "../session";
import { Scale, slider, type NumberInput } from "./slider";

/** Whole numbers below this are exact, and are shown in full. */
const LARGEST_EXACT = 1e16;
/** Other numbers are shown with an exponent, unless their size lies between these two. */
const SMALLEST_PLAIN = 1e-4;
const LARGEST_PLAIN = 1e6;
const PLAIN_DIGITS = 4;
const EXPONENTIAL_DIGITS = 3;
/** A comma or a space between groups of three digits. */
const THOUSANDS_SEPARATOR = /[, ](?=\d{3}\b)/g;

/** The text in the box or list that an event came from. */
export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

function formatNumber(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < LARGEST_EXACT) return String(value);
  const rounded = Number(value.toPrecision(PLAIN_DIGITS));
  if (Math.abs(rounded) >= SMALLEST_PLAIN && Math.abs(rounded) < LARGEST_PLAIN) return String(rounded);
  return Number(value.toPrecision(EXPONENTIAL_DIGITS)).toExponential();
}

/** The value for an edit. Text that is no number goes as it is, so that Rust can say what is wrong with it. */
function readTyped(typed: string, input: NumberInput): unknown {
  const text = input.whole ? typed.trim().replace(THOUSANDS_SEPARATOR, "") : typed.trim();
  if (text === "") return input.optional ? "none" : null;
  return parseNumber(text) ?? text;
}

function name({ label }: Control): TemplateResult {
  return html`<span class="name">${label.name}${label.symbol ? html` <var>${label.symbol}</var>` : nothing}</span>`;
}

/** `isOn` is null where no theorem gives a value. */
function theoryChip(isOn: boolean | null, set: (value: unknown) => void): unknown {
  if (isOn === null) return nothing;
  return html`<button
    class="chip"
    aria-pressed=${isOn}
    title="Use the theorem's value"
    @click=${() => set(isOn ? null : "theory")}
  >
    theory
  </button>`;
}

/** The number that the user last took hold of, as it was then. */
let held: Control | undefined;

/** Where a number's new value goes. A drag that passes another run's value does not take that run along. */
function pathsOf({ path, companions }: Control): string[] {
  const atFirst = held?.path === path ? held.companions : companions;
  return [path, ...companions.filter((other) => atFirst.includes(other))];
}

function numberControl(session: Session, control: Control, input: NumberInput): TemplateResult {
  const set = (value: unknown): void => session.edit(pathsOf(control).map((path) => ({ path, value })));
  const hold = (): void => {
    held = control;
  };
  const unconfirmed = session.unconfirmed(control.path);
  const value = typeof unconfirmed === "number" ? unconfirmed : input.value;
  const text = value === null ? "" : formatNumber(value);
  const scale = input.slider && new Scale(input, input.slider);
  const dial = scale ? slider({ name: control.label.name, scale, value, spoken: text || "off", set }) : nothing;
  return html`<div class="control number" @pointerdown=${hold} @focusin=${hold}>
    <label>
      ${name(control)}
      <input
        type="text"
        inputmode="text"
        placeholder="off"
        spellcheck="false"
        .value=${text}
        @change=${(event: Event) => set(readTyped(valueOf(event), input))}
      />
    </label>
    <div class="dial">${dial} ${theoryChip(input.theory, set)}</div>
  </div>`;
}

function toggleControl(session: Session, control: Control, isOn: boolean): TemplateResult {
  const { path } = control;
  return html`<label class="control toggle">
    ${name(control)}<input
      type="checkbox"
      .checked=${live(session.unconfirmed(path) ?? isOn)}
      @change=${() => session.edit([{ path, value: !isOn }])}
    />
  </label>`;
}

function textControl(session: Session, control: Control, text: string, placeholder: string): TemplateResult {
  const typed = (event: Event): void => session.edit([{ path: control.path, value: valueOf(event) || null }]);
  const box =
    control.label.key === "notes"
      ? html`<textarea rows="3" .value=${text} @change=${typed}></textarea>`
      : html`<input type="text" class="words" .value=${text} placeholder=${placeholder} @change=${typed} />`;
  return html`<label class="control text">${name(control)} ${box}</label>`;
}

/** A list on its own, named only for screen readers. */
export function select(session: Session, { label, input }: Control): unknown {
  if (input.kind !== "pick") return nothing;
  const choose = (event: Event): void => {
    const edits = input.options[Number(valueOf(event))]?.edits ?? [];
    // An option without edits is the user's own, such as a table. Back returns to it.
    const leavesUsersOwn = input.options[input.selected]?.edits.length === 0;
    if (edits.length > 0 && leavesUsersOwn) session.ask({ edits, origin: "jump" });
    else session.edit(edits);
  };
  // Until a choice is checked, the list keeps showing it.
  const selected = (index: number): unknown =>
    session.isChecking ? index === input.selected : live(index === input.selected);
  return html`<select aria-label=${label.name} title=${label.name} @change=${choose}>
    ${input.options.map((option, index) => html`<option value=${index} .selected=${selected(index)}>${option.name}</option>`)}
  </select>`;
}

function control(session: Session, control: Control): TemplateResult {
  const { input } = control;
  switch (input.kind) {
    case "number":
      return numberControl(session, control, input);
    case "pick":
      return html`<label class="control">${name(control)}${select(session, control)}</label>`;
    case "toggle":
      return toggleControl(session, control, input.on);
    case "text":
      return textControl(session, control, input.text, input.placeholder);
  }
}

/** Each control keeps its element, and so its focus, when others come and go. */
export function controls(session: Session, list: Control[]): unknown {
  return repeat(
    list,
    (item) => item.path,
    (item) => control(session, item),
  );
}

/** Those in no group, and then each group under its heading. */
function grouped(session: Session, list: Control[]): unknown {
  const names = new Set(list.map(({ group }) => group));
  const group = (name: string): unknown => {
    const members = controls(
      session,
      list.filter((item) => item.group === name),
    );
    return name === ""
      ? members
      : html`<fieldset class="group">
          <legend>${name}</legend>
          ${members}
        </fieldset>`;
  };
  return repeat(names, (name) => name, group);
}

/** The common controls, and the rest folded away. */
export function folding(session: Session, list: Control[]): TemplateResult {
  const common = list.filter(({ label }) => !label.folded);
  const rare = list.filter(({ label }) => label.folded);
  const more =
    rare.length > 0
      ? html`<details>
          <summary>More</summary>
          ${grouped(session, rare)}
        </details>`
      : nothing;
  return html`${controls(session, common)}${more}`;
}
