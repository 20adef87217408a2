// One run: the sheet on the left, and what was read from it on the right.
import { get, mayChange, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { citedBy, failure } from "../core/widgets.js";
import { runHeading } from "../review/heading.js";
import { Panels } from "../review/panels.js";
import { Pointing } from "../review/pointing.js";
import { addStep } from "../review/progress.js";
import { Session } from "../review/session.js";
import { onWorksheet } from "../sheet/addresses.js";
import { SheetPane } from "../sheet/pane.js";

export async function runPage({ id }, signal) {
  const session = new Session(await get(runPath(id)));
  const heading = h("div");
  const steps = h("ol.steps", { "aria-live": "polite" });
  const sheet = new SheetPane(showSelection);
  const panels = new Panels(session);
  const pointing = new Pointing(session, sheet);
  let asked;

  function showSelection() {
    const cell = sheet.selection && sheet.worksheet.cellOver(sheet.selection);
    if (cell) panels.point(onWorksheet(sheet.worksheet.reference, cell.address));
    pointing.draw();
  }

  function lightCited({ target }) {
    const citing = target.closest("[data-cells]");
    if (!citing) return;
    panels.mark([citing]);
    sheet.light(citedBy(citing));
  }

  session.watch(async (run) => {
    fill(heading, runHeading(session));
    panels.show(run);
    pointing.draw();
    if (run.working && sheet.worksheet) return;
    await sheet.show(run);
    const [first] = run.questions;
    const isAnother = asked !== first?.key;
    asked = first?.key;
    // While she points, the sheet stays where she has it.
    if (!isAnother || run.marks.length) return;
    await sheet.light(first?.cells ?? []);
    if (!first && !sheet.selection) sheet.showPrices();
  });
  session.follow((event) => addStep(steps, event), signal).catch((error) => heading.append(failure(error)));
  for (const type of ["click", "focusin"]) panels.element.addEventListener(type, lightCited);
  if (mayChange()) sheet.element.append(pointing.element);
  return h("div.review", heading, steps, h("div.panes", sheet.element, panels.element));
}
