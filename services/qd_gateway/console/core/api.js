// Calls to the gateway. The token stays in this origin's storage, which no other site or port can read.
import { redraw, save } from "./dom.js";
import { language, say } from "./language.js";
import { memory } from "./memory.js";

const KEY = "quotedispatch.token";
const RETRY_MS = 1500;

// Calls carry the token of the name that this tab shows, whatever another tab has stored since.
export let holder = null;
export const mayChange = () => holder?.role === "operator";

export async function signIn(token) {
  token ??= localStorage.getItem(KEY);
  if (!token) return;
  const headers = { Authorization: `Bearer ${token.replace(/[^!-~]/g, "")}` };
  const grant = await (await send("sign-in", { method: "POST", headers })).json();
  localStorage.setItem(KEY, grant.token);
  if (grant.token !== holder?.token) memory.clear();
  holder = grant;
}

export function signOut() {
  if (localStorage.getItem(KEY) === holder?.token) localStorage.removeItem(KEY);
  holder = null;
  memory.clear();
  redraw();
}

// Another tab has signed in or out.
addEventListener("storage", () => {
  if (localStorage.getItem(KEY) !== (holder?.token ?? null)) signOut();
});

export const get = async (path, query) => (await send(withQuery(path, query))).json();
export const getFile = async (path, query) => (await send(withQuery(path, query))).blob();
export const runPath = (run, ...rest) => ["runs", run, ...rest].map(encodeURIComponent).join("/");
export const unlessMissing = (error) => (error.status === 404 ? null : Promise.reject(error));

// Saves a file under the name that the gateway gives it.
export async function download(path, query) {
  const response = await send(withQuery(path, query));
  const name = response.headers.get("Content-Disposition").split("''").pop();
  save(await response.blob(), decodeURIComponent(name));
}

// The body is a FormData, a value to send as JSON, or nothing.
export async function post(path, body, query) {
  const isJson = body && !(body instanceof FormData);
  const request = isJson
    ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }
    : { body };
  return (await send(withQuery(path, query), { method: "POST", ...request })).json();
}

export const withQuery = (path, query = {}) =>
  `${path}?${new URLSearchParams(entriesOf(query))}`.replace(/\?$/, "");

export function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of entriesOf(fields)) form.append(name, value);
  return form;
}

// A run's events past `after`, until the signal fires. A stream that is cut goes on from its last event.
export async function* events(run, after, signal) {
  while (!signal.aborted) {
    try {
      const path = withQuery(runPath(run, "events"), { after, stay: true });
      for await (const line of linesOf(await send(path, { signal }))) {
        if (!line.startsWith("data:")) continue;
        const event = JSON.parse(line.slice("data:".length));
        after = event.seq;
        yield event;
      }
    } catch (error) {
      if (error.status < 500) throw error;
    }
    if (!signal.aborted) await pauseBeforeRetry();
  }
}

export const pauseBeforeRetry = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

// A refusal is thrown as an Error with its status and the fields of the gateway's Problem.
async function send(path, request = {}) {
  const headers = {
    Authorization: `Bearer ${holder?.token}`,
    "Accept-Language": language(),
    ...request.headers,
  };
  const response = await fetch(path, { ...request, headers }).catch(() => {
    // A browser also refuses to send a file that was moved or saved again after it was chosen.
    throw new Error(
      request.body instanceof FormData ? say("console.file_not_sent") : say("console.unreachable"),
    );
  });
  if (response.ok) return response;
  if (response.status === 401 && holder && path !== "sign-in") signOut();
  const problem = await response
    .json()
    .catch(() => ({ message: `${response.status} ${response.statusText}` }));
  throw Object.assign(new Error(), problem, { status: response.status });
}

function entriesOf(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return pairs.filter(([, value]) => value != null && value !== "");
}
