// Decides when the page is drawn, so that drawing neither lags a finger nor takes a core from the trials.

import { render } from "lit-html";
import type { App } from "./app";
import { darkScheme, type FigureElement } from "./figure";
import { reducedMotion } from "./playback";
import { HAS_SPARE_CORE } from "./session";
import { page } from "./views/page";

/** While a run is under way, figures rest this many times as long as they took to paint. */
const REST = 6;
const CALM_MS = 1000;
/** The least time between drawings of growing curves, where they take time from the trials. */
const CROWDED_MS = 160;

export function keepDrawn(app: App, root: HTMLElement): void {
  const { session } = app;
  let [frame, timer, later, restUntil]: (number | undefined)[] = [];

  /** When the page was last drawn, and when it first had this run's curves. */
  let [drawnAt, curvesAt]: [number, number?] = [0];

  const paint = (): void => {
    const start = performance.now();
    for (const figure of root.querySelectorAll<FigureElement>("td-figure")) figure.paint(session.status !== "running");
    const rest = reducedMotion.matches ? CALM_MS : Math.min(REST * (performance.now() - start), 60);
    restUntil = performance.now() + rest;
  };
  const draw = (): void => {
    if (frame !== undefined) cancelAnimationFrame(frame);
    clearTimeout(timer);
    clearTimeout(later);
    frame = undefined;
    drawnAt = performance.now();
    curvesAt = session.viewState?.progress().computed ? (curvesAt ?? drawnAt) : undefined;
    document.documentElement.classList.toggle("presenting", app.presenting);
    render(page(app), root);
    const wait = session.status === "running" ? (restUntil ?? 0) - performance.now() : 0;
    if (wait > 0) timer = setTimeout(paint, wait);
    else paint();
  };
  session.addEventListener("change", () => {
    const [{ dataset }, status] = [document.body, app.editor.isBusy ? "running" : session.status];
    const isAnalysing = session.analysisWorker.isPending;
    // Whoever waits for a status should find the page already showing it.
    if (status !== "running" && (status !== dataset.status || ("analysing" in dataset && !isAnalysing))) draw();
    else frame ??= requestAnimationFrame(draw);
    dataset.status = status;
    document.body.toggleAttribute("data-analysing", isAnalysing);
  });
  session.addEventListener("progress", () => {
    // Time runs on a log axis, so the older a run is, the more slowly its curves grow.
    const pause =
      HAS_SPARE_CORE || curvesAt === undefined ? 0 : Math.min(CROWDED_MS + (drawnAt - curvesAt) / 2, CALM_MS);
    const wait = drawnAt + pause - performance.now();
    clearTimeout(later);
    if (wait > 0) later = setTimeout(draw, wait);
    else frame ??= requestAnimationFrame(draw);
  });
  darkScheme.addEventListener("change", draw);
}
