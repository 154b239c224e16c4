// What outlives a reload: the login for the whole browser, and a solo game for its own tab.

function remembered(storage, key) {
  let value = null;
  // A browser may forbid storage. The value then lasts as long as the page.
  const tried = (action) => {
    try {
      return action(window[storage]);
    } catch {
      return null;
    }
  };
  return {
    get: () => value ?? tried((store) => store.getItem(key)),
    set(next) {
      value = next;
      tried((store) => (next ? store.setItem(key, next) : store.removeItem(key)));
    },
  };
}

export const login = remembered("localStorage", "exactmines-hunt-login");
export const soloSecret = remembered("sessionStorage", "exactmines-hunt-solo");
