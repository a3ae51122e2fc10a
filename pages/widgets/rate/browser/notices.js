// The screens that only say something: waiting, a refusal, who you are, and the end.

import { button, element } from "./dom.js";

const PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc=";
const REFUSALS = {
  link: "refusedLink",
  draft: "refusedDraft",
  closed: "refusedClosed",
  full: "refusedFull",
  taken: "refusedTaken",
  form: "refusedForm",
  busy: "refusedBusy",
};

export function refusalText(stage, reason) {
  return stage.say(REFUSALS[reason] ?? "refusedUnavailable");
}

export function waitingScreen(stage) {
  stage.show(element("p", { class: "notice muted", role: "status" }, stage.say("loading")));
}

export function refusalScreen(stage, reason, retry) {
  stage.show(notice(refusalText(stage, reason), button(stage.say("retry"), "plain", retry)));
}

export function returningScreen(stage, resume, handOver) {
  const choices = [
    button(stage.say("resume"), "primary", resume),
    button(stage.say("someoneElse"), "plain", handOver),
  ];
  stage.show(notice(stage.say("returning"), ...choices));
}

/** The thanks and the code come only when the server has every answer. */
export function studyEnd(stage, isSaved, code, { toProlific, handOver }) {
  if (!isSaved) return notice(stage.say("finishing"));
  const href = PROLIFIC_RETURN + encodeURIComponent(code);
  const link = element("a", { class: "primary", href, rel: "noreferrer" }, stage.say("prolific"));
  const actions = [
    code && toProlific && link,
    handOver && button(stage.say("someoneElse"), "plain", handOver),
  ];
  return thanks(stage, code ? "code" : "finished", code, actions);
}

export function previewEnd(stage, code, restart) {
  return thanks(stage, "trialOver", code, [button(stage.say("again"), "primary", restart)]);
}

function notice(text, ...actions) {
  return element(
    "div",
    { class: "notice" },
    element("h2", { class: "statement", tabindex: "-1" }, text),
    element("div", { class: "actions" }, actions),
  );
}

function thanks(stage, phrase, code, actions) {
  return element(
    "div",
    { class: "notice" },
    element("div", { class: "tick", "aria-hidden": "true" }),
    element("h2", { tabindex: "-1" }, stage.say("thanks")),
    element("p", {}, stage.say(phrase)),
    code && element("p", { class: "code", translate: "no" }, code),
    element("div", { class: "actions" }, actions),
  );
}
