// Undo and redo, over values that never change. Each step also keeps where the user was, so that work goes on there.

const MOST_STEPS = 2000;

export class Timeline {
  #past = [];
  #future = [];
  #gesture = null;
  #bookmark;

  /** `bookmark()` says where the user is now. `undo` and `redo` return what it said, or null if there is no step. */
  constructor(present, bookmark) {
    this.present = present;
    this.#bookmark = bookmark;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Changes in a row that name the same `gesture`, such as one drag, are undone together. */
  record(value, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.#moment());
    if (this.#past.length > MOST_STEPS) this.#past.shift();
    this.present = value;
    this.#future = [];
    this.#gesture = gesture;
  }

  /** Change the present without making that a step to undo. */
  amend(value) {
    this.present = value;
  }

  /** Take back what `gesture` changed, and leave nothing to redo. */
  retract(gesture) {
    if (gesture === this.#gesture) this.#step(this.#past, []);
  }

  undo() {
    return this.#step(this.#past, this.#future);
  }

  redo() {
    return this.#step(this.#future, this.#past);
  }

  #moment() {
    return { value: this.present, bookmark: this.#bookmark() };
  }

  #step(from, to) {
    if (!from.length) return null;
    to.push(this.#moment());
    const { value, bookmark } = from.pop();
    this.present = value;
    this.#gesture = null;
    return bookmark;
  }
}
