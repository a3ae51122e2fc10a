// When the server is away, Streamlit covers the page with a dialog. Rating goes on regardless.

const CLOSE = '[role="dialog"] button[aria-label="Close"]';

export function dismissConnectionDialog(root, signal) {
  const closeButton = () => document.querySelector(CLOSE);
  // The dialog takes the focus, and the rest of a comment would then be read as shortcuts.
  let interrupted = null;
  root.addEventListener("focusout", (event) => {
    if (closeButton()) interrupted = event.target;
  });
  const dismiss = () => {
    if (closeButton()) return closeButton().click();
    const field = interrupted;
    interrupted = null;
    if (field) requestAnimationFrame(() => field.focus());
  };
  const watcher = new MutationObserver(dismiss);
  watcher.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => watcher.disconnect());
  dismiss();
}
