// Where every reply from the server is kept. A slot holds one question about the present position, and what came of it.
// A newer question or another position empties it and aborts its request, so a late reply has nowhere to land.

const EMPTY = { waiting: false, reply: null, error: null, dropped: false };
const DROPPED = { ...EMPTY, dropped: true };

export class Slot {
  static #all = [];

  /** `reply` may be a partial one while `waiting`. `dropped` says that the position changed during the wait. */
  state = EMPTY;
  #show;
  #run = new AbortController();

  /** `show` is given each new state. */
  constructor(show) {
    this.#show = show;
    Slot.#all.push(this);
  }

  /** The position has changed. The slots are all emptied before any is shown, as showing one may draw the others. */
  static outdateAll({ except }) {
    const used = Slot.#all.filter((slot) => slot !== except && slot.state !== EMPTY && slot.state !== DROPPED);
    for (const slot of used) {
      slot.#run.abort();
      slot.state = slot.state.waiting ? DROPPED : EMPTY;
    }
    for (const slot of used) slot.#show(slot.state);
  }

  /** Wait for `work(signal, meanwhile)`, which may hand `meanwhile` a partial reply. */
  ask(work) {
    this.#run.abort();
    const { signal } = (this.#run = new AbortController());
    const become = (state) => signal.aborted || this.#become({ ...EMPTY, ...state });
    become({ waiting: true });
    work(signal, (reply) => become({ waiting: true, reply })).then(
      (reply) => become({ reply }),
      (error) => become({ error }),
    );
  }

  clear() {
    this.#run.abort();
    this.#become(EMPTY);
  }

  #become(state) {
    this.state = state;
    this.#show(state);
  }
}
