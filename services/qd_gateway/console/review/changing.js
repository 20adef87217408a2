// Changing an answer or a date. A run that is trusted stays as it is, and a new one takes the change.
import { timelineAfter } from "../account/timeline.js";
import { get, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { say } from "../core/language.js";
import { stands } from "../core/runs.js";
import { awaited, callout, choice, dialog, field } from "../core/widgets.js";

// In place of an answer: forget it, and ask again.
const ASK_AGAIN = "?";
// It is answered in a form of its own, so it is changed by asking again.
export const isSmallPrint = ({ kind }) => kind === "small_print";
export const isCorrection = ({ key }) => key.startsWith("cell:");

const consequence = (run, keys) =>
  stands(run) && [callout("warn", say("run_page.change_effect")), timelineAfter(run, "change", keys)];

export function datesDialog(session) {
  const { run } = session;
  function change({ effective, ends }) {
    const dates = {
      effective: effective === run.effective ? null : effective,
      ends: ends === (run.ends ?? "") ? null : ends || "never",
    };
    return session.decide("dates", dates, run);
  }
  dialog(
    say("console.change_dates"),
    say("console.save"),
    change,
    h(
      "div.fields",
      field(say("console.first_day"), {
        name: "effective",
        type: "date",
        value: run.effective,
        required: true,
      }),
      field(say("console.last_day"), { name: "ends", type: "date", value: run.ends }),
    ),
    h("p.hint", say("run_page.last_day_hint")),
    consequence(run, []),
  );
}

export function answerDialog(session, given) {
  const here = Promise.resolve({ run: session.run, keys: given.keys });
  const there =
    given.given_in && get(runPath(given.given_in)).then((run) => ({ run, keys: [given.key_there] }));
  const effect = h("div");
  let target;

  function aim(chosen) {
    target = chosen;
    fill(effect, awaited(chosen.then(({ run, keys }) => consequence(run, keys))));
  }

  async function change({ answer = "" }) {
    const { run, keys } = await target;
    await session.decide(
      "answers",
      { answers: Object.fromEntries(keys.map((key) => [key, answer.trim() || ASK_AGAIN])) },
      run,
    );
  }

  aim(there || here);
  dialog(
    say("run_page.change_answer"),
    isSmallPrint(given) ? say("run_page.ask_again") : say("console.save"),
    change,
    h("p", given.about),
    !isSmallPrint(given) && [
      field(say("run_page.new_answer", { answer: given.meaning }), {
        name: "answer",
        autocomplete: "off",
      }),
      h("p.hint", isCorrection(given) ? say("run_page.empty_to_restore") : say("run_page.empty_to_ask")),
    ],
    there &&
      h(
        "div.row",
        choice(say("run_page.from_first_sheet"), {
          name: "scope",
          checked: true,
          onchange: () => aim(there),
        }),
        choice(say("run_page.from_this_sheet"), { name: "scope", onchange: () => aim(here) }),
      ),
    effect,
  );
}
