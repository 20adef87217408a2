// One run: the sheet on the left, and what was read from it on the right.
import { events, get, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { empty, failure } from "../core/widgets.js";
import { say } from "../core/language.js";
import { runHeading } from "../review/heading.js";
import { Panels } from "../review/panels.js";
import { addStep } from "../review/progress.js";
import { SheetView } from "../review/sheet.js";

export async function runPage({ id }, signal) {
  const heading = h("div");
  const steps = h("ol.steps", { "aria-live": "polite" });
  const sheet = new SheetView((address) => panels.point(address));
  const panels = new Panels(update);
  let run = await get(runPath(id));
  let lastSeq = 0;
  let asked;
  let following = false;

  async function draw(latest) {
    const view = latest.worksheet === null ? null : await get(runPath(latest.run_id, "sheet"));
    if (latest.last_seq < run.last_seq) return;
    run = latest;
    fill(heading, runHeading(run, update));
    sheet.show(
      view,
      empty(run.status === "not_converged" ? say("console.no_worksheet") : say("console.no_worksheet_yet")),
    );
    panels.show(run);
    if (asked !== run.questions[0]?.key) sheet.light(run.questions[0]?.cells ?? []);
    if (asked && !run.questions.length) sheet.showPrices();
    asked = run.questions[0]?.key;
  }

  async function follow() {
    following = true;
    for await (const event of events(run.run_id, lastSeq, signal)) {
      lastSeq = event.seq;
      addStep(steps, event);
      if (event.seq > run.last_seq) await draw(await get(runPath(run.run_id)));
    }
    following = false;
    if (!signal.aborted && run.last_seq > lastSeq) await follow();
  }

  // Takes the run as a change left it, and follows whatever that set going.
  async function update(latest) {
    await draw(latest ?? (await get(runPath(run.run_id))));
    if (!following) follow().catch((error) => heading.append(failure(error)));
  }

  function lightCited({ target }) {
    const citing = target.closest("[data-cells]");
    if (!citing) return;
    panels.mark([citing]);
    sheet.light(citing.dataset.cells.split(" "));
  }

  await update(run);
  for (const type of ["click", "focusin"]) panels.element.addEventListener(type, lightCited);
  return h("div.review", heading, steps, h("div.panes", sheet.element, panels.element));
}
