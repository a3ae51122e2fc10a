// The browser's storage, which may be switched off or full.

function shelf(name) {
  const attempt = (work, otherwise) => {
    try {
      return work(window[name]);
    } catch {
      return otherwise;
    }
  };
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(key)), null),
    /** Whether it was kept. */
    set: (key, value) =>
      attempt((storage) => {
        storage.setItem(key, JSON.stringify(value));
        return true;
      }, false),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
    keys: (prefix) =>
      attempt((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix)), []),
  };
}

export const inBrowser = shelf("localStorage");
export const inTab = shelf("sessionStorage");
