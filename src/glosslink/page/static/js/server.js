// Requests to the server.

import { state } from "./state.js";

const PATIENCE = 60_000; // milliseconds; an update may hold the project for a while

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(path, query = {}, body = undefined) {
  const headers = { "Content-Type": "application/json" };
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
export const post = async (path, body = {}) => (await request(path, {}, body)).json();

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
