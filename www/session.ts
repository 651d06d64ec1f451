// The page's one flow: a request is checked in a worker, and if it is good its trials replace the last ones.
import { Address } from "./address";
import { Helper, Refusal, Superseded } from "./helper";
import { Job } from "./job";
import { firstExperiment, Stage, type Edit, type Opened, type Problem } from "./pkg/tdlab";

/** A link that asks for more than this opens paused. */
const LONG_SECONDS = 60;
const DEFAULT_WORKERS = Math.min(navigator.hardwareConcurrency || 2, 8);
const MOST_WORKERS = 64;

interface Request {
  /** A link or a file's text. Without it the edits apply to the current experiment. */
  text?: string;
  edits: Edit[];
  origin: "address" | "control" | "replay" | "script";
  workers?: number;
}

interface Waiting {
  request: Request;
  settle: (outcome: Promise<Job>) => void;
}

export class Session extends EventTarget {
  /** The last good experiment. */
  opened: Opened | undefined;
  stage: Stage | undefined;
  /** Its link, or nothing if the model is too large for one. */
  fragment: string | undefined;
  failure: { problem: Problem; request: Request } | undefined;
  paused = false;
  /** Whether it is paused because it would take long. */
  daunting = false;
  /** How long the finished run took. */
  seconds: number | undefined;
  readonly keeper: Helper;

  readonly #module: WebAssembly.Module;
  readonly #runners: Helper[] = [];
  readonly #address = new Address(() => this.openAddress());
  readonly #queue: Waiting[] = [];
  #job: Job | undefined;
  #clock = { elapsed: 0, since: 0 };

  constructor(module: WebAssembly.Module) {
    super();
    this.#module = module;
    this.keeper = new Helper(module);
    for (const helper of [this.keeper, ...this.#crew(DEFAULT_WORKERS)]) helper.start();
  }

  get isChecking(): boolean {
    return this.#queue.length > 0;
  }

  get status(): "running" | "paused" | "done" | "error" {
    if (this.isChecking) return "running";
    if (this.failure) return "error";
    return this.seconds !== undefined ? "done" : this.paused ? "paused" : "running";
  }

  /** The value that a control was last given, while that change is still being checked or has been refused. */
  unconfirmed(path: string): unknown {
    const requests = [this.failure, ...this.#queue].map((entry) => entry?.request.edits ?? []);
    return requests.flat().findLast((edit) => edit.path === path)?.value;
  }

  openAddress(): void {
    this.#ask({ text: location.hash.length > 1 ? location.hash : firstExperiment(), edits: [], origin: "address" });
  }

  load(text: string): void {
    this.#ask({ text, edits: [], origin: "control" });
  }

  edit(edits: Edit[]): void {
    // A drag makes changes faster than they can be checked, so those that wait are checked together.
    const waiting = this.#queue.slice(1).at(-1)?.request;
    const same = (other: Edit[]): boolean =>
      other.length === 1 && edits.length === 1 && other[0]?.path === edits[0]?.path;
    if (waiting?.origin === "control" && same(waiting.edits) && edits[0]?.value !== null) waiting.edits = edits;
    else if (edits.length > 0) this.#ask({ edits, origin: "control" });
    this.changed();
  }

  /** Applies a remedy on top of what was refused. */
  mend(edits: Edit[]): void {
    const refused = this.failure?.request;
    if (refused) this.#ask({ ...refused, origin: "control", edits: [...refused.edits, ...edits] });
  }

  dismiss(): void {
    this.failure = undefined;
    this.#address.write(this.fragment ?? "", false);
    this.changed();
  }

  /** Runs the same experiment again, on the same draws. */
  replay(): void {
    this.#ask({ edits: [], origin: "replay" });
  }

  setPaused(paused: boolean): void {
    const now = performance.now();
    if (!this.paused) this.#clock.elapsed += now - this.#clock.since;
    this.#clock.since = now;
    this.paused = paused;
    this.daunting &&= paused;
    this.#job?.hold(paused || this.isChecking);
    this.changed();
  }

  /** `tdlab.run`: runs an experiment at full speed, and gives its results. */
  async run(experiment: unknown, { workers = DEFAULT_WORKERS } = {}): Promise<unknown> {
    if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
      throw new Error(`workers: expected a whole number from 1 to ${MOST_WORKERS}`);
    }
    const text = typeof experiment === "string" ? experiment : JSON.stringify(experiment ?? null);
    const job = await this.#submit({ text, edits: [], origin: "script", workers });
    await job.finished;
    if (job !== this.#job || this.isChecking) throw new Superseded();
    return JSON.parse(await this.keeper.call((lab) => lab.results()));
  }

  #ask(request: Request): void {
    // The page shows the failure, so nobody waits on this.
    this.#submit(request).catch(() => undefined);
  }

  #submit(request: Request): Promise<Job> {
    return new Promise((settle) => {
      this.#job?.hold(true);
      if (this.#queue.push({ request, settle }) === 1) void this.#drain();
      this.changed();
    });
  }

  async #drain(): Promise<void> {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      const { request, settle } = next;
      const outcome = this.#open(request);
      settle(outcome);
      await outcome.catch((reason: unknown) => this.#fail(reason, request));
      this.#queue.shift();
      this.changed();
    }
    this.#job?.hold(this.paused);
  }

  async #open(request: Request): Promise<Job> {
    const { edits, origin } = request;
    const text = request.text ?? this.opened?.text ?? firstExperiment();
    const afresh = origin === "replay" || origin === "script" || !this.#job;
    const [opened, scene] = await this.keeper.call((lab) =>
      Promise.all([lab.open(text, JSON.stringify(edits), afresh), lab.scene().catch(() => new Uint8Array())]),
    );
    const rerun = afresh || opened.job !== this.opened?.job;
    if (this.stage) this.stage.show(scene, rerun);
    else this.stage = new Stage(scene);
    this.opened = opened;
    this.failure = undefined;
    const job = rerun || !this.#job ? this.#start(opened, request) : this.#job;

    const isNew = origin === "control" && (request.text !== undefined || edits.some((edit) => edit.path === ""));
    this.keeper
      .call((lab) => lab.link())
      .then((fragment) => {
        this.fragment = fragment;
        // A refused link stays in the address bar, where it can be corrected.
        if (this.failure?.request.origin !== "address") this.#address.write(fragment ?? "", isNew);
        this.changed();
      })
      .catch((reason: unknown) => this.#fail(reason, request));
    return job;
  }

  #start(opened: Opened, request: Request): Job {
    this.#job?.cancel();
    const crew = this.#crew(Math.min(request.workers ?? DEFAULT_WORKERS, opened.groups));
    const job = new Job(opened.text, crew, async (records) => {
      const frames = await this.keeper.call((lab) => lab.absorb(opened.job, records));
      if (job !== this.#job) return;
      this.stage?.extend(frames);
      this.changed();
    });
    this.#job = job;
    this.seconds = undefined;
    this.paused = this.daunting =
      request.text !== undefined && request.origin !== "script" && opened.seconds > LONG_SECONDS;
    this.#clock = { elapsed: 0, since: performance.now() };
    job.finished.then(
      () => {
        if (job !== this.#job) return;
        this.setPaused(false);
        this.seconds = this.#clock.elapsed / 1000;
        this.changed();
      },
      (reason: unknown) => {
        if (job === this.#job) void this.#fail(reason, { edits: [], origin: "replay" });
      },
    );
    return job;
  }

  #crew(count: number): Helper[] {
    while (this.#runners.length < count) this.#runners.push(new Helper(this.#module));
    return this.#runners.slice(0, count);
  }

  async #failOver(problem: Problem, request: Request): Promise<void> {
    // With nothing to fall back on, the first experiment keeps the page from being blank.
    this.failure = { problem, request };
    if (!this.opened) await this.#open({ edits: [], origin: "replay" }).catch(() => undefined);
    this.failure = { problem, request };
    this.changed();
  }

  #fail(reason: unknown, request: Request): Promise<void> {
    if (reason instanceof Refusal) return this.#failOver(reason.problem, request);
    this.#job?.cancel();
    this.#job = undefined;
    const detail = reason instanceof Error ? reason.message : String(reason);
    const cause = `it stopped (${detail}), perhaps for lack of memory. Your experiment is safe`;
    return this.#failOver({ place: "worker", cause, remedies: [{ label: "Run it again", edits: [] }] }, request);
  }

  /** Asks for the page to be drawn again. */
  changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}
