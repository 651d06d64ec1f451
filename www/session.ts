// The page's one flow: a request is checked in a worker, and if it is good its trials replace the last ones.
import { transfer } from "comlink";
import { Address } from "./address";
import { AnalysisWorker } from "./analysis-worker";
import { WorkerHandle, Refusal, sleep, Superseded } from "./worker-handle";
import { Job } from "./job";
import { firstExperiment, ViewState, type Edit, type Opened, type InputError } from "./pkg/tdlab";
import { Playback } from "./playback";

const CORES = navigator.hardwareConcurrency || 2;
/** With more than two cores, one is left for drawing. */
export const HAS_SPARE_CORE = CORES > 2;
const DEFAULT_WORKERS = Math.min(HAS_SPARE_CORE ? CORES - 1 : CORES, 8);
const MOST_WORKERS = 64;
const SCRIPT_HEAD_START_MS = 1000;

export interface Request {
  /** A link or a file's text. Without it the edits apply to the current experiment. */
  text?: string;
  edits: Edit[];
  /** A `jump` is a change that Back should undo. */
  origin: "address" | "control" | "jump" | "file" | "editor" | "replay" | "script";
  workers?: number;
}

/** Whether it brings another experiment altogether. */
export function replacesAll({ text, edits }: Pick<Request, "text" | "edits">): boolean {
  return text !== undefined || edits.some(({ path }) => path === "");
}

interface Waiting {
  request: Request;
  settle: (outcome: Promise<Playback>) => void;
}

/** Its events are `request` when a check begins, `progress` when the curves grow, and `change` for all else. */
export class Session extends EventTarget {
  /** The last good experiment. */
  opened: Opened | undefined;
  viewState: ViewState | undefined;
  playback: Playback | undefined;
  /** Its link, or nothing if the model is too large for one. */
  fragment: string | undefined = "";
  failure: { problem: InputError; request: Request } | undefined;
  /** What the last file was understood as, until that is dismissed. */
  imported: Opened | undefined;
  /** Hears of each request that was good, and of the experiment before it. */
  onOpen: ((request: Request, before: string) => void) | undefined;

  readonly module: WebAssembly.Module;
  readonly coordinator: WorkerHandle;
  readonly analysisWorker: AnalysisWorker;
  readonly address = new Address(() => this.openAddress());
  readonly #runners: WorkerHandle[] = [];
  readonly #queue: Waiting[] = [];

  constructor(module: WebAssembly.Module) {
    super();
    this.module = module;
    this.coordinator = new WorkerHandle(module);
    this.analysisWorker = new AnalysisWorker(this, module);
    for (const handle of [this.coordinator, ...this.#crew(DEFAULT_WORKERS)]) handle.start();
  }

  get isChecking(): boolean {
    return this.#queue.length > 0;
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

  openAddress(): void {
    const text = location.hash.length > 1 ? location.hash : (this.address.kept.text ?? firstExperiment());
    this.ask({ text, edits: [], origin: "address" });
  }

  edit(edits: Edit[]): void {
    // A drag makes changes faster than they can be checked, so those that wait are checked together.
    const waiting = this.#queue.slice(1).at(-1)?.request;
    const same = (other: Edit[]): boolean =>
      other.length === 1 && edits.length === 1 && other[0]?.path === edits[0]?.path;
    if (waiting?.origin === "control" && same(waiting.edits) && edits[0]?.value !== null) waiting.edits = edits;
    else if (edits.length > 0) this.ask({ edits, origin: replacesAll({ edits }) ? "jump" : "control" });
    this.changed();
  }

  /** Applies a remedy on top of what was refused. */
  mend(edits: Edit[]): void {
    const refused = this.failure?.request;
    if (refused) this.ask({ ...refused, edits: [...refused.edits, ...edits] });
  }

  dismiss(): void {
    this.failure = undefined;
    this.#writeAddress();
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

  /** The page shows any failure, so nobody waits on this. */
  ask(request: Request): void {
    this.submit(request).catch(() => undefined);
  }

  submit(request: Request): Promise<Playback> {
    return new Promise((settle) => {
      if (this.#queue.push({ request, settle }) === 1) void this.#drain();
      this.changed();
    });
  }

  async #drain(): Promise<void> {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      const { request, settle } = next;
      this.dispatchEvent(new Event("request"));
      const outcome = this.#open(request);
      await outcome.catch((reason: unknown) => this.#fail(reason, request));
      this.#queue.shift();
      settle(outcome);
      this.changed();
    }
  }

  async #open(request: Request): Promise<Playback> {
    const { edits, origin } = request;
    const before = this.opened?.text ?? firstExperiment();
    const text = request.text ?? before;
    const afresh = origin === "replay" || origin === "script" || !this.playback;
    const [opened, summary] = await this.coordinator.call((worker) =>
      Promise.all([worker.open(text, JSON.stringify(edits), afresh), worker.summary().catch(() => new Uint8Array())]),
    );
    const rerun = afresh || opened.job !== this.opened?.job;
    this.viewState?.show(summary, rerun);
    const viewState = (this.viewState ??= new ViewState(summary));
    [this.opened, this.failure] = [opened, undefined];
    if (request.text !== undefined || origin === "jump") this.imported = origin === "file" ? opened : undefined;
    if (rerun || !this.playback) this.playback = this.#start(viewState, opened, request);
    const { playback } = this;
    this.onOpen?.(request, before);
    this.coordinator
      .call((worker) => worker.link())
      .then(async (fragment) => {
        this.fragment = fragment;
        // A long address costs the browser a tenth of a second, which a script's run should not wait for.
        if (origin === "script")
          await Promise.race([playback.job.finished.catch(() => undefined), sleep(SCRIPT_HEAD_START_MS)]);
        // A refused link stays in the address bar, where it can be corrected.
        if (this.failure?.request.origin !== "address") this.#writeAddress(request);
      })
      .catch((reason: unknown) => this.crash(reason));
    return playback;
  }

  #writeAddress(request?: Request): void {
    const fragment = this.fragment ?? "";
    if (request?.origin === "jump" || request?.origin === "file") this.address.push(fragment, !replacesAll(request));
    this.address.write(fragment, this.fragment === undefined ? this.opened?.text : undefined);
    this.changed();
  }

  #start(viewState: ViewState, opened: Opened, request: Request): Playback {
    this.playback?.stop();
    const crew = this.#crew(Math.min(request.workers ?? DEFAULT_WORKERS, opened.groups));

    const job = new Job(opened, crew, async (batch) => {
      const update = await this.coordinator.call((worker) => worker.absorb(opened.job, transfer(batch, [batch.buffer])));
      if (playback === this.playback && viewState.extend(update)) this.changed("progress");
    });
    const source =
      request.origin === "script"
        ? "script"
        : request.text !== undefined && request.origin !== "editor"
          ? "link"
          : "control";
    const playback: Playback = new Playback(viewState, job, opened, source, () => this.changed());
    job.finished.then(
      () => playback.finish(),
      (reason: unknown) => {
        if (playback === this.playback) this.crash(reason);
      },
    );
    return playback;
  }

  #crew(count: number): WorkerHandle[] {
    while (this.#runners.length < count) this.#runners.push(new WorkerHandle(this.module));
    return this.#runners.slice(0, count);
  }

  /** Tells of a worker that died, or of bad input that came by another way than a request. */
  crash(reason: unknown): void {
    void this.#fail(reason, { edits: [], origin: "replay" });
  }

  async #fail(reason: unknown, request: Request): Promise<void> {
    const detail = reason instanceof Error ? reason.message : String(reason);
    const cause = `it stopped (${detail}), perhaps for lack of memory. Your experiment is safe`;
    const remedies = [{ label: "Run it again", edits: [] }];
    const failure = {
      problem: reason instanceof Refusal ? reason.problem : { place: "worker", cause, remedies },
      request,
    };
    if (!(reason instanceof Refusal)) {
      this.playback?.stop();
      this.playback = undefined;
    }
    // With nothing to fall back on, the first experiment keeps the page from being blank.
    if (!this.opened) await this.#open({ edits: [], origin: "replay" }).catch(() => undefined);
    this.failure = failure;
    this.changed();
  }

  /** Lets the workers catch up with how things stand, and asks for the page to be drawn again. */
  changed(kind: "change" | "progress" = "change"): void {
    this.playback?.update(this.isChecking);
    this.analysisWorker.update();
    this.dispatchEvent(new Event(kind));
  }
}
