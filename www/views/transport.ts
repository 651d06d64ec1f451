import { html, type TemplateResult } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { newSeed, type Progress } from "../pkg/tdlab";
import type { Session } from "../session";
import { valueOf } from "./controls";
import { icon, iconButton } from "./icons";

export function transport(session: Session, progress: Progress): TemplateResult {
  const { seconds, paused } = session;
  const scrub = (event: Event): void => {
    const shown = Number(valueOf(event));
    session.stage?.seek(shown >= progress.computed ? undefined : shown);
    session.changed();
  };
  const playing = seconds === undefined && !paused;
  const toggle = (): void => (seconds === undefined ? session.setPaused(!paused) : session.replay());
  const percent = (count: number): number => (100 * count) / progress.total;
  return html`<div class="transport" role="group" aria-label="Playback">
    <button class="square primary" aria-label=${playing ? "Pause" : "Play"} @click=${toggle}>
      ${icon(playing ? "pause" : "play")}
    </button>
    ${iconButton("replay", "Reset and replay the same run", () => session.replay())}
    <input
      type="range"
      min="0"
      max=${progress.total}
      .value=${live(String(progress.shown))}
      style="--filled: ${percent(progress.shown)}%; --ready: ${percent(progress.computed)}%"
      aria-label="Time"
      aria-valuetext=${progress.moment}
      @input=${scrub}
    />
    <output class="moment" aria-live="off">${progress.moment}</output>
    <span class="ensemble"
      >${progress.ensemble}${seconds === undefined ? "" : `, ${seconds.toFixed(seconds < 1 ? 2 : 1)} s`}</span
    >
    <button class="plain" @click=${() => session.edit([{ path: "/seed", value: newSeed() }])}>
      ${icon("dice")}New seed
    </button>
  </div>`;
}
