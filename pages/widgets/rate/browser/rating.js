// What happens on the rating screen. An answer goes to the card that is showing, at once.

import { setText } from "./dom.js";
import { listenForKeys, ratingFor } from "./keys.js";
import { Panel } from "./panel.js";

/** `end()` builds what is shown after the last card. */
export function ratingScreen(stage, study, sheet, end) {
  return new RatingScreen(stage, study, sheet, end);
}

class RatingScreen {
  #stage;
  #study;
  #sheet;
  #end;
  #panel;
  #shownAt;
  /** The ratings chosen for this card, by prompt, and the prompt that the number keys answer. */
  #draft;
  #active;
  /** Comments on cards not yet answered, kept through an undo. */
  #comments = new Map();

  constructor(stage, study, sheet, end) {
    this.#stage = stage;
    this.#study = study;
    this.#sheet = sheet;
    this.#end = end;
    this.#panel = new Panel(stage, study, this);
    this.#panel.comment.addEventListener("change", () => this.#keepComment());
    this.#showCard();
    listenForKeys(stage.root, this, stage.show(...this.#panel.parts));
  }

  /** A press made before this card was up was meant for the one before. */
  accepts(event) {
    return this.#panel.shortcuts.checked && event.timeStamp >= this.#shownAt;
  }

  digit(digit) {
    const value = ratingFor(digit, this.#study.prompts[this.#active]);
    if (value !== undefined && this.#sheet.card) this.choose(this.#active, value);
  }

  choose(index, value) {
    const isChange = this.#sheet.answer?.ratings.length > 0;
    const isLast = index === this.#draft.length - 1;
    this.#draft[index] = value;
    const missing = this.#draft.indexOf(null);
    this.#active = missing < 0 ? (index + 1) % this.#draft.length : missing;
    if (missing >= 0) return this.#refresh();
    this.#record([...this.#draft]);
    // When changing an answer, the rater may want to change the next scale too.
    if (isChange && !isLast) return this.#refresh();
    this.#panel.rows[index].flash(value);
    this.#moveOn();
  }

  cannotJudge() {
    if (!this.#study.allow_cannot_judge || !this.#sheet.card) return;
    this.#draft.fill(null);
    this.#record([]);
    this.#moveOn();
  }

  comment() {
    if (!this.#study.allow_comments || !this.#sheet.card) return;
    const { commentBox, comment } = this.#panel;
    this.#panel.showComment(commentBox.hidden || comment.value !== "");
    if (!commentBox.hidden) comment.focus();
  }

  undo() {
    if (!this.#sheet.answer && this.#isHalfDone()) {
      this.#active = this.#draft.findLastIndex((rating) => rating !== null);
      this.#draft[this.#active] = null;
      this.#refresh();
    } else if (this.#sheet.canGoBack) {
      this.#keepComment();
      this.#sheet.back();
      this.#showCard();
    }
  }

  next() {
    if (!this.#sheet.answer) return;
    this.#keepComment();
    this.#sheet.forward();
    this.#showCard();
  }

  /** Answers from another tab or device. If this card is among them and untouched, move on. */
  learn(answers) {
    const wasOpen = !this.#sheet.answer;
    for (const answer of answers) this.#sheet.learn(answer);
    const isUntouched = !this.#isHalfDone() && !this.#panel.comment.value;
    if (wasOpen && isUntouched && this.#sheet.answer) this.next();
    else this.#refresh();
  }

  showSaving(phrase) {
    setText(this.#panel.saving, this.#stage.say(phrase));
    this.#panel.saving.dataset.state = phrase;
    if (!this.#sheet.card) this.#refresh();
  }

  #isHalfDone() {
    return this.#draft.some((rating) => rating !== null);
  }

  #record(ratings) {
    this.#sheet.record(ratings, this.#panel.comment.value, performance.now() - this.#shownAt);
  }

  #keepComment() {
    const { card, answer } = this.#sheet;
    const text = this.#panel.comment.value;
    if (card && !answer) this.#comments.set(card.key, text);
    // Only the comment is new, so the rating keeps the time that it took.
    else if (answer && answer.comment.trim() !== text.trim()) {
      this.#sheet.record(answer.ratings, text, answer.response_ms);
    }
  }

  #moveOn() {
    if (!this.#sheet.card.feedback) return this.next();
    this.#refresh();
    this.#panel.next.focus();
  }

  #showCard() {
    const { card, answer } = this.#sheet;
    const panel = this.#panel;
    const focused = this.#stage.root.getRootNode().activeElement;
    this.#draft = this.#study.prompts.map((_, index) => answer?.ratings[index] ?? null);
    this.#active = 0;
    panel.comment.value = answer?.comment ?? this.#comments.get(card?.key) ?? "";
    panel.showComment(panel.comment.value !== "");
    if (card) panel.showPair(card);
    this.#refresh();
    if (focused === panel.comment || focused?.offsetParent === null) {
      this.#stage.focusOn(card ? panel.pair : panel.ending.querySelector("h2"));
    }
    this.#stage.scrollToTop();
    this.#shownAt = performance.now();
  }

  #refresh() {
    const { card, answer, canGoBack } = this.#sheet;
    const panel = this.#panel;
    panel.showProgress(this.#sheet);
    panel.task.hidden = panel.extras.hidden = panel.help.hidden = !card;
    panel.next.hidden = !answer;
    panel.undo.setAttribute("aria-disabled", `${!canGoBack && !this.#isHalfDone()}`);
    panel.cannotJudge.setAttribute("aria-pressed", `${answer?.ratings.length === 0}`);
    panel.rows.forEach((row, index) => row.show(this.#draft[index], index === this.#active));
    setText(panel.feedback, answer ? card.feedback : "");
    setText(panel.note, answer && !card.feedback ? this.#stage.say("earlier") : "");
    const ending = card ? "" : this.#end();
    if (panel.ending.textContent !== (ending.textContent ?? ""))
      panel.ending.replaceChildren(ending);
  }
}
