// The Edit model tab.
import { html, nothing, type TemplateResult } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { live } from "lit-html/directives/live.js";
import type { App } from "../app";
import type { Editor } from "../editor";
import { parseNumber, type ActionRows, type Entry, type Grid, type OutcomeRow, type Worksheet } from "../pkg/tdlab";
import { valueOf } from "./controls";
import { icon, iconButton } from "./icons";
import { figure, problemText, remedies } from "./parts";

/** With more states than this, a list of them in every row would be slow, so the name is typed. */
const MOST_LISTED = 60;
const GRIDS: [Grid, string][] = [
  ["policy", "Policy"],
  ["behavior", "Behaviour policy"],
  ["features", "Features"],
  ["square_features", "Second-moment features"],
];

function box(label: string, { text, mark }: Entry, set: (text: string) => void): TemplateResult {
  // A box drops tabs and line breaks, so a pasted block is taken before it gets there.
  const paste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (!/[\t\n]/.test(pasted.trim())) return;
    event.preventDefault();
    (event.target as HTMLInputElement).blur();
    set(pasted);
  };
  // What is being typed stays, and any other box shows what the draft has.
  const value = document.activeElement?.ariaLabel === label ? text : live(text);
  return html`<input
    type="text"
    spellcheck="false"
    aria-label=${label}
    aria-invalid=${mark !== ""}
    title=${mark || nothing}
    .value=${value}
    @change=${(event: Event) => set(valueOf(event))}
    @paste=${paste}
  />`;
}

function check(label: string, on: boolean, set: (on: boolean) => void, hidden = false): TemplateResult {
  const input = html`<input type="checkbox" aria-label=${label} .checked=${live(on)} @change=${() => set(!on)} />`;
  return hidden ? input : html`<label class="inline">${input}${label}</label>`;
}

function statePick(
  label: string,
  { states }: Worksheet,
  current: number,
  set: (state: number) => void,
): TemplateResult {
  return html`<select aria-label=${label} @change=${(event: Event) => set(Number(valueOf(event)))}>
    ${states.map(({ text, mark }, state) => html`<option value=${state} .selected=${live(state === current)}>${text}${mark ? " ⚠" : ""}</option>`)}
  </select>`;
}

function outcome(editor: Editor, sheet: Worksheet, name: string, row: OutcomeRow): TemplateResult {
  const [{ line }, { states }] = [row, sheet];
  const lead = (to: number): void => (to < 0 ? undefined : editor.change({ next: { line, to } }));
  const next =
    states.length <= MOST_LISTED
      ? statePick(`Next state of ${name}`, sheet, row.next, lead)
      : box(`Next state of ${name}`, { text: states[row.next]?.text ?? "", mark: "" }, (text) =>
          lead(states.findIndex((state) => state.text === text.trim())),
        );
  const slid = (event: Event): void => editor.change({ slide: { line, text: valueOf(event) } });
  const marks = [row.probability.mark, row.reward.mark].filter(Boolean).join(". ");
  return html`<div class="outcome">
      ${next}
      ${box(`Probability of ${name}`, row.probability, (text) => editor.change({ probability: { line, text } }))}
      <input
        type="range"
        min="0"
        max="1"
        step="0.01"
        aria-label="Probability slider of ${name}"
        style="--filled: ${100 * row.share}%"
        .value=${editor.isBusy ? String(row.share) : live(String(row.share))}
        @input=${slid}
      />
      ${box(`Reward of ${name}`, row.reward, (text) => editor.change({ reward: { line, text } }))}
      ${check(`Episode ends after ${name}`, row.done, (on) => editor.change({ done: { line, on } }), true)}
      ${iconButton("close", `Delete ${name}`, () => editor.change({ delete_outcome: { line } }))}
    </div>
    ${marks ? html`<p class="mark">${marks}</p>` : nothing}`;
}

function action(editor: Editor, sheet: Worksheet, { name, outcomes }: ActionRows, index: number): TemplateResult {
  const line = outcomes[0]?.line ?? 0;
  return html`<div class="action" role="group" aria-label="Action ${name.text}">
    <div class="actions">
      ${box(`Name of action ${index + 1}`, { ...name, mark: "" }, (text) => editor.change({ rename_action: { line, name: text } }))}
      <button
        class="plain"
        aria-label="Add an outcome to ${name.text}"
        @click=${() => editor.change({ add_outcome: { line } })}
      >
        ${icon("add")}Outcome
      </button>
      <button
        class="plain"
        aria-label="Delete action ${name.text}"
        @click=${() => editor.change({ delete_action: { line } })}
      >
        Delete
      </button>
    </div>
    <div class="outcome legend" aria-hidden="true">
      <span>Next state</span><span>Probability</span><span></span><span>Reward</span><span>Done</span>
    </div>
    ${outcomes.map((row, position) => outcome(editor, sheet, `${name.text} outcome ${position + 1}`, row))}
    ${name.mark ? html`<p class="mark">${name.mark}</p>` : nothing}
  </div>`;
}

function state(editor: Editor, sheet: Worksheet): TemplateResult {
  const { selected: state, position, states } = sheet;
  const { text, mark } = states[state] ?? { text: "", mark: "" };
  const coordinate = (axis: 0 | 1): TemplateResult =>
    box(`${"xy".charAt(axis)} position`, { text: String(position[axis]), mark: "" }, (typed) =>
      editor.change({
        move: { state, to: position.with(axis, parseNumber(typed) ?? position[axis]) as [number, number] },
      }),
    );
  return html`<div class="actions">
      <label class="inline"
        >Name
        ${box("Name of the state", { text, mark: "" }, (name) => editor.change({ rename_state: { state, name } }))}</label
      >
      ${check("Start", sheet.is_start, () => editor.change({ start: { state } }))}
      ${check("End", sheet.actions.length === 0, (on) => editor.change({ end: { state, on } }))}
      <span class="inline place">at ${coordinate(0)}${coordinate(1)}</span>
    </div>
    ${mark && sheet.actions.length === 0 ? html`<p class="mark">${mark}</p>` : nothing}
    ${keyed(
      state,
      sheet.actions.map((rows, index) => action(editor, sheet, rows, index)),
    )}
    <button @click=${() => editor.change({ add_action: { state } })}>${icon("add")}Add action</button>`;
}

function grid(editor: Editor, { states, columns, rows, width, remark }: Worksheet): TemplateResult {
  const { grid } = editor;
  const resize = (by: number): void => editor.change({ width: { grid, width: width + by } });
  const cell = (state: number, entry: Entry | null, column: number): TemplateResult => {
    const set = (text: string): void => editor.change({ cells: { grid, state, column, text } });
    return html`<td>${entry ? box(`${states[state]?.text ?? ""}, ${columns[column] ?? ""}`, entry, set) : "–"}</td>`;
  };
  return html`<div class="actions">
      <select aria-label="Table" @change=${(event: Event) => editor.showGrid(valueOf(event) as Grid)}>
        ${GRIDS.map(([key, name]) => html`<option value=${key} .selected=${key === grid}>${name}</option>`)}
      </select>
      ${grid.endsWith("features") ? html`<button @click=${() => resize(1)}>Add a feature</button><button ?disabled=${width <= 1} @click=${() => resize(-1)}>Remove the last</button>` : nothing}
      <span class="hint">Paste cells from a spreadsheet into any box. ${remark}</span>
    </div>
    <div class="scroller grid">
      <table>
        <thead>
          <tr>
            <th scope="col">State</th>
            ${columns.map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            ({ state, cells, mark }) =>
              html`<tr>
                <th scope="row">${states[state]?.text}</th>
                ${cells.map((entry, column) => cell(state, entry, column))}${mark ? html`<td class="mark">${mark}</td>` : nothing}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
}

export function editor(app: App): TemplateResult {
  const { editor } = app;
  const { sheet, problem } = editor;
  const waiting =
    editor.draft === undefined
      ? nothing
      : html`<p>Your edit is kept. Until it is finished, the last good model runs above.</p>`;
  return html`<div class="editor">
    <div class="actions">
      ${sheet ? statePick("State to edit", sheet, sheet.selected, (state) => editor.change({ select: { state } })) : nothing}
      <button @click=${() => editor.change({ add_state: { at: null } })}>${icon("add")}Add state</button>
      <button
        class="plain"
        ?disabled=${!sheet || sheet.states.length === 1}
        @click=${() => editor.change({ delete_state: { state: sheet?.selected ?? 0 } })}
      >
        Delete state
      </button>
      ${iconButton("undo", "Undo", () => editor.undo(), editor.past.length === 0)}
      ${iconButton("redo", "Redo", () => editor.redo(), editor.future.length === 0)}
      <button class="plain last" @click=${() => editor.change("clear")}>Start from nothing</button>
    </div>
    <div class="split even">
      <div class="card">${figure(app, "editor")}</div>
      <div class="state">${sheet ? state(editor, sheet) : nothing}</div>
    </div>
    <div role="status">
      ${problem ? html`<div class="callout warning">${problemText(problem)}${waiting}${remedies(problem.remedies, ({ edits }) => editor.mend(edits))}</div>` : nothing}
    </div>
    ${sheet ? grid(editor, sheet) : nothing}
  </div>`;
}
