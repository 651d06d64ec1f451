// Decides when the page is drawn, so that drawing neither lags a finger nor takes a core from the trials.
import { HAS_SPARE_CORE } from "./session";
import { render } from "lit-html";
import type { App } from "./app";
import { darkScheme, type FigureElement } from "./figure";
import { reducedMotion } from "./playback";
import { page } from "./views/page";

/** While a run is under way, figures rest this many times as long as they took to paint. */
const REST = 6;
const CALM_MS = 1000;
/** How often growing curves are drawn where that takes time from the trials. */
const CROWDED_MS = 160;

export function keepDrawn(app: App, root: HTMLElement): void {
  const { session } = app;
  let [frame, timer, later, restUntil]: (number | undefined)[] = [];

  let [drawnAt, hadCurves] = [0, false];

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
    [drawnAt, hadCurves] = [performance.now(), (session.stage?.progress().computed ?? 0) > 0];
    document.documentElement.classList.toggle("presenting", app.presenting);
    render(page(app), root);
    const wait = session.status === "running" ? (restUntil ?? 0) - performance.now() : 0;
    if (wait > 0) timer = setTimeout(paint, wait);
    else paint();
  };
  session.addEventListener("change", () => {
    const [{ dataset }, status] = [document.body, app.editor.isBusy ? "running" : session.status];
    const isAnalysing = session.analyst.isPending;
    // Whoever waits for a status should find the page already showing it.
    if (status !== "running" && (status !== dataset.status || ("analysing" in dataset && !isAnalysing))) draw();
    else frame ??= requestAnimationFrame(draw);
    dataset.status = status;
    document.body.toggleAttribute("data-analysing", isAnalysing);
  });
  session.addEventListener("progress", () => {
    const wait = !HAS_SPARE_CORE && hadCurves ? drawnAt + CROWDED_MS - performance.now() : 0;
    clearTimeout(later);
    if (wait > 0) later = setTimeout(draw, wait);
    else frame ??= requestAnimationFrame(draw);
  });
  darkScheme.addEventListener("change", draw);
}
