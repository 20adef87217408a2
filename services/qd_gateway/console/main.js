// Signs in, draws the bar, and shows the page that the address names.
import { holder, signIn, signOut } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { failure } from "./core/widgets.js";
import { isChinese, loadCatalogue, say, switchLanguage } from "./core/language.js";
import { accountPage } from "./pages/account.js";
import { accountsPage } from "./pages/accounts.js";
import { apiPage } from "./pages/api.js";
import { billPage } from "./pages/bill.js";
import { comparePage } from "./pages/compare.js";
import { homePage } from "./pages/home.js";
import { proposalsPage } from "./pages/proposals.js";
import { roundsPage } from "./pages/rounds.js";
import { runPage } from "./pages/run.js";
import { signInPage } from "./pages/sign-in.js";

// A page is an async function of the address's query, and of a signal that fires when it is left.
const PAGES = {
  "": homePage,
  run: runPage,
  rounds: roundsPage,
  bill: billPage,
  compare: comparePage,
  accounts: accountsPage,
  account: accountPage,
  proposals: proposalsPage,
  api: apiPage,
};
let visit = new AbortController();

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  await loadCatalogue();
  const problem = await takeToken();
  const start = location.pathname.endsWith("/docs") ? "#/api" : "#/";
  const [name, query] = (location.hash || start).slice(2).split("?");
  const page = holder
    ? Object.hasOwn(PAGES, name)
      ? PAGES[name]
      : homePage
    : async () => signInPage(problem);
  drawBar(name);
  const content = await page(Object.fromEntries(new URLSearchParams(query)), signal).catch((error) =>
    h("div.page", failure(error)),
  );
  if (!signal.aborted) fill(document.getElementById("page"), content);
}

// A link carries its token after the #, which a browser never sends. It leaves the address at once.
// Gives what went wrong, if anything did.
async function takeToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) history.replaceState(null, "", location.pathname);
  const problem = linked && (await signIn(linked).catch((error) => error));
  const storedProblem = !holder && (await signIn().catch((error) => error));
  return problem || storedProblem;
}

function drawBar(current) {
  document.documentElement.lang = isChinese() ? "zh-CN" : "en";
  const link = (name, label) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, label);
  fill(
    document.getElementById("bar"),
    h("a.brand", { href: "#/" }, h("img", { src: "console/icon.svg", alt: "" }), "quotedispatch"),
    h(
      "nav",
      holder && [
        link("", say("console.quotes")),
        link("accounts", say("console.accounts")),
        link("compare", say("bill_page.compare_tariffs")),
        link("proposals", say("console.rule_proposals")),
        link("api", "API"),
      ],
    ),
    holder && h("span.muted", holder.name, holder.role === "read-only" && ` · ${say("console.read_only")}`),
    h("button.plain", { onclick: switchLanguage }, isChinese() ? "English" : "中文"),
    holder && h("button.plain", { onclick: signOut }, say("console.sign_out")),
  );
}

addEventListener("hashchange", show);
addEventListener("redraw", show);
// A file that misses the drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
