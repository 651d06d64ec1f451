import { html, nothing, type TemplateResult } from "lit-html";
import type { App } from "../app";
import { figure, table } from "./parts";

interface Tab {
  key: string;
  name: string;
  content: (app: App) => unknown;
}

function values({ session }: App): TemplateResult {
  return html`<div class="split">
    <div class="card">${figure(session, "values")}</div>
    ${session.stage ? table(session.stage.valuesTable()) : nothing}
  </div>`;
}

const TABS: Tab[] = [{ key: "values", name: "Values", content: values }];

export function tabs(app: App): TemplateResult {
  const current = TABS.find((tab) => tab.key === app.tab) ?? TABS[0];
  const step = (event: KeyboardEvent): void => {
    const by = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[event.key];
    const next = by && current && TABS[(TABS.indexOf(current) + by) % TABS.length];
    if (!next) return;
    app.set({ tab: next.key });
    document.getElementById(`tab-${next.key}`)?.focus();
  };
  const button = (tab: Tab): TemplateResult =>
    html`<button
      id="tab-${tab.key}"
      role="tab"
      aria-selected=${tab === current}
      tabindex=${tab === current ? 0 : -1}
      @click=${() => app.set({ tab: tab.key })}
    >
      ${tab.name}
    </button>`;
  return html`<section class="tabs">
    <div role="tablist" aria-label="Details" @keydown=${step}>${TABS.map(button)}</div>
    <div role="tabpanel" aria-labelledby="tab-${current?.key}">${current?.content(app)}</div>
  </section>`;
}
