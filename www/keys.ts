// Keyboard shortcuts. Single letters work only while presenting, so that they never surprise anyone.
import type { App } from "./app";
import { isTyping } from "./files";

export const KEYS: { keys: string[]; name: string; does: string; press: (app: App) => void }[] = [
  { keys: [" "], name: "Space", does: "Play or pause", press: (app) => app.session.togglePlay() },
  { keys: ["ArrowRight", "s"], name: "→ or S", does: "One step", press: (app) => app.session.playback?.stepBy(1) },
  { keys: ["r"], name: "R", does: "Reset", press: (app) => app.session.replay() },
  { keys: ["n", "PageDown"], name: "N or Page Down", does: "Next lesson", press: (app) => app.turnLesson(1) },
  { keys: ["p", "PageUp"], name: "P or Page Up", does: "Previous lesson", press: (app) => app.turnLesson(-1) },
  {
    keys: ["e"],
    name: "E",
    does: "Reveal the exact answer",
    press: (app) => app.session.edit([{ path: "/view/concealed", value: null }]),
  },
  {
    keys: ["c"],
    name: "C",
    does: "Show or hide the controls",
    press: (app) => app.set({ showsSettings: !app.showsSettings }),
  },
  { keys: ["q"], name: "Q", does: "Show the link's QR code", press: (app) => app.set({ dialog: "code" }) },
  { keys: ["Escape"], name: "Esc", does: "Stop presenting", press: (app) => app.present(false) },
];

export function listenForKeys(app: App): void {
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, shiftKey, altKey } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isTyping(target) || app.dialog || altKey) return;
    const owner =
      key === " " ? "button, input, select, summary" : key === "ArrowRight" ? "input, select, [role=tab]" : "select";
    let press: ((app: App) => void) | undefined;
    if (ctrlKey || metaKey) {
      const isEditing = app.session.opened?.form.tab === "edit" && (key === "z" || key === "y");
      if (isEditing) press = key === "y" || shiftKey ? () => app.editor.redo() : () => app.editor.undo();
    } else if (key === "?") {
      press = () => app.set({ dialog: "keys" });
    } else if (app.presenting && !(target instanceof Element && target.matches(owner))) {
      press = KEYS.find(({ keys }) => keys.includes(key))?.press;
    }
    if (press) event.preventDefault();
    press?.(app);
  });
}
