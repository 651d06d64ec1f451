// What the page remembers that is no part of the experiment.
import type { Session } from "./session";

export class App {
  readonly session: Session;
  tab = "values";

  constructor(session: Session) {
    this.session = session;
  }

  /** Changes what is remembered, and draws the page again. */
  set(changes: Partial<Pick<App, "tab">>): void {
    Object.assign(this, changes);
    this.session.changed();
  }
}
