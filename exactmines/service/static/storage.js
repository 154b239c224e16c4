// Values that outlive a reload, for both pages. Each function returns an object with `get()` and `set(value)`.
// `area` is "sessionStorage", which lasts as long as the tab, or "localStorage", which all tabs share.

// Browsers allow about five million characters. A file of this size takes four, which leaves room for the texts.
const MOST_FILE_BYTES = 3_000_000;

/** An empty text or null removes the key. If storage is forbidden or full, the text lasts as long as the page. */
export function storedText(area, key) {
  let unsaved = null; // { text }, if the browser refused the latest text
  return {
    get() {
      if (unsaved) return unsaved.text;
      try {
        return window[area].getItem(key);
      } catch {
        return null;
      }
    },
    set(text) {
      try {
        if (text) window[area].setItem(key, text);
        else window[area].removeItem(key);
        unsaved = null;
      } catch {
        unsaved = { text };
      }
    },
  };
}

/** `get` returns null if nothing is stored. */
export function storedJson(area, key) {
  const text = storedText(area, key);
  return { get: () => JSON.parse(text.get()), set: (value) => text.set(JSON.stringify(value)) };
}

/** Setting no file, or one that is too large, still removes the earlier one. */
export function storedFile(area, key) {
  const base64 = storedText(area, key);
  let latest = null; // { file }, so that a file is encoded once and not at every edit
  return {
    get() {
      const text = base64.get();
      latest = { file: text ? new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]) : undefined };
      return latest.file;
    },
    set(file) {
      if (latest && latest.file === file) return;
      latest = { file };
      base64.set(null);
      if (!file || file.size > MOST_FILE_BYTES) return;
      const reader = new FileReader();
      reader.onload = () => latest.file === file && base64.set(reader.result.split(",").at(-1));
      reader.readAsDataURL(file);
    },
  };
}
