// One visit to a real study: from the link, through the welcome, to the thanks.

import { dismissConnectionDialog } from "./dialog.js";
import { Identity, selector } from "./identity.js";
import { refusalScreen, returningScreen, studyEnd, waitingScreen } from "./notices.js";
import { Outbox, sendLeftovers } from "./outbox.js";
import { ratingScreen } from "./rating.js";
import { post } from "./server.js";
import { Sheet } from "./sheet.js";
import { inTab } from "./storage.js";
import { welcomeScreen } from "./welcome.js";

export class Session {
  #stage;
  #identity;
  #outbox;
  #life = new AbortController();

  constructor(stage, link, signal) {
    this.#stage = stage;
    this.#identity = new Identity(link);
    signal.addEventListener("abort", () => this.#life.abort());
    addEventListener("beforeunload", (event) => this.#guardLeaving(event), { signal });
    dismissConnectionDialog(stage.root, signal);
    waitingScreen(stage);
  }

  get #visit() {
    return this.#identity.visit;
  }

  /** Asks the server where the rater stands, and starts afresh from there. */
  async open() {
    this.#life.abort();
    this.#life = new AbortController();
    const { signal } = this.#life;
    // Before the request, so that an answer is in one or the other even if another tab sends it.
    this.#outbox = new Outbox(this.#visit.rater, signal);
    const unsent = [...this.#outbox.pending.values()];
    this.#outbox.addEventListener("answer", ({ detail }) => unsent.push(detail));
    this.#outbox.addEventListener("change", () => this.#warnOfUnsaved());
    this.#warnOfUnsaved();
    sendLeftovers(this.#visit.rater);

    const view = await post("view", this.#visit).catch((refusal) => refusal);
    if (signal.aborted) return;
    if (view instanceof Error) return this.#refuse(view);
    this.#stage.speak(view.study.page_language);
    document.documentElement.lang = view.study.page_language;
    if (!view.started) this.#welcome(view.study, unsent);
    else if (this.#identity.mayBeSomeoneElse) this.#askWho();
    else this.#rate(view, unsent);
  }

  #refuse({ reason, language }) {
    this.#stage.speak(language);
    refusalScreen(this.#stage, reason, () => this.#reopen());
    // Some may have been stored already, with only the acknowledgement lost.
    if (this.#outbox.pending.size) this.#outbox.send();
  }

  /** As `open`, unless that would drop answers which only this page holds. */
  #reopen() {
    if (this.#outbox.pending.size && !this.#outbox.durable) this.#outbox.send();
    else this.open();
  }

  #askWho() {
    const resume = () => {
      this.#identity.confirm();
      this.open();
    };
    returningScreen(this.#stage, resume, () => this.#handOver());
  }

  #handOver() {
    this.#identity.becomeSomeoneNew();
    this.open();
  }

  #welcome(study, unsent) {
    welcomeScreen(this.#stage, study, async (form) => {
      this.#identity.confirm();
      const view = await post("start", { ...this.#visit, ...form }).catch((refusal) => refusal);
      if (!(view instanceof Error)) return this.#rate(view, unsent);
      const isPassing = view.reason === "unavailable" || view.reason === "busy";
      return isPassing ? view.reason : this.#refuse(view);
    });
  }

  #rate(view, unsent) {
    const outbox = this.#outbox;
    const { signal } = this.#life;
    const sheet = new Sheet(view, (answer) => outbox.add(answer), unsent);
    const placeKey = `parella.revisiting.${selector(this.#visit.rater)}`;
    sheet.revisit(inTab.get(placeKey));
    addEventListener("pagehide", () => inTab.set(placeKey, sheet.answer?.trial ?? ""), { signal });

    let standing = view;
    const end = () => {
      const isSaved = standing.finished && !outbox.pending.size;
      return studyEnd(this.#stage, isSaved, standing.completion_code, {
        toProlific: Boolean(this.#visit.participant),
        handOver: this.#identity.isShared && (() => this.#handOver()),
      });
    };
    const screen = ratingScreen(this.#stage, view.study, sheet, end);
    const showSaving = () => screen.showSaving(outbox.pending.size ? "saving" : "saved");
    showSaving();

    let wasBarred = false;
    outbox.addEventListener("receipt", ({ detail }) => {
      standing = detail;
      const seemsDone = !sheet.card && !outbox.pending.size;
      // The server lacks something that this page thinks it has, as after a restore. Ask it.
      if (detail.rejected.length || (seemsDone && !detail.finished)) this.#reopen();
    });
    outbox.addEventListener("change", () => {
      if (outbox.barred && !wasBarred) {
        refusalScreen(this.#stage, outbox.trouble, () => outbox.send());
      }
      wasBarred ||= outbox.barred;
      if (!wasBarred) showSaving();
      else if (!outbox.trouble && !outbox.pending.size) this.open();
    });
    outbox.addEventListener("answer", ({ detail }) => screen.learn([detail]));
    const catchUp = async () => {
      const fresh = !document.hidden && (await post("view", this.#visit).catch(() => null));
      if (!fresh || signal.aborted) return;
      if (fresh.finished) standing = fresh;
      screen.learn(fresh.answers);
    };
    // The rater may have gone on in the meantime, on another device.
    document.addEventListener("visibilitychange", catchUp, { signal });
    if (outbox.pending.size || (!sheet.card && !view.finished)) outbox.send();
  }

  #warnOfUnsaved() {
    const { pending, trouble, durable, barred } = this.#outbox;
    if (!trouble || !pending.size) return this.#stage.warn("");
    const advice = !durable ? "keepOpen" : barred ? "keptForLater" : "keptHere";
    const count = this.#stage.say("unsaved", { count: pending.size });
    this.#stage.warn(`${count} ${this.#stage.say(advice)}`);
  }

  #guardLeaving(event) {
    const { pending, trouble, durable } = this.#outbox;
    if (pending.size && (trouble || !durable)) event.preventDefault();
  }
}
