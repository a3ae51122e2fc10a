// The component's entry point. Streamlit inlines this file, and the server sends the others.

const mounted = new WeakMap();

export default async function ({ parentElement, data }) {
  // Streamlit calls again at a reconnection or a change of theme, which must not restart a rater.
  const signature = JSON.stringify(data, (name, value) => (name === "now_ms" ? null : value));
  const earlier = mounted.get(parentElement);
  if (earlier?.signature === signature) return earlier.stop;
  earlier?.stop();

  const life = new AbortController();
  const root = document.createElement("div");
  const stop = () => {
    life.abort();
    root.remove();
    mounted.delete(parentElement);
  };
  mounted.set(parentElement, { signature, stop });
  parentElement.append(root);

  const { main } = await import(new URL("api/rating/scripts/main.js", location.href));
  if (!life.signal.aborted) main(root, data, life.signal);
  return stop;
}
