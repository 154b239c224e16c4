// A position as a URL's fragment: #size=3x2&mines=1&cells=1hhhhh
// Hidden cells are `h`, since chat programs drop a closing `?`. The cells come last, so that
// the size shows up a link that was cut short, wherever the cut is.

import { checkSize, fromRows, sizeOf, totalFrom } from "./position.js";

export function toFragment(position) {
  const { width, height } = sizeOf(position);
  const fields = new URLSearchParams({ size: `${width}x${height}` });
  if (position.total !== null) fields.set("mines", position.total);
  if (position.trustFlags) fields.set("flags", "trust");
  fields.set("cells", position.rows.join("").replaceAll("?", "h"));
  return `#${fields}`;
}

export function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const size = /^(\d+)x(\d+)$/.exec(fields.get("size") ?? "");
  if (!size) throw new RangeError("It gives no size. Was it copied whole?");
  const [width, height] = size.slice(1).map(Number);
  checkSize(width, height);
  if (!fields.get("cells")) throw new RangeError("It gives no cells. Was it copied whole?");
  const cells = fields.get("cells").replaceAll("h", "?");
  if (!/^[0-8?FMS]*$/.test(cells)) throw new RangeError("It has a cell that is not one of 0-8, h, F, M and S.");
  if (cells.length !== width * height) {
    throw new RangeError(`It should have ${width * height} cells, but has ${cells.length}. Was it copied whole?`);
  }
  const rows = Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));
  return { ...fromRows(rows, totalFrom(fields.get("mines") ?? "")), trustFlags: fields.get("flags") === "trust" };
}

/** A link that was written by hand may have other fields after its cells, and so be sound although it was cut. */
export function endsInMidField(fragment) {
  const last = fragment.slice(fragment.lastIndexOf("&") + 1);
  return ["mines=", "flags=trus"].some((start) => start.startsWith(last));
}
