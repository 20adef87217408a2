// The side of a page that shows a report. The report outlives a link followed or a switch of language.
import { fill, h, save } from "../core/dom.js";
import { language, say } from "../core/language.js";
import { memory } from "../core/memory.js";
import { card, empty, failure, form } from "../core/widgets.js";

const bytesOf = (base64) =>
  Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));

export class KeptOutcome {
  element = h("div.stack");
  #key;
  #invitation;
  #fetchReport;
  #draw;

  // `fetchReport(fields)` asks the gateway, and `draw(report, fields)` shows what it said.
  constructor(key, invitation, fetchReport, draw) {
    [this.#key, this.#fetchReport, this.#draw] = [`${key} report`, fetchReport, draw];
    this.#invitation = card(null, empty(invitation));
    const kept = memory.get(this.#key);
    fill(this.element, kept ? draw(kept.report, kept.fields) : this.#invitation);
    // The gateway words a report, so another language needs it made again.
    if (kept && kept.language !== language())
      this.#fetch(kept.fields).catch((error) => this.element.prepend(failure(error)));
  }

  async renew(fields, filename) {
    memory.delete(this.#key);
    fill(this.element, card(null, empty(say("bill_page.checking", { filename })), h("progress")));
    try {
      await this.#fetch(fields);
    } catch (error) {
      fill(this.element, this.#invitation);
      throw error;
    }
  }

  async #fetch(fields) {
    const asked = language();
    const report = await this.#fetchReport(fields);
    memory.set(this.#key, { fields, report, language: asked });
    fill(this.element, this.#draw(report, fields));
  }
}

// The workbook is made only when it is wanted, since a long one takes a while.
export function downloadButton(label, source, ending, fetchBase64) {
  const name = `${source.name.replace(/\.\w+$/, "")}-${ending}.xlsx`;
  return form(async () => save(new Blob([bytesOf(await fetchBase64())]), name), h("button", label));
}
