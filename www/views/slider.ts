// The slider beside a number. Its positions, the notches, are whole numbers, and each stands for a round value.
import { html, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import type { Input } from "../pkg/tdlab";

export type NumberInput = Extract<Input, { kind: "number" }>;

const LINEAR_NOTCHES = 100;
const NOTCHES_PER_DECADE = 10;
/** The significant digits of a notch's value. */
const LINEAR_DIGITS = 3;
const LOGARITHMIC_DIGITS = 2;

/** Converts between values and notches. */
export class Scale {
  readonly lastNotch: number;
  readonly #input: NumberInput;
  /** Where the range starts and how long it is, in logarithms if the scale is logarithmic. */
  readonly #start: number;
  readonly #length: number;

  constructor(input: NumberInput, [least, most]: [number, number]) {
    this.#input = input;
    this.#start = this.#warp(least);
    this.#length = this.#warp(most) - this.#start;
    this.lastNotch = this.#countNotches();
  }

  #warp(value: number): number {
    return this.#input.logarithmic ? Math.log(value) : value;
  }

  #countNotches(): number {
    const { logarithmic, whole } = this.#input;
    // A key press must change the value, so a short whole range gets one notch for each number.
    if (!logarithmic) return whole ? this.#length : LINEAR_NOTCHES;
    const coarse = Math.round((NOTCHES_PER_DECADE * this.#length) / Math.LN10);
    return whole ? coarse : 2 * coarse;
  }

  valueAt(notch: number): number {
    const { logarithmic, whole } = this.#input;
    const warped = this.#start + (this.#length * notch) / this.lastNotch;
    const rounded = logarithmic ? Math.exp(warped).toPrecision(LOGARITHMIC_DIGITS) : warped.toPrecision(LINEAR_DIGITS);
    return whole ? Math.round(Number(rounded)) : Number(rounded);
  }

  /** A number that is off sits at the start. */
  notchOf(value: number | null): number {
    if (value === null) return 0;
    const fraction = (this.#warp(value) - this.#start) / this.#length;
    return Math.round(Math.min(Math.max(fraction, 0), 1) * this.lastNotch);
  }

  /** Neighbouring notches can round to the same value, so a move goes on until the value changes. */
  valueAfterMove(value: number | null, target: number): number {
    const direction = Math.sign(target - this.notchOf(value));
    let notch = target;
    while (direction !== 0 && this.valueAt(notch) === value && notch > 0 && notch < this.lastNotch) notch += direction;
    return this.valueAt(notch);
  }
}

interface Slider {
  name: string;
  scale: Scale;
  value: number | null;
  /** The value, as a screen reader says it. */
  spoken: string;
  set: (value: number) => void;
}

export function slider({ name, scale, value, spoken, set }: Slider): TemplateResult {
  const notch = scale.notchOf(value);
  const move = (event: Event): void => {
    const target = (event.target as HTMLInputElement).valueAsNumber;
    set(scale.valueAfterMove(value, target));
  };
  return html`<input
    type="range"
    min="0"
    max=${scale.lastNotch}
    .value=${live(String(notch))}
    style="--filled: ${(100 * notch) / scale.lastNotch}%"
    aria-label="${name} slider"
    aria-valuetext=${spoken}
    @input=${move}
  />`;
}
