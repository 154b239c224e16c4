// How long a search may take, and the way to try again that suits each cause of failure.

import { button } from "./dom.js";

export const QUICK_S = 5;
export const PATIENT_S = 60;

const LABELS = { unreachable: "Try the server again", token: "Enter the token" };

export const retryLabel = ({ kind }) => LABELS[kind] ?? "Try again";

/** The reply to `request`. If that fails or `worth` rates it lower, the `earlier` try's, with the new try's message. */
export async function noWorseThan(earlier, request, worth) {
  if (!earlier) return request;
  const outcome = await request.catch((failure) => failure);
  const better = !(outcome instanceof Error) && worth(outcome) >= worth(earlier);
  return better ? outcome : { ...earlier, message: outcome.message, kind: outcome.kind };
}

/** `trouble` is a failure or an incomplete reply, after a search of `timeout` seconds. `again` is given the next. */
export function retryButton(id, trouble, timeout, again) {
  const longer = timeout < PATIENT_S && /time limit/.test(trouble.message);
  const label = longer ? "Try again, for longer" : retryLabel(trouble);
  const retry = button(label, () => {
    // The button is about to go, and would take a keyboard's place on the page with it.
    Object.assign(retry.closest(".card"), { tabIndex: -1 }).focus({ preventScroll: true });
    again(longer ? PATIENT_S : timeout);
  });
  return Object.assign(retry, { id, className: "retry" });
}
