// The tabs beside the sheet, and what is said above all of them.
import { fill, h } from "../core/dom.js";
import { say } from "../core/language.js";
import { memory } from "../core/memory.js";
import { runAddress } from "../core/runs.js";
import { callout, empty, list } from "../core/widgets.js";
import { changesPanel } from "./changes.js";
import { laterSheets } from "./confirm.js";
import { groundsPanel } from "./grounds.js";
import { isOpen, noticesPanel } from "./notices.js";
import { parcelPanel } from "./parcel.js";
import { questionsPanel } from "./questions.js";
import { tariffPanel } from "./tariff.js";

// The first tab that the run has is the one that opens. A panel is kept for as long as `from` stays the same.
const tabsOf = (run) =>
  [
    {
      name: "questions",
      todo: run.questions.length,
      has: run.questions.length,
      from: run.questions,
      draw: questionsPanel,
    },
    { name: "changes", has: run.diff, from: run.diff, draw: changesPanel },
    { name: "tariff", has: run.tariff, from: [run.tariff, run.status, run.confirmation], draw: tariffPanel },
    { name: "parcel", has: run.tariff, from: [run.tariff, run.compared_with], draw: parcelPanel },
    {
      name: "notices",
      todo: run.notices.filter(isOpen).length,
      has: run.notices.length,
      from: [run.notices, run.revised_in],
      draw: noticesPanel,
    },
    { name: "grounds", has: run.tariff || run.answers.length, from: run.version, draw: groundsPanel },
  ].filter((tab) => tab.has);

export class Panels {
  #bar = h("div.tabs", { role: "tablist" });
  #alerts = h("div.alerts");
  #body = h("div.panel", { role: "tabpanel" });
  #drawn = new Map();
  #session;
  element = h("section.pane", this.#bar, this.#alerts, this.#body);

  constructor(session) {
    this.#session = session;
  }

  // The open tab stays while the run's state does. After a mark, the tariff that it made is shown.
  show(run) {
    const left = memory.get(this.#key);
    const isNewlyMarked = left && left.marks !== JSON.stringify(run.marks);
    const stays = left?.status === run.status || run.marks.length > 0;
    fill(this.#alerts, alerts(run));
    this.#open(isNewlyMarked ? "tariff" : stays && left?.tab);
  }

  // Shows what was read from a cell of the sheet: in the open tab if it cites the cell, else in the tariff.
  point(name) {
    const citing = () => [
      ...this.#body.querySelectorAll(`[data-cells~="${CSS.escape(encodeURIComponent(name))}"]`),
    ];
    const { tariff, questions } = this.#session.run;
    if (!citing().length && tariff && !questions.length) this.#open("tariff");
    const found = citing();
    this.mark(found);
    found[0]?.closest("details")?.setAttribute("open", "");
    // On a phone the panel is below the sheet, and scrolling to it would take the sheet away.
    if (this.element.offsetLeft > this.element.parentNode.firstChild.offsetLeft)
      found.at(0)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  mark(elements) {
    for (const element of this.#body.querySelectorAll(".lit")) element.classList.remove("lit");
    for (const element of elements) element.classList.add("lit");
  }

  get #key() {
    return `panels ${this.#session.run.run_id}`;
  }

  #open(name) {
    const { run } = this.#session;
    const tabs = tabsOf(run);
    const chosen = tabs.find((tab) => tab.name === name) ?? tabs[0];
    const button = (tab) =>
      h(
        "button",
        { role: "tab", "aria-selected": String(tab === chosen), onclick: () => this.#open(tab.name) },
        say(`run_page.tab_${tab.name}`),
        tab.todo > 0 && h("span.todo", tab.todo),
      );
    memory.set(this.#key, { tab: chosen?.name, status: run.status, marks: JSON.stringify(run.marks) });
    fill(this.#bar, tabs.map(button));
    const panel = chosen
      ? this.#panel(chosen)
      : empty(run.working ? say("run_page.reading_sheet") : say("run_page.there_is_no_tariff"));
    if (panel.parentNode !== this.#body) fill(this.#body, panel).scrollTop = 0;
  }

  #panel({ name, from, draw }) {
    const source = JSON.stringify(from);
    if (this.#drawn.get(name)?.source !== source)
      this.#drawn.set(name, { source, panel: draw(this.#session.run, this.#session) });
    return this.#drawn.get(name).panel;
  }
}

function alerts(run) {
  const link = (id, text) => h("a", { href: runAddress(id) }, text);
  if (run.revised_in)
    return callout(
      "warn",
      say("run_page.was_revised"),
      " ",
      link(run.revised_in, say("run_page.see_revision")),
    );
  const isPending = !run.withdrawn_by && !run.confirmation;
  return [
    run.status === "not_converged" && callout("bad", run.reason),
    run.withdrawn_by && callout("quiet", say("run_page.withdrawn_by", { name: run.withdrawn_by })),
    isPending &&
      run.revises &&
      callout(
        "warn",
        say("run_page.is_revision"),
        " ",
        link(run.revises, say("run_page.see_original")),
        run.later.length > 0 && [h("p", say("run_page.later_read_again")), laterSheets(run.later)],
      ),
    isPending &&
      !run.revises &&
      run.holds.length > 0 &&
      callout("warn", say("run_page.held"), list([...new Set(run.holds)])),
  ];
}
