// How weights, money, dates and names are written. No price is worked out here.
import { listed, say } from "./language.js";

export const UNIT_GRAMS = { kg: 1000, g: 1, lb: 453.59237, oz: 28.349523125 };

const rounded = (number, places) => Number(number.toFixed(places));
const isRound = (number) => Math.abs(number - rounded(number, 3)) < 1e-9;

export function weight(grams) {
  const isMetric = Number.isInteger(grams) || !isRound(grams / UNIT_GRAMS.oz);
  if (isMetric) return grams < 100 && grams > 0 ? `${grams}g` : `${rounded(grams / 1000, 6)}kg`;
  const pounds = grams / UNIT_GRAMS.lb;
  return pounds >= 1 ? `${rounded(pounds, 4)}lb` : `${rounded(grams / UNIT_GRAMS.oz, 3)}oz`;
}

export function band({ limit_bottom: bottom, limit_top: top }) {
  if (top === null) return bottom ? `>${weight(bottom)}` : say("console.any_weight");
  if (!bottom) return `≤${weight(top)}`;
  const [from, to] = [weight(bottom), weight(top)];
  const unit = to.match(/[a-z]+/)[0];
  return `${from.match(/[a-z]+/)[0] === unit ? parseFloat(from) : from}–${to}`;
}

export const count = (number) => number.toLocaleString("en");
export const money = (text) => text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
// A price for each gram, as the sheet quotes it.
export const perKilogram = (price) => String(Number(`${price}e3`));
export const signed = (text) => (Number(text) > 0 ? "+" : "") + money(text);
export const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${rounded(ms / 1000, 1)} s`);
// Swedish writes a local time as 2026-06-15 09:30.
export const moment = (iso) => new Date(iso).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
export const today = () => new Date().toLocaleDateString("sv");
export const accountName = (account) => `${account.warehouse} / ${account.express_type} / ${account.site}`;
export const place = (name) => (name === "all others" ? say("console.all_others") : name);
// Where no other place has a price of its own, "all others" is everywhere.
export const places = (names, { isEverywhere = false } = {}) =>
  isEverywhere && names[0] === "all others" ? say("console.everywhere") : listed(names.map(place));

export function period(from, to) {
  if (from && to) return `${from} – ${to}`;
  return from ? say("console.from", { day: from }) : to ? say("console.until", { day: to }) : "";
}

export const violation = ({ where, problem }) => say("wording.labelled", { label: where, text: problem });
export const percentage = (fraction) => `${Number(`${fraction}e2`)}%`;
