// The game's frames, and what follows from them.

async function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Story {
  frames = [];
  #shapes = [];
  #layers = [];
  #groups = new Map();

  constructor({ frames, ...cover }) {
    Object.assign(this, cover);
    this.minds = this.seats.map(() => new Map()); // each label's changes, as [frame, value]
    this.extend(frames);
  }

  extend(frames) {
    for (const frame of frames) {
      for (const shape of frame.shapes) this.#shapes.push(shape);
      for (const layer of frame.layers) this.#layers.push(layer);
      for (const [seat, values] of Object.entries(frame.minds ?? {})) this.#note(seat, values);
      for (const [seat, thoughts] of Object.entries(frame.thoughts ?? {})) {
        this.#note(seat, { value: thoughts.at(-1).value, thoughts });
      }
      this.frames.push(frame);
    }
  }

  #note(seat, values) {
    const mind = this.minds[seat];
    for (const [label, value] of Object.entries(values)) {
      if (!mind.has(label)) mind.set(label, []);
      mind.get(label).push([this.frames.length, value]);
    }
  }

  membersOf(team) {
    return Array.from({ length: this.teamSize }, (_, member) => team * this.teamSize + member);
  }

  get last() {
    return this.frames.length - 1;
  }

  /** Return a frame's layers as elements. */
  picture(at, view) {
    return this.frames[at].views[view].layers.map((number) => {
      if (!this.#groups.has(number)) {
        this.#groups.set(number, svg("g", {}, ...this.#layers[number].map((shape) => drawn(this.#shapes[shape]))));
      }
      return this.#groups.get(number);
    });
  }

  /** Return the next frame, in a direction of 1 or -1, of which a view reads something. */
  move(at, view, direction) {
    return this.#seek(at, direction, (next) => this.frames[next].views[view].log.length);
  }

  /** Return the next frame, in a direction, that begins a turn. */
  turn(at, direction) {
    return this.#seek(at, direction, (next) => this.frames[next].caption !== this.frames[next - 1].caption);
  }

  #seek(at, direction, wanted) {
    let next = at + direction;
    while (0 < next && next < this.last && !wanted(next)) next += direction;
    return Math.max(0, Math.min(this.last, next));
  }

  /** Return a team's changes of score, as [frame, score]. */
  scores(view, team) {
    const all = this.frames.map((frame, at) => [at, frame.views[view].scores[team]]);
    return all.filter(([at, score]) => !at || score !== all[at - 1][1]);
  }
}

/** Return the latest of some changes that has come by a frame, if any. */
const latest = (changes, at) => changes?.findLast(([frame]) => frame <= at);
