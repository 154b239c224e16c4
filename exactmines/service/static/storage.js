// Texts that last as long as this tab. Where storage is switched off or full, nothing is remembered.

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export const recall = (key) => withStorage((storage) => storage.getItem(key));
export const remember = (key, text) => withStorage((storage) => storage.setItem(key, text));
