// Undo and redo, over values that never change.

const MOST_STEPS = 2000;

export class Timeline {
  #past = [];
  #future = [];
  #gesture = null;

  constructor(present) {
    this.present = present;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Changes in a row that name the same `gesture`, such as one drag, are undone together. */
  record(value, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.present);
    if (this.#past.length > MOST_STEPS) this.#past.shift();
    this.present = value;
    this.#future = [];
    this.#gesture = gesture;
  }

  /** Take back what `gesture` changed, and leave nothing to redo. */
  retract(gesture) {
    if (gesture === this.#gesture) this.#step(this.#past, []);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.present);
    this.present = from.pop();
    this.#gesture = null;
  }
}
