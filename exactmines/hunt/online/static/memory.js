// What outlives a reload: the login for the whole browser, and the rest for its own tab.

function remembered(storage, key) {
  let value = null;
  // A browser may forbid storage, or have no room. The value then lasts as long as the page.
  let stored = true;
  const tried = (action) => {
    try {
      if (stored) action(window[storage]);
    } catch {
      stored = false;
    }
  };
  return {
    get() {
      tried((store) => (value = store.getItem(key)));
      return value;
    },
    set(next) {
      value = next;
      tried((store) => (next ? store.setItem(key, next) : store.removeItem(key)));
    },
  };
}

const asJson = (text) => ({ get: () => JSON.parse(text.get()), set: (next) => text.set(JSON.stringify(next)) });

export const login = remembered("localStorage", "exactmines-hunt-login");
export const soloSecret = remembered("sessionStorage", "exactmines-hunt-solo");
export const queuedAs = remembered("sessionStorage", "exactmines-hunt-queue");
export const soloRules = asJson(remembered("sessionStorage", "exactmines-hunt-rules"));
export const unsentMessages = asJson(remembered("sessionStorage", "exactmines-hunt-unsent"));
