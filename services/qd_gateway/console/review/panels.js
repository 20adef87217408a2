// The tabs beside the sheet.
import { fill, h } from "../core/dom.js";
import { callout, empty } from "../core/widgets.js";
import { say } from "../core/language.js";
import { changesPanel } from "./changes.js";
import { isOpen, noticesPanel } from "./notices.js";
import { parcelPanel } from "./parcel.js";
import { questionsPanel } from "./questions.js";
import { tariffPanel } from "./tariff.js";

// The first tab that the run has is the one that opens. A panel is kept, with whatever was typed into it,
// for as long as `from` stays the same.
const tabsOf = (run) =>
  [
    {
      name: "questions",
      label: say("console.questions"),
      todo: run.questions.length,
      has: run.questions.length,
      from: run.questions,
      draw: questionsPanel,
    },
    { name: "changes", label: say("console.changes"), has: run.diff, from: run.diff, draw: changesPanel },
    {
      name: "tariff",
      label: say("console.tariff"),
      has: run.tariff,
      from: [run.tariff, run.status, run.confirmation],
      draw: tariffPanel,
    },
    {
      name: "parcel",
      label: say("console.try_a_parcel"),
      has: run.tariff,
      from: [run.tariff, run.compared_with],
      draw: parcelPanel,
    },
    {
      name: "notices",
      label: say("console.notices"),
      todo: run.notices.filter(isOpen).length,
      has: run.notices.length,
      from: run.notices,
      draw: noticesPanel,
    },
  ].filter((tab) => tab.has);

export class Panels {
  #bar = h("div.tabs", { role: "tablist" });
  #alerts = h("div.alerts");
  #body = h("div.panel", { role: "tabpanel" });
  #drawn = new Map();
  #update;
  #run;
  #current;
  element = h("section.pane", this.#bar, this.#alerts, this.#body);

  constructor(update) {
    this.#update = update;
  }

  show(run) {
    const stays = run.status === this.#run?.status;
    this.#run = run;
    fill(this.#alerts, alerts(run));
    this.#open(stays && this.#current);
  }

  // Shows what was read from a cell of the sheet: in the open tab if it cites the cell, else in the tariff.
  point(address) {
    const citing = () => [...this.#body.querySelectorAll(`[data-cells~="${address}"]`)];
    if (!citing().length && this.#run.tariff) this.#open("tariff");
    const found = citing();
    this.mark(found);
    found[0]?.closest("details")?.setAttribute("open", "");
    found[0]?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  mark(elements) {
    for (const element of this.#body.querySelectorAll(".lit")) element.classList.remove("lit");
    for (const element of elements) element.classList.add("lit");
  }

  #open(name) {
    const tabs = tabsOf(this.#run);
    const chosen = tabs.find((tab) => tab.name === name) ?? tabs[0];
    const button = (tab) =>
      h(
        "button",
        { role: "tab", "aria-selected": String(tab === chosen), onclick: () => this.#open(tab.name) },
        tab.label,
        tab.todo > 0 && h("span.todo", tab.todo),
      );
    this.#current = chosen?.name;
    fill(this.#bar, tabs.map(button));
    const panel = chosen
      ? this.#panel(chosen)
      : empty(this.#run.working ? say("console.reading_sheet") : say("console.there_is_no_tariff"));
    if (panel.parentNode !== this.#body) fill(this.#body, panel).scrollTop = 0;
  }

  #panel({ name, from, draw }) {
    const source = JSON.stringify(from);
    if (this.#drawn.get(name)?.source !== source)
      this.#drawn.set(name, { source, panel: draw(this.#run, this.#update) });
    return this.#drawn.get(name).panel;
  }
}

const alerts = (run) => [
  run.status === "not_converged" && callout("bad", run.reason),
  run.holds.length > 0 &&
    !run.withdrawn_by &&
    callout("warn", say("console.held", { reasons: [...new Set(run.holds)].join(" · ") })),
];
