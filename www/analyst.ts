// A worker of its own answers whatever the view needs besides the trials: theory, the frontier, returns and steps.
import { Helper, Superseded } from "./helper";
import type { Session } from "./session";

/** The trials get the cores to themselves for this long. */
const HEAD_START_MS = 300;

export class Analyst {
  readonly #session: Session;
  readonly #helper: Helper;
  #job: number | undefined;
  #busy = false;
  #notBefore = 0;
  #timer: number | undefined;
  /** Whether a question is being answered or is waiting its turn. */
  isPending = false;

  constructor(session: Session, module: WebAssembly.Module) {
    this.#session = session;
    this.#helper = new Helper(module);
  }

  /** Asks the next question, if there is one and the time is right. */
  update(): void {
    const { opened, stage, playback, isChecking } = this.#session;
    if (!opened || !stage || !playback || isChecking) return;
    if (opened.job !== this.#job) {
      [this.#job, this.#notBefore] = [opened.job, performance.now() + HEAD_START_MS];
      void this.#helper.clear();
    }
    if (this.#busy) return;
    const question = stage.question();
    this.isPending = question !== undefined;
    clearTimeout(this.#timer);
    if (!question) return;
    const isComputing = playback.seconds === undefined && !playback.paused;
    const wait = isComputing ? this.#notBefore - performance.now() : 0;
    if (wait > 0) this.#timer = setTimeout(() => this.update(), wait);
    // Until the first curves show, the cores belong to the trials however long they take.
    else if (!isComputing || stage.progress().computed > 0) void this.#ask(opened.text, opened.job, question);
  }

  async #ask(text: string, job: number, question: Uint8Array): Promise<void> {
    const [session, start] = [this.#session, performance.now()];
    this.#busy = true;
    try {
      const answer = await this.#helper.call((lab) => lab.answer(text, question));
      if (job === session.opened?.job) session.stage?.learn(question, answer);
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
