// Requests to the server.

import { state } from "./state.js";

const PATIENCE = 60_000; // milliseconds; an update may hold the project for a while

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(path, query = {}, body = undefined, id = null) {
  const headers = { "Content-Type": "application/json", "X-Blind": state.blind };
  if (id) headers["X-Request"] = id;
  if (state.reviewer) headers["X-Reviewer"] = encodeURIComponent(state.reviewer);
  if (state.status) headers["X-Project"] = state.status.project;
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const response = await fetch(`api/${path}?${given}`, {
    method: body ? "POST" : "GET",
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE),
  }).catch(() => {
    throw new Refusal("the server does not answer; is glosslink review still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? `the server failed (${response.status})`, response.status);
}

export const get = async (path, query) => (await request(path, query)).json();

/** A change, ready to be sent. However often that is done, the server saves it once. */
export function posting(path, body) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return async () => (await request(path, {}, body, id)).json();
}

/** Load and show, but never let a slow answer replace a newer one. */
export function latest(load, show) {
  let [asked, shown] = [0, 0];
  return async (...given) => {
    const turn = ++asked;
    const result = await load(...given);
    if (turn < shown) return;
    shown = turn;
    show(result);
  };
}
