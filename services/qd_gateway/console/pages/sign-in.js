import { signIn } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { card, failure, field, form } from "../core/widgets.js";
import { say } from "../core/language.js";

export const signInPage = (problem) =>
  h(
    "div.page.narrow",
    card(
      say("console.sign_in"),
      h("p.muted", say("console.sign_in_hint")),
      form(
        ({ token }) => signIn(token).then(redraw),
        field(say("console.token"), {
          name: "token",
          type: "password",
          required: true,
          autocomplete: "current-password",
        }),
        h("button.primary", say("console.sign_in")),
      ),
      problem && failure(problem),
    ),
  );
