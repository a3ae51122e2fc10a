// Starts the widget: a real study, or a preview that stores nothing.

import { ratingScreen } from "./rating.js";
import { previewEnd } from "./notices.js";
import { Session } from "./session.js";
import { Sheet } from "./sheet.js";
import { Stage } from "./stage.js";
import { welcomeScreen } from "./welcome.js";

export function main(root, data, signal) {
  const stage = new Stage(root, data.phrases, signal);
  if (data.link) new Session(stage, data.link, signal).open();
  else runPreview(stage, data.preview);
}

function runPreview(stage, view) {
  const { study } = view;
  stage.speak(study.page_language);
  const sheet = new Sheet(view, () => {});
  const restart = () => runPreview(stage, view);
  const end = () => previewEnd(stage, view.completion_code, restart);
  const rate = () => ratingScreen(stage, study, sheet, end).showSaving("notStored");
  const hasWelcome = study.title || study.instructions || study.consent || study.questions.length;
  if (hasWelcome) welcomeScreen(stage, study, rate);
  else rate();
}
