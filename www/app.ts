// What the page remembers that is no part of the experiment.
import { Editor } from "./editor";
import { darkScheme } from "./figure";
import { WorkerHandle } from "./worker-handle";
import { lessons, type Action, type Edit, type Lesson, type Panel } from "./pkg/tdlab";
import type { Session } from "./session";

export type Dialog = "lessons" | "share" | "code" | "export" | "keys";

export class App {
  readonly session: Session;
  readonly editor: Editor;
  readonly lessons: Lesson[] = lessons();
  /** By lesson and colour scheme. */
  readonly #thumbnails = new Map<string, string>();
  /** The folds that are open, whose content is worked out only then. */
  readonly unfolded = new Set<string>();
  dialog: Dialog | undefined;
  presenting = false;
  /** Whether the settings show while presenting. */
  showsSettings = false;
  /** What was just copied, by the button's name. */
  copied = "";
  picture: { panel: Panel; width: number; height: number; dark: boolean } = {
    panel: "convergence",
    width: 720,
    height: 440,
    dark: false,
  };

  constructor(session: Session) {
    this.session = session;
    this.editor = new Editor(session);
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) this.set({ presenting: false });
    });
  }

  /** Changes what is remembered, and draws the page again. */
  set(changes: Partial<Pick<App, "dialog" | "presenting" | "showsSettings" | "copied" | "picture">>): void {
    Object.assign(this, changes);
    this.session.changed();
  }

  act(action: Action): void {
    if (action.kind === "change") this.editor.change(action.what);
    else if (action.what.every(({ path }) => path.startsWith("/view/"))) this.session.edit(action.what);
    else this.session.ask({ edits: action.what, origin: "jump" });
  }

  /** Where the user's own changes leave no place for it, it starts from the lesson as it was. */
  tryOut(edits: Edit[]): void {
    const { session } = this;
    const lesson = session.opened?.form.lesson;
    session.submit({ edits, origin: "jump" }).catch(() => {
      if (lesson) session.ask({ text: `#lesson=${lesson}`, edits, origin: "jump" });
    });
  }

  openLesson(key: string): void {
    this.session.ask({ text: `#lesson=${key}`, edits: [], origin: "jump" });
    this.set({ dialog: undefined });
  }

  /** Goes this many lessons on, or to the first. */
  turnLesson(by: number): void {
    const [current, { length }] = [
      this.lessons.findIndex(({ key }) => key === this.session.opened?.form.lesson),
      this.lessons,
    ];
    const next = this.lessons[current < 0 ? 0 : (current + by + length) % length];
    if (next) this.openLesson(next.key);
  }

  present(presenting: boolean): void {
    this.set({ presenting });
    // A phone or a frame may refuse the full screen, and large type is worth having without it.
    if (presenting && document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => undefined);
    else if (document.fullscreenElement) void document.exitFullscreen();
    // The space bar now plays, and should not press this button again.
    if (presenting && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  async copy(name: string, text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.set({ copied: name });
      setTimeout(() => this.set({ copied: "" }), 1500);
    } catch {
      // The clipboard is closed to frames and to plain http.
      prompt("Copy this:", text);
    }
  }

  thumbnail(key: string): string | undefined {
    return this.#thumbnails.get(`${key} ${darkScheme.matches}`);
  }

  /** Draws the thumbnails that are missing, each from a short run of its lesson. */
  async showLessons(): Promise<void> {
    this.set({ dialog: "lessons" });
    const [handle, dark] = [new WorkerHandle(this.session.module), darkScheme.matches];
    for (const { key } of this.lessons) {
      if (this.dialog !== "lessons" || this.thumbnail(key)) continue;
      const svg = await handle.call((worker) => worker.thumbnail(key, dark));
      this.#thumbnails.set(`${key} ${dark}`, `data:image/svg+xml,${encodeURIComponent(svg)}`);
      this.session.changed();
    }
    handle.stop(new Error("It is done."));
  }
}
