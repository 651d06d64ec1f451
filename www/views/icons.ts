import { html, type TemplateResult } from "lit-html";

const PATHS = {
  play: "M6 4.2v11.6L15.5 10z",
  pause: "M7 4.5v11M13 4.5v11",
  replay: "M4.2 8A6.2 6.2 0 1 1 4 11.5M3.8 3.8V8.2H8.2",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  add: "M10 4.5v11M4.5 10h11",
  dice: "M6 3.5h8A2.5 2.5 0 0 1 16.5 6v8a2.5 2.5 0 0 1-2.5 2.5H6A2.5 2.5 0 0 1 3.5 14V6A2.5 2.5 0 0 1 6 3.5zM7 7v.1M13 13v.1M10 10v.1",
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

export function iconButton(
  name: keyof typeof PATHS,
  label: string,
  press: () => void,
  disabled = false,
): TemplateResult {
  return html`<button class="square" aria-label=${label} title=${label} ?disabled=${disabled} @click=${press}>
    ${icon(name)}
  </button>`;
}
