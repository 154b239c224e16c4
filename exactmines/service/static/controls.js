// The menus, brushes and fields around the board.

import { button, byId, closeMenusWhenDone, element } from "./dom.js";
import { EXAMPLES, NEW_BOARDS } from "./examples.js";
import { PLAIN } from "./looks.js";
import { warn } from "./notice.js";
import { blank, resized, sizeOf, totalFrom } from "./position.js";

const ZOOM_STEP = 1.25;

/** The symbol that a click paints; empty if a click explains. */
export const brush = () => byId("brushes").querySelector(":checked").value;

export function showFields(position) {
  const { width, height } = sizeOf(position);
  Object.assign(byId("width"), { value: width, defaultValue: width });
  Object.assign(byId("height"), { value: height, defaultValue: height });
  byId("total").value = position.total ?? "";
  byId("check-flags").checked = !position.trustFlags;
}

export function watchControls(grid, editor) {
  fillMenus(editor);
  fillBrushes(grid);
  watchFields(editor);
  byId("undo").onclick = editor.undo;
  byId("redo").onclick = editor.redo;
  byId("close-reason").onclick = () => {
    editor.closeReason();
    grid.root.focus();
  };
  byId("zoom-in").onclick = () => grid.zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => grid.zoom(1 / ZOOM_STEP);
  byId("zoom-fit").onclick = () => grid.fit();
  // Typing goes on after a click on one of these, since the focus stays on the board.
  for (const id of ["undo", "redo", "zoom-in", "zoom-out", "zoom-fit"]) {
    byId(id).onmousedown = (event) => document.activeElement === grid.root && event.preventDefault();
  }
}

function fillMenus({ load, position }) {
  const entries = (boards) => Object.entries(boards).map(([name, board]) => button(name, () => load(board)));
  const anySize = button("Another size…", () => {
    const { width, height } = sizeOf(position());
    load(blank(width, height, null));
    byId("width").focus();
    byId("width").select();
  });
  byId("sizes").append(...entries(NEW_BOARDS), anySize);
  byId("examples").append(...entries(EXAMPLES));
  closeMenusWhenDone();
}

function fillBrushes(grid) {
  for (const value of "?FS012345678") {
    const { kind, text, label } = PLAIN[value];
    const choice = element("input", { type: "radio", name: "brush", value, ariaLabel: `Paint ${label}`, title: label });
    const sample = element("span", { className: `cell ${kind}`, ariaHidden: "true" }, value === "?" ? value : text);
    byId("brushes").append(element("label", {}, choice, sample));
  }
  byId("brushes").onchange = () => grid.root.classList.toggle("painting", Boolean(brush()));
}

function watchFields({ change, position, typeTotal }) {
  function apply(edit) {
    try {
      edit(position());
    } catch (error) {
      showFields(position());
      warn(error.message);
    }
  }

  byId("width").onchange = byId("height").onchange = () =>
    apply((now) => change(resized(now, byId("width").valueAsNumber, byId("height").valueAsNumber)));
  // A size counts only once it is entered. Until then, Ctrl-Z is the field's and not the board's.
  byId("width").onkeydown = byId("height").onkeydown = (event) => {
    if (event.target.value !== event.target.defaultValue && (event.ctrlKey || event.metaKey)) event.stopPropagation();
  };
  byId("check-flags").onchange = ({ target }) => change({ ...position(), trustFlags: !target.checked });

  let visit; // All that is typed in one visit to the field is one step to undo.
  byId("total").onfocus = () => (visit = Symbol());
  byId("total").oninput = ({ target }) => apply(() => typeTotal(totalFrom(target.value), visit));
}
