// Price one list of parcels under several tariffs.
import { ColumnChoices } from "../bill/columns.js";
import { comparisonReport } from "../bill/comparison.js";
import { KeptOutcome, downloadButton } from "../bill/outcome.js";
import { formOf, get, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import { card, dropZone, empty, form, heading } from "../core/widgets.js";

const MOST_OFFERED = 100;

const parcelOptions = () => ({
  destination: say("bill_page.destination"),
  postcode: say("bill_page.postcode"),
  weight: say("bill_page.weight"),
  weight_unit: say("bill_page.unit"),
  size: say("bill_page.size"),
  length: say("bill_page.length"),
  width: say("bill_page.width"),
  height: say("bill_page.height"),
  flags: say("bill_page.flags"),
});

// With an `id`, that run is ticked: sent as it is, the form prices the run's changes.
export async function comparePage({ id }) {
  const runs = await offeredRuns(id);
  const key = `compare ${id ?? ""}`;
  const send = (fields, query) => post("compare", formOf(fields), query);
  const columns = new ColumnChoices(dropZone("parcels", say("bill_page.drop_the_parcels")), parcelOptions());
  const download = (fields) =>
    downloadButton(
      say("bill_page.download_prices"),
      fields.parcels,
      say("bill_page.compared_file"),
      async () => (await send(fields, { format: "xlsx" })).file_base64,
    );
  const outcome = new KeptOutcome(
    key,
    say("bill_page.compare_invitation"),
    async (fields) => (await columns.asking(send(fields))).report,
    (report, fields) => comparisonReport(report, download(fields)),
  );

  function compare(values, data) {
    // The oldest comes first, since the others are measured against it.
    const chosen = data.getAll("runs").reverse();
    if (!chosen.length) throw new Error(say("bill_page.none_chosen"));
    return outcome.renew({ ...columns.split(values), runs: chosen }, values.parcels.name);
  }

  const choices = runs.map((run) => runChoice(run, run.run_id === id));
  const request = form(
    compare,
    h("p.hint", say("bill_page.choose_tariffs")),
    runs.length ? h("div.stack.bounded.tariffs", choices) : empty(say("bill_page.no_tariffs")),
    columns.element,
    h("button.primary", say("bill_page.compare")),
  );
  return h(
    "div.page",
    heading(say("bill_page.compare_tariffs"), say("bill_page.compare_purpose")),
    h("div.beside", card(null, remembering(key, request)), outcome.element),
  );
}

async function offeredRuns(id) {
  const runs = await get("runs", { status: "converged", limit: MOST_OFFERED });
  const isMissing = id && !runs.some((run) => run.run_id === id);
  return isMissing ? [...runs, await get(runPath(id))] : runs;
}

function runChoice(run, checked) {
  const facts = [run.account && accountName(run.account), run.effective, run.run_id.slice(0, 8)];
  return h(
    "label.choice.sampled",
    h("input", { type: "checkbox", name: "runs", value: run.run_id, checked }),
    h("span", run.filename, h("span.hint", facts.filter(Boolean).join(" · "))),
  );
}
