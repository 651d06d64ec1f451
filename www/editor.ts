// The editor's memory: the draft while it is refused, and the way back. Rust does each change.
import { Refusal } from "./helper";
import type { Change, Edit, Grid, Problem, Worksheet } from "./pkg/tdlab";
import type { Request, Session } from "./session";

/** Of all the texts that undoing can go back to. */
const MOST_CHARACTERS = 60_000_000;

export class Editor {
  sheet: Worksheet | undefined;
  grid: Grid = "policy";
  /** Why the draft is refused, or why the last change was. */
  problem: Problem | undefined;
  /** A model that does not pass the checks yet. The last good one runs meanwhile. */
  draft: string | undefined;
  readonly past: string[] = [];
  readonly future: string[] = [];

  readonly #session: Session;
  /** What the page's other controls have changed since the draft was refused. */
  #edits: Edit[] = [];
  #work: Promise<void> = Promise.resolve();
  #pending = 0;
  /** A slider's latest position, until its turn comes. */
  #slide: Change | undefined;
  /** The line whose slider made the last change. One drag is undone at once. */
  #slidLine: number | undefined;

  constructor(session: Session) {
    this.#session = session;
    session.onOpen = (request) => this.#follow(request);
  }

  get isBusy(): boolean {
    return this.#pending > 0;
  }

  change(change: Change): void {
    const isSlide = typeof change === "object" && "slide" in change;
    const isWaiting = isSlide && this.#slide !== undefined;
    if (isSlide) this.#slide = change;
    if (isWaiting) return;
    this.#enqueue(async () => {
      const latest = isSlide ? this.#slide : change;
      if (isSlide) this.#slide = undefined;
      const [before, text] = [this.#current(), await this.#revise(latest)];
      if (!text) return;
      const line = isSlide ? change.slide.line : undefined;
      if (line === undefined || line !== this.#slidLine) this.#remember(before);
      this.#slidLine = line;
      await this.#open(text);
    });
  }

  showGrid(grid: Grid): void {
    this.grid = grid;
    this.#enqueue(() => this.#revise());
  }

  undo(): void {
    this.#travel(this.past, this.future);
  }

  redo(): void {
    this.#travel(this.future, this.past);
  }

  /** Applies a remedy to the draft. */
  mend(edits: Edit[]): void {
    this.#enqueue(async () => {
      this.#remember(this.#current());
      await this.#open(this.#current(), edits);
      await this.#revise();
    });
  }

  #current(): string {
    return this.draft ?? this.#session.opened?.text ?? "";
  }

  #remember(text: string): void {
    this.past.push(text);
    this.future.length = 0;
    while (this.past.length > 1 && this.past.reduce((sum, { length }) => sum + length, 0) > MOST_CHARACTERS)
      this.past.shift();
  }

  #travel(from: string[], to: string[]): void {
    this.#enqueue(async () => {
      const text = from.pop();
      if (text === undefined) return;
      to.push(this.#current());
      this.#slidLine = undefined;
      await this.#open(text);
      await this.#revise();
    });
  }

  #enqueue(task: () => Promise<unknown>): void {
    this.#pending++;
    this.#work = this.#work
      .then(task)
      .catch((reason: unknown) => {
        if (reason instanceof Refusal) this.problem = reason.problem;
        else this.#session.crash(reason);
      })
      .then(() => {
        this.#pending--;
        this.#session.changed();
      });
  }

  /** Brings the sheet up to date. Gives the new draft, if `change` makes one. */
  async #revise(change?: Change): Promise<string> {
    const revision = { change, selected: this.sheet?.selected ?? 0, grid: this.grid };
    const { text, sheet, sketch } = await this.#session.keeper.call((lab) =>
      lab.revise(this.draft, JSON.stringify(this.#edits), revision),
    );
    this.sheet = sheet;
    this.#session.stage?.sketch(Uint8Array.from(sketch));
    return text;
  }

  async #open(text: string, edits: Edit[] = []): Promise<void> {
    try {
      await this.#session.submit({ text, edits: [...edits, { path: "/view/tab", value: "edit" }], origin: "editor" });
      this.#setDraft(undefined, undefined);
    } catch (reason) {
      this.#setDraft(text, reason instanceof Refusal ? reason.problem : undefined);
    }
  }

  #setDraft(draft: string | undefined, problem: Problem | undefined): void {
    [this.draft, this.problem, this.#edits] = [draft, problem, []];
    this.#session.address.keep({ draft });
  }

  #follow({ origin, text, edits }: Request): void {
    if (origin === "editor") return;
    const { draft: kept } = this.#session.address.kept;
    if (origin === "address" && kept !== undefined) {
      this.#enqueue(() => this.#open(kept));
    } else if (text !== undefined || origin === "jump") {
      // Another experiment takes the draft's place, but Undo still leads back to it.
      if (this.draft !== undefined) this.#remember(this.draft);
      [this.draft, this.problem, this.#edits] = [undefined, undefined, []];
    } else if (this.draft !== undefined) {
      this.#edits.push(...edits);
    }
    if (this.#session.opened?.form.tab === "edit") this.#enqueue(() => this.#revise());
  }
}
