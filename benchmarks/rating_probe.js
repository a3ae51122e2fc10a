// Times a key press until another item is visible, also across a page load.

function probe(selector) {
  const roots = [document];
  const clock = (time = performance.now()) => performance.timeOrigin + time;

  window.itemText = () => {
    const item = roots.map((root) => root.querySelector(selector)).find(Boolean);
    return item?.offsetHeight ? item.textContent.trim() : "";
  };

  function check() {
    const press = JSON.parse(sessionStorage.getItem("probe"));
    const text = press && itemText();
    if (!text || text === press.text) return;
    sessionStorage.removeItem("probe");
    const laidOut = clock() - press.at;
    requestAnimationFrame(() => (window.measured = [laidOut, clock() - press.at]));
  }

  function watch(root) {
    new MutationObserver(check).observe(root, { subtree: true, childList: true, attributes: true });
  }

  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    roots.push(root);
    watch(root);
    return root;
  };
  watch(document);

  const notePress = (event) => {
    window.measured = null;
    const press = { at: clock(event.timeStamp), text: itemText() };
    sessionStorage.setItem("probe", JSON.stringify(press));
  };
  addEventListener("keydown", notePress, true);
}
