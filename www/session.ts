// The page's one flow: a request is checked in a worker, and if it is good its trials replace the last ones.
import { transfer } from "comlink";
import { Address } from "./address";
import { AnalysisWorker } from "./analysis-worker";
import { Refusal, Superseded, toInputError } from "./failures";
import { Job } from "./job";
import { firstExperiment, ViewState, type Edit, type InputError, type Opened } from "./pkg/tdlab";
import { Playback } from "./playback";
import { overwrites, replacesAll, type Request } from "./request";
import { sleep } from "./time";
import { WorkerHandle } from "./worker-handle";

const CORES = navigator.hardwareConcurrency || 2;
/** With more than two cores, one is left for drawing. */
export const HAS_SPARE_CORE = CORES > 2;
const MOST_DEFAULT_WORKERS = 8;
const DEFAULT_WORKERS = Math.min(HAS_SPARE_CORE ? CORES - 1 : CORES, MOST_DEFAULT_WORKERS);
/** The most that a script may ask for. */
const MOST_WORKERS = 64;
/** A long address costs the browser a tenth of a second, so a script's run gets this long before it is written. */
const SCRIPT_HEAD_START_MS = 1000;

interface QueuedRequest {
  request: Request;
  resolve: (outcome: Promise<Playback>) => void;
}

/** Its events are `request` when a check begins, `progress` when the curves grow, and `change` for all else. */
export class Session extends EventTarget {
  /** The last good experiment. */
  opened: Opened | undefined;
  viewState: ViewState | undefined;
  playback: Playback | undefined;
  /** Its link, or nothing if the model is too large for one. */
  fragment: string | undefined = "";
  /** Why the last request failed, until that is dismissed. */
  failure: { error: InputError; request: Request } | undefined;
  /** What the last file was understood as, until that is dismissed. */
  imported: Opened | undefined;
  /** Hears of each request that was good, and of the experiment before it. */
  onOpen: ((request: Request, before: string) => void) | undefined;

  readonly module: WebAssembly.Module;
  /** The worker that checks experiments and collects their results. */
  readonly coordinator: WorkerHandle;
  readonly analysisWorker: AnalysisWorker;
  readonly address = new Address(() => this.openAddress());
  readonly #trialWorkers: WorkerHandle[] = [];
  /** The first is being checked, and the rest wait. */
  readonly #queue: QueuedRequest[] = [];
  #isHalted = false;

  constructor(module: WebAssembly.Module) {
    super();
    this.module = module;
    this.coordinator = new WorkerHandle(module);
    this.analysisWorker = new AnalysisWorker(this, module);
    for (const handle of [this.coordinator, ...this.#firstTrialWorkers(DEFAULT_WORKERS)]) handle.start();
  }

  get isChecking(): boolean {
    return this.#queue.length > 0;
  }

  get isEditing(): boolean {
    return this.opened?.form.tab === "edit";
  }

  get status(): "running" | "paused" | "done" | "error" {
    if (this.isChecking) return "running";
    return this.failure ? "error" : (this.playback?.status ?? "running");
  }

  /** The value that a control was last given, while that change is still being checked or has been refused. */
  unconfirmed(path: string): unknown {
    const requests = [this.failure, ...this.#queue].map((entry) => entry?.request.edits ?? []);
    return requests.flat().findLast((edit) => edit.path === path)?.value;
  }

  /** Opens what the address bar and its history entry hold. */
  openAddress(): void {
    const text = location.hash.length > 1 ? location.hash : (this.address.kept.text ?? firstExperiment());
    this.ask({ text, edits: [], origin: "address" });
  }

  /** Applies a control's edits to the current experiment. */
  edit(edits: Edit[]): void {
    // A drag makes changes faster than they can be checked, so only the latest of those that wait is kept.
    const lastWaiting = this.#queue.slice(1).at(-1)?.request;
    if (lastWaiting && overwrites(edits, lastWaiting)) lastWaiting.edits = edits;
    else if (edits.length > 0) this.ask({ edits, origin: replacesAll({ edits }) ? "jump" : "control" });
    this.changed();
  }

  /** Applies a remedy on top of what was refused. */
  mend(edits: Edit[]): void {
    const refused = this.failure?.request;
    if (refused) this.ask({ ...refused, edits: [...refused.edits, ...edits] });
  }

  dismissFailure(): void {
    this.failure = undefined;
    this.#writeAddress();
  }

  dismissImport(): void {
    this.imported = undefined;
    this.changed();
  }

  /** Runs the same experiment again, on the same draws. */
  replay(): void {
    this.ask({ edits: [], origin: "replay" });
  }

  togglePlay(): void {
    if (!this.playback || this.playback.status === "done") this.replay();
    else this.playback.setPaused(!this.playback.paused);
  }

  /** `tdlab.run`: runs an experiment at full speed, and gives its results. */
  async run(experiment: unknown, { workers = DEFAULT_WORKERS } = {}): Promise<unknown> {
    if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
      throw new Error(`workers: expected a whole number from 1 to ${MOST_WORKERS}`);
    }
    const text = typeof experiment === "string" ? experiment : JSON.stringify(experiment ?? null);
    const playback = await this.submit({ text, edits: [], origin: "script", workers });
    await playback.job.finished;
    // Requests that change only the view leave the results as they are.
    while (this.isChecking) await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    if (playback !== this.playback) throw new Superseded();
    return JSON.parse(await this.coordinator.call((worker) => worker.results()));
  }

  /** Submits a request for a caller that does not wait. The page shows any failure. */
  ask(request: Request): void {
    this.submit(request).catch(() => undefined);
  }

  /** Resolves once the request has been checked and its trials have started. */
  submit(request: Request): Promise<Playback> {
    return new Promise((resolve) => {
      const wasIdle = this.#queue.length === 0;
      this.#queue.push({ request, resolve });
      if (wasIdle) void this.#drainQueue();
      this.changed();
    });
  }

  async #drainQueue(): Promise<void> {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      const { request, resolve } = next;
      this.dispatchEvent(new Event("request"));
      const outcome = this.#open(request);
      await outcome.catch((reason: unknown) => this.#fail(reason, request));
      this.#queue.shift();
      resolve(outcome);
      this.changed();
    }
  }

  /** Gives the checked experiment, and its summary for the view. */
  #check(text: string, edits: Edit[], afresh: boolean): Promise<[Opened, Uint8Array]> {
    // Both calls go at once, to save a round trip. If the first is refused, the second's outcome is of no use.
    return this.coordinator.call((worker) =>
      Promise.all([worker.open(text, JSON.stringify(edits), afresh), worker.summary()]),
    );
  }

  async #open(request: Request): Promise<Playback> {
    const { edits, origin } = request;
    const before = this.opened?.text ?? firstExperiment();
    const afresh = origin === "replay" || origin === "script" || !this.playback;
    const [opened, summary] = await this.#check(request.text ?? before, edits, afresh);
    if (this.#isHalted) throw new Superseded();

    const rerun = afresh || opened.job !== this.opened?.job;
    if (this.viewState) this.viewState.show(summary, rerun);
    else this.viewState = new ViewState(summary);
    this.opened = opened;
    this.failure = undefined;
    if (origin === "file") this.imported = opened;
    else if (request.text !== undefined || origin === "jump") this.imported = undefined;

    if (rerun || !this.playback) this.playback = this.#startTrials(this.viewState, opened, request);
    const { playback } = this;
    this.onOpen?.(request, before);
    this.#updateLink(request, playback).catch((reason: unknown) => this.crash(reason));
    return playback;
  }

  async #updateLink(request: Request, { job }: Playback): Promise<void> {
    this.fragment = await this.coordinator.call((worker) => worker.link());
    if (request.origin === "script") {
      await Promise.race([job.finished.catch(() => undefined), sleep(SCRIPT_HEAD_START_MS)]);
    }
    // A refused link stays in the address bar, where it can be corrected.
    if (this.failure?.request.origin !== "address") this.#writeAddress(request);
  }

  #writeAddress(request?: Request): void {
    const fragment = this.fragment ?? "";
    if (request?.origin === "jump" || request?.origin === "file") this.address.push(fragment, !replacesAll(request));
    this.address.write(fragment, this.fragment === undefined ? this.opened?.text : undefined);
    this.changed();
  }

  #startTrials(viewState: ViewState, opened: Opened, request: Request): Playback {
    this.playback?.stop();
    const handles = this.#firstTrialWorkers(Math.min(request.workers ?? DEFAULT_WORKERS, opened.groups));
    const deliver = async (batch: Uint8Array): Promise<void> => {
      const moved = transfer(batch, [batch.buffer]);
      const update = await this.coordinator.call((worker) => worker.absorb(opened.job, moved));
      if (playback === this.playback && viewState.extend(update)) this.changed("progress");
    };
    const job = new Job(opened, handles, deliver);
    const playback: Playback = new Playback(viewState, job, opened, request, () => this.changed());
    job.finished.then(
      () => playback.finish(),
      (reason: unknown) => {
        if (playback === this.playback) this.crash(reason);
      },
    );
    return playback;
  }

  #firstTrialWorkers(count: number): WorkerHandle[] {
    while (this.#trialWorkers.length < count) this.#trialWorkers.push(new WorkerHandle(this.module));
    return this.#trialWorkers.slice(0, count);
  }

  /** Tells of a worker that died, or of bad input that came by another way than a request. */
  crash(reason: unknown): void {
    void this.#fail(reason, { edits: [], origin: "replay" });
  }

  async #fail(reason: unknown, request: Request): Promise<void> {
    // A trap from a worker is a plain Error, so this one is the main thread's own, and main.ts listens for it.
    if (reason instanceof WebAssembly.RuntimeError) reportError(reason);
    if (this.#isHalted) return;
    if (!(reason instanceof Refusal)) this.#stopTrials();
    // With nothing to fall back on, the first experiment keeps the page from being blank.
    if (!this.opened) await this.#open({ edits: [], origin: "replay" }).catch(() => undefined);
    this.failure = { error: toInputError(reason), request };
    this.changed();
  }

  #stopTrials(): void {
    this.playback?.stop();
    this.playback = undefined;
  }

  /** Stops for good, and calls no more Rust on this thread. */
  halt(): void {
    this.#isHalted = true;
    this.viewState = undefined;
    this.#stopTrials();
  }

  /** Lets the workers catch up with how things stand, and asks for the page to be drawn again. */
  changed(kind: "change" | "progress" = "change"): void {
    if (this.#isHalted) return;
    this.playback?.update(this.isChecking);
    this.analysisWorker.update();
    this.dispatchEvent(new Event(kind));
  }
}
