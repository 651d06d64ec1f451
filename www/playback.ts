// Play, pause, single steps and speed. The trials run flat out, and a playhead moves over what they have computed.
import type { Job } from "./job";
import type { Opened, ViewState } from "./pkg/tdlab";

/** A link that asks for more than this opens paused. */
const LONG_SECONDS = 60;
/** A run shorter than this is computed ahead of a paused playhead, so that the axes hold still. */
const SHORT_SECONDS = 2;

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Playback {
  paused: boolean;
  /** Whether it is paused because it would take long. */
  daunting: boolean;
  /** How long the trials took, once they have ended. */
  seconds: number | undefined;

  readonly job: Job;
  readonly #viewState: ViewState;
  readonly #isShort: boolean;
  readonly #changed: () => void;
  #clock: { elapsed: number; since: number | undefined } = { elapsed: 0, since: undefined };
  #awaitsFrame = false;

  /** A script's run goes flat out, whatever its view says. */
  constructor(viewState: ViewState, job: Job, opened: Opened, source: "link" | "control" | "script", changed: () => void) {
    [this.#viewState, this.job, this.#changed, this.#isShort] = [viewState, job, changed, opened.seconds < SHORT_SECONDS];
    const paced = source !== "script" && viewState.progress().paced;
    const waits = source !== "script" && (opened.form.starts_paused || (paced && reducedMotion.matches));
    this.daunting = source === "link" && opened.seconds > LONG_SECONDS;
    this.paused = this.daunting || waits;
    if (paced || waits) viewState.seek(0);
  }

  get status(): "running" | "paused" | "done" {
    if (this.seconds !== undefined && !this.#viewState.progress().held_back) return "done";
    return this.paused ? "paused" : "running";
  }

  /** Whether the workers are at work, with nothing to show yet. */
  get awaitsFirstCurves(): boolean {
    return !this.job.isHeld && this.seconds === undefined && this.#viewState.progress().computed === 0;
  }

  /** Starts or stops the workers and the playhead, as things now stand. */
  update(suspended: boolean): void {
    const { held_back, starved } = this.#viewState.progress();
    const held = suspended || (this.paused && !starved && !(held_back && this.#isShort));
    this.job.hold(held);
    const [now, clock] = [performance.now(), this.#clock];
    this.#clock = { elapsed: clock.elapsed + now - (clock.since ?? now), since: held ? undefined : now };
    if (this.paused || !held_back || this.#awaitsFrame) return;
    this.#awaitsFrame = true;
    requestAnimationFrame(() => {
      this.#awaitsFrame = false;
      // A tab in the background gets no frames, and should not leap ahead on its return.
      if (!this.paused) this.#viewState.play(Math.min(performance.now() - now, 100) / 1000);
      this.#changed();
    });
  }

  finish(): void {
    this.update(true);
    this.seconds = this.#clock.elapsed / 1000;
    this.#changed();
  }

  stop(): void {
    this.job.cancel();
    this.paused = true;
  }

  setPaused(paused: boolean): void {
    const { paced, held_back, computed } = this.#viewState.progress();
    if (!paused && paced && !held_back) this.#viewState.seek(computed);
    this.paused = paused;
    this.daunting &&= paused;
    this.#changed();
  }

  stepBy(steps: number): void {
    this.#viewState.stepBy(steps);
    this.setPaused(true);
  }

  /** Shows this many checkpoints. */
  scrub(shown: number): void {
    const { computed } = this.#viewState.progress();
    this.#viewState.seek(shown >= computed ? undefined : shown);
    this.setPaused(this.paused || shown < computed);
  }
}
