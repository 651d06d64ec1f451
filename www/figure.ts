// <td-figure>: a canvas that Rust paints at device resolution.
import type { Action, Panel, ViewState } from "./pkg/tdlab";

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export class FigureElement extends HTMLElement {
  panel: Panel = "graph";
  viewState: ViewState | undefined;
  /** Hears what was clicked or dragged. */
  act: ((action: Action) => void) | undefined;
  readonly #canvas = document.createElement("canvas");
  readonly #resizes = new ResizeObserver(([entry]) => {
    this.#size = [entry?.contentRect.width ?? 0, entry?.contentRect.height ?? 0];
    this.#zoom = Number(getComputedStyle(this).getPropertyValue("--figure-zoom")) || 1;
    this.paint();
  });
  readonly #sightings = new IntersectionObserver((entries) => {
    this.#inView = entries.at(-1)?.isIntersecting ?? true;
    this.paint();
  });
  #size: [number, number] = [0, 0];
  #zoom = 1;
  #inView = true;
  #pointer: [number, number] | undefined;
  #anchor: [number, number] | undefined;
  #action: Action | null = null;

  constructor() {
    super();
    const canvas = this.#canvas;
    canvas.role = "img";
    const place = (event: PointerEvent): [number, number] => [event.offsetX / this.#zoom, event.offsetY / this.#zoom];
    canvas.onpointermove = (event) => this.#point(place(event));
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.#anchor = place(event);
      this.#point(this.#anchor);
    };
    canvas.onpointerup = (event) => {
      if (!this.#anchor) return;
      this.#point(place(event));
      this.#anchor = undefined;
      if (this.#action) this.act?.(this.#action);
    };
    // A finger that lifts leaves its tooltip behind, since it hid it until then.
    canvas.onpointerleave = (event) => {
      if (event.pointerType !== "touch") this.#point(undefined);
    };
    canvas.onpointercancel = () => {
      this.#anchor = undefined;
      this.#point(undefined);
    };
  }

  connectedCallback(): void {
    this.append(this.#canvas);
    this.#resizes.observe(this);
    this.#sightings.observe(this);
  }

  disconnectedCallback(): void {
    this.#resizes.disconnect();
    this.#sightings.disconnect();
  }

  /** A figure that is scrolled out of view is painted only once things have `settled`. */
  paint(settled = false): void {
    const [canvas, [width, height], zoom] = [this.#canvas, this.#size, this.#zoom];
    if (!this.viewState || width === 0 || height === 0 || !(this.#inView || settled || !canvas.ariaLabel)) return;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    const sheet = {
      panel: this.panel,
      width: width / zoom,
      height: height / zoom,
      dark: darkScheme.matches,
      pointer: this.#pointer,
      anchor: this.#anchor,
      standalone: false,
    };
    const drawn = this.viewState.paint(sheet, canvas);
    canvas.ariaLabel = drawn.description;
    canvas.style.cursor = drawn.action && this.act ? "pointer" : "";

    this.#action = drawn.action;
  }

  #point(pointer: [number, number] | undefined): void {
    this.#pointer = pointer;
    this.paint();
  }
}

customElements.define("td-figure", FigureElement);
