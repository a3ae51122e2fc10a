// When the server is away, Streamlit covers the page with a dialog. Rating goes on regardless.

const CLOSE = '[role="dialog"] button[aria-label="Close"]';

export function dismissConnectionDialog(signal) {
  const dismiss = () => document.querySelector(CLOSE)?.click();
  const watcher = new MutationObserver(dismiss);
  watcher.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => watcher.disconnect());
  dismiss();
}
