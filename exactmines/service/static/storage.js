// Texts and files that last as long as this tab. Where storage is switched off or full, nothing is remembered.

// Browsers allow about five million characters. A file of this size takes four, which leaves room for the texts.
const MOST_FILE_BYTES = 3_000_000;

const latestFiles = new Map();

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export const recall = (key) => withStorage((storage) => storage.getItem(key));
export const remember = (key, text) => withStorage((storage) => storage.setItem(key, text));

export function recallFile(key) {
  const base64 = recall(key);
  const file = base64 ? new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]) : undefined;
  latestFiles.set(key, file);
  return file;
}

/** With no `file`, or one that does not fit, the earlier one is still forgotten. */
export function rememberFile(key, file) {
  if (latestFiles.has(key) && latestFiles.get(key) === file) return;
  latestFiles.set(key, file);
  remember(key, "");
  if (!file || file.size > MOST_FILE_BYTES) return;
  const reader = new FileReader();
  reader.onload = () => latestFiles.get(key) === file && remember(key, reader.result.split(",").at(-1));
  reader.readAsDataURL(file);
}
