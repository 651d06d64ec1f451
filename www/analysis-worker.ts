// A worker of its own answers whatever the view needs besides the trials: theory, the frontier, returns and steps.
import { WorkerHandle, Superseded } from "./worker-handle";
import type { Session } from "./session";

/** The trials get the cores to themselves for this long. */
const HEAD_START_MS = 300;

export class AnalysisWorker {
  readonly #session: Session;
  readonly #handle: WorkerHandle;
  #job: number | undefined;
  #busy = false;
  #notBefore = 0;
  #timer: number | undefined;
  /** Whether a request is being answered or is waiting its turn. */
  isPending = false;

  constructor(session: Session, module: WebAssembly.Module) {
    this.#session = session;
    this.#handle = new WorkerHandle(module);
  }

  /** Asks the next request, if there is one and the time is right. */
  update(): void {
    const { opened, viewState, playback, isChecking } = this.#session;
    if (!opened || !viewState || !playback || isChecking) return;
    if (opened.job !== this.#job) {
      [this.#job, this.#notBefore] = [opened.job, performance.now() + HEAD_START_MS];
      void this.#handle.clear();
    }
    if (this.#busy) return;
    const request = viewState.request();
    this.isPending = request !== undefined;
    clearTimeout(this.#timer);
    if (!request) return;
    const isComputing = playback.seconds === undefined && !playback.paused;
    const wait = isComputing ? this.#notBefore - performance.now() : 0;
    if (wait > 0) this.#timer = setTimeout(() => this.update(), wait);
    // Until the first curves show, the cores belong to the trials however long they take.
    else if (!isComputing || viewState.progress().computed > 0) void this.#ask(opened.text, opened.job, request);
  }

  async #ask(text: string, job: number, request: Uint8Array): Promise<void> {
    const [session, start] = [this.#session, performance.now()];
    this.#busy = true;
    try {
      const answer = await this.#handle.call((worker) => worker.answer(text, request));
      if (job === session.opened?.job) session.viewState?.learn(request, answer);
      this.#notBefore = Math.max(
        this.#notBefore,
        performance.now() + Math.min(3 * (performance.now() - start), HEAD_START_MS),
      );
    } catch (reason) {
      if (!(reason instanceof Superseded)) session.crash(reason);
    }
    this.#busy = false;
    session.changed();
  }
}
