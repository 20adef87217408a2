// The first page's form, which starts a run for each file.
import { formOf, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { say } from "../core/language.js";
import { memory, remembering, setFiles } from "../core/memory.js";
import { runAddress } from "../core/runs.js";
import { callout, card, dropZone, field, fold, form, menu, tick } from "../core/widgets.js";

const IDS = ["warehouse", "express_type", "site"];
const KEY = "upload";

// `accounts` are offered to choose from. `onSent` is called when runs were started and this page stays open.
export function uploadCard(accounts, onSent) {
  const byName = new Map(accounts.map((account) => [accountName(account), account]));
  const options = [...byName.keys()].map((name) => [name, name]);
  const [eachFile, outcome] = [h("div.stack"), h("div.stack")];
  const zone = dropZone("sheet", say("console.drop_sheet"), { multiple: true });
  const input = zone.querySelector("input");

  // Several files are often several couriers', so each may have an account of its own.
  input.addEventListener("change", () => {
    const own = ({ name }) =>
      menu(name, { name: `account of ${name}` }, [["", say("console.account_below")], ...options]);
    fill(eachFile, input.files.length > 1 && accounts.length > 0 && [...input.files].map(own));
  });

  function fillIds({ target }) {
    for (const id of IDS) target.form[id].value = byName.get(target.value)?.[id] ?? "";
  }

  async function submit(values, data) {
    const typed = Object.fromEntries(IDS.map((id) => [id, values[id].trim()]));
    // A known account is taken as it is stored, even with a space that typing would lose.
    const chosen = byName.get(values.account);
    const account = chosen && IDS.every((id) => chosen[id] === values[id]) ? chosen : typed;
    const companions = data.getAll("companions").filter((file) => file.name);
    const shared = {
      companions,
      pick: values.pick.trim(),
      effective: values.effective,
      currency: values.currency.trim(),
    };
    const [started, refusals] = [[], []];
    for (const sheet of data.getAll("sheet")) {
      const fields = { sheet, ...shared, ...(byName.get(values[`account of ${sheet.name}`]) ?? account) };
      await start(fields, values.all).then(
        (runs) => started.push(...runs),
        (error) => refusals.push({ sheet, error }),
      );
    }
    setFiles(
      input,
      refusals.map(({ sheet }) => sheet),
    );
    if (!refusals.length) memory.delete(KEY);
    if (started.length === 1 && !refusals.length) return void (location.hash = runAddress(started[0].run_id));
    fill(
      outcome,
      started.length > 0 && callout("good", say("console.runs_started", { count: started.length })),
    );
    onSent();
    const lines = refusals.map(({ sheet, error }) =>
      say("wording.labelled", { label: sheet.name, text: error.message }),
    );
    if (lines.length) throw new Error(lines.join("\n"));
  }

  const sending = form(
    submit,
    zone,
    eachFile,
    accounts.length > 0 &&
      menu(say("console.account"), { name: "account", onchange: fillIds }, [
        ["", say("console.new_account")],
        ...options,
      ]),
    h(
      "div.fields",
      IDS.map((name) => field(say(`console.id_${name}`), { name })),
    ),
    h("p.hint", say("console.ids_hint")),
    fold(say("console.more_options"), moreOptions()),
    h("button.primary", say("console.read_the_sheet")),
  );
  return card(say("console.read_a_quote_sheet"), remembering(KEY, sending), outcome);
}

async function start({ express_type, ...fields }, isForAllProducts) {
  if (!isForAllProducts) return [await post("runs", formOf({ ...fields, express_type }))];
  return (await post("runs/all", formOf(fields))).runs;
}

const moreOptions = () =>
  h(
    "div.stack",
    field(say("console.worksheet_or_product"), { name: "pick" }),
    h(
      "div.fields",
      field(say("console.effective"), { name: "effective", type: "date" }),
      field(say("console.currency"), { name: "currency", placeholder: "CNY", autocomplete: "off" }),
    ),
    tick(say("console.all_products"), { name: "all" }),
    h("div.slim", dropZone("companions", say("console.drop_chart"), { multiple: true, required: false })),
  );
