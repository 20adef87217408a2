// Check a courier's bill against one run's tariff, or against an account's tariff on each line's date.
import { ColumnChoices } from "../bill/columns.js";
import { billReport } from "../bill/report.js";
import { formOf, get, post, runPath } from "../core/api.js";
import { fill, h, save } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { runLink } from "../core/runs.js";
import { card, empty, field, fold, form, heading, pageLink } from "../core/widgets.js";
import { say } from "../core/language.js";

const bytesOf = (base64) =>
  Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));

export async function billPage({ id, ...account }) {
  const run = id && (await get(runPath(id)));
  const columns = new ColumnChoices();
  const invitation = card(null, empty(say("bill_page.every_line_is_priced")));
  const outcome = h("div.stack", invitation);

  async function check(values) {
    fill(
      outcome,
      card(null, empty(say("bill_page.checking", { filename: values.bill.name })), h("progress")),
    );
    const path = run ? runPath(run.run_id, "check-bill") : "accounts/check-bill";
    const request = post(path, formOf(columns.split(values)), { ...account, workbook: true });
    const { report, workbook_base64: workbook } = await columns
      .asking(request)
      .finally(() => fill(outcome, invitation));
    const name = `${values.bill.name.replace(/\.\w+$/, "")}-${say("bill_page.differences_file")}.xlsx`;
    const onclick = () => save(new Blob([bytesOf(workbook)]), name);
    fill(outcome, billReport(report, h("button", { onclick }, say("bill_page.download_for_the_courier"))));
  }

  const extras = h(
    "div.fields",
    field(say("bill_page.column_of_own_weights"), { name: "own_weight" }),
    field(say("bill_page.tolerance"), { name: "tolerance", placeholder: "0.2kg" }),
    field(say("bill_page.prepaid_per_waybill"), { name: "prepaid", inputmode: "decimal" }),
  );
  const pricedBy = run ? runLink(run) : h("a", { href: pageLink("account", account) }, accountName(account));
  return h(
    "div.page",
    heading(say("bill_page.check_a_bill"), [say("bill_page.priced_by"), " ", pricedBy]),
    h(
      "div.beside",
      card(
        null,
        form(
          check,
          columns.element,
          fold(say("bill_page.own_weights_and_prepayment"), extras),
          h("button.primary", say("bill_page.check_the_bill")),
        ),
      ),
      outcome,
    ),
  );
}
