// Check a courier's bill against one run's tariff, or against an account's tariff on each line's date.
import { ColumnChoices, billOptions, billZone, listRoles } from "../bill/columns.js";
import { KeptOutcome, downloadButton } from "../bill/outcome.js";
import { billReport } from "../bill/report.js";
import { formOf, get, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import { runLink } from "../core/runs.js";
import { card, dropZone, field, form, heading, pageLink } from "../core/widgets.js";

export async function billPage({ id, ...ids }) {
  const run = id && (await get(runPath(id)));
  const account = run ? run.account : ids;
  const habits = account ? await get("accounts/bill-habits", account) : {};
  const key = `bill ${id ?? accountName(ids)}`;
  const path = run ? runPath(run.run_id, "check-bill") : "accounts/check-bill";
  const send = (fields, query) => post(path, formOf(fields), { ...ids, ...query });

  const listZone = dropZone("shipments", say("bill_page.drop_the_lists"), {
    multiple: true,
    required: false,
  });
  const listOptions = Object.entries(listRoles()).map(([name, role]) => [
    `shipments_${name}`,
    say("bill_page.in_lists", { role }),
  ]);
  const columns = new ColumnChoices([billZone(), listZone], {
    ...billOptions(),
    ...Object.fromEntries(listOptions),
  });
  const outcome = new KeptOutcome(
    key,
    say("bill_page.every_line_is_priced"),
    async (fields) => (await columns.asking(send(fields))).report,
    (report, fields) => billReport(report, downloads(report, fields, send)),
  );

  function check(values, data) {
    const shipments = data.getAll("shipments").filter((file) => file.name);
    return outcome.renew({ ...columns.split(values), shipments }, values.bill.name);
  }

  // Left empty, each is what the account remembers.
  const terms = h(
    "div.fields",
    field(say("bill_page.tolerance"), { name: "tolerance", placeholder: habits.tolerance ?? "0kg" }),
    field(say("bill_page.prepaid_per_waybill"), {
      name: "prepaid",
      inputmode: "decimal",
      placeholder: habits.prepaid ?? "0",
    }),
  );
  const request = form(
    check,
    columns.element,
    terms,
    account && h("p.hint", say("bill_page.remembered")),
    h("button.primary", say("bill_page.check_the_bill")),
  );
  const pricedBy = run ? runLink(run) : h("a", { href: pageLink("account", ids) }, accountName(ids));
  return h(
    "div.page",
    heading(say("bill_page.check_a_bill"), [say("bill_page.priced_by"), " ", pricedBy]),
    h("div.beside", card(null, remembering(key, request)), outcome.element),
  );
}

function downloads(report, fields, send) {
  const button = (label, ending, query) =>
    downloadButton(label, fields.bill, ending, async () => (await send(fields, query)).workbook_base64);
  return [
    Number(report.at_stake) > 0 &&
      button(say("bill_page.download_for_the_courier"), say("bill_page.claim_file"), { workbook: true }),
    button(say("bill_page.download_everything"), say("bill_page.full_file"), { full: true }),
  ];
}
