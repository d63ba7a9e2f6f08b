import { dataIn, element, LANGUAGES } from "./dom.js";

const BLOCK_CHARACTERS = 2500;
const placed = new WeakMap();

/** The heatmap, word and number behind a span, if it is one. */
export const placeOf = (span) => placed.get(span);

/** A long text is laid out in blocks, so that colouring one does not lay the others out again. */
function blockEnds(characters) {
  const ends = [];
  for (let start = 0; characters.length - start > 2 * BLOCK_CHARACTERS; start = ends.at(-1)) {
    const from = start + BLOCK_CHARACTERS;
    const ahead = characters.slice(from, from + BLOCK_CHARACTERS);
    const after = (pattern) => ahead.findIndex((c, n) => pattern.test((ahead[n - 1] ?? "") + c)) + 1;
    ends.push(from + (after(/[^-\u00ad]\n$/) || after(/[.!?।] $|。$/) || after(/ $/) || ahead.length));
  }
  return [...ends, characters.length];
}

function speak(node, code) {
  return Object.assign(node, { lang: code, dir: LANGUAGES[code].direction });
}

/** A text whose words are coloured as they arrive. It is one stop for the Tab key; arrow keys move within it. */
export class Heatmap {
  #characters = [];
  #blocks = [];
  #position = 0;
  #tabStop = null;
  chosenLanguage = "";
  readers;
  text = "";
  words = [];
  spans = [];

  /** If the server drew it, the words come in the script that follows. */
  constructor(root) {
    this.root = root;
    root.addEventListener("keydown", (event) => this.#move(event));
    const drawn = dataIn(root.nextElementSibling);
    if (drawn) {
      this.draw(drawn);
      for (const number of drawn.marked) this.spans[number].classList.add("marked");
    }
  }

  draw({ text, language, detected, readers, words }) {
    this.readers = readers;
    this.show(text);
    this.setLanguage(language, detected);
    this.add(words);
  }

  /** Show a text, as yet without colour. */
  show(text) {
    // Offsets count code points, which JavaScript's own string indices do not.
    this.#characters = Array.from(text);
    this.#position = 0;
    this.#tabStop = null;
    Object.assign(this, { text, words: [], spans: [] });
    this.#blocks = blockEnds(this.#characters).map((end, n, ends) => {
      const rest = new Text(this.slice(ends[n - 1] ?? 0, end));
      return { end, rest, node: element(ends.length > 1 ? "div.block" : "div", rest) };
    });
    this.root.replaceChildren(...this.#blocks.map((block) => block.node));
  }

  slice(start, end) {
    return this.#characters.slice(start, end).join("");
  }

  /** Set the main language. One that was detected must be left to be detected again, in a mixed text. */
  setLanguage(code, detected) {
    this.chosenLanguage = detected ? "" : code;
    if (this.root.lang !== code) speak(this.root, code);
  }

  /** Colour the next words of the text. */
  add(words) {
    const blocks = this.#blocks;
    const added = new DocumentFragment();
    const settle = () => {
      blocks[0].rest.deleteData(0, added.textContent.length);
      blocks[0].rest.before(added);
    };
    for (const word of words) {
      while (word.start >= blocks[0].end) {
        settle();
        this.#position = blocks.shift().end;
      }
      while (word.end > blocks[0].end) {
        const [next] = blocks.splice(1, 1);
        blocks[0].rest.appendData(next.rest.data);
        blocks[0].end = next.end;
        next.node.remove();
      }
      if (word.language && word.language !== (blocks[0].language ?? this.root.lang)) {
        const line = this.#position + this.#characters.slice(this.#position, word.start).lastIndexOf("\n") + 1;
        added.append(this.slice(this.#position, line));
        this.#position = line;
        settle();
        blocks[0].node.append(speak(element("div", blocks[0].rest), word.language));
        blocks[0].language = word.language;
      }
      const span = element("span.word", this.slice(word.start, word.end));
      placed.set(span, { heatmap: this, word, number: this.spans.length });
      this.spans.push(span);
      this.words.push(word);
      if (word.heat) paint(span);
      added.append(this.slice(this.#position, word.start), span);
      this.#position = word.end;
    }
    settle();
    if (!this.#tabStop && this.spans.length) this.#stopAt(this.spans[0]);
  }

  focus(number) {
    const previous = this.#tabStop;
    this.#stopAt(this.spans[number]);
    this.#tabStop.focus();
    if (previous !== this.#tabStop) previous.tabIndex = -1;
  }

  #stopAt(span) {
    this.#tabStop = span;
    span.tabIndex = 0;
  }

  #move(event) {
    const number = placeOf(event.target)?.number;
    const forward = event.target.closest("[dir]").dir === "rtl" ? -1 : 1;
    const moves = { ArrowRight: number + forward, ArrowLeft: number - forward, Home: 0, End: this.spans.length - 1 };
    if (!this.spans[moves[event.key]] || document.body.classList.contains("presenting")) return;
    event.preventDefault();
    this.focus(moves[event.key]);
  }
}

export function paint(span, heat = placeOf(span).word.heat[document.body.dataset.measure]) {
  span.style.setProperty("--heat", heat);
  span.classList.toggle("blank", heat === null);
}

document.getElementById("measure")?.addEventListener("change", ({ target }) => {
  document.body.dataset.measure = target.value;
  for (const part of document.querySelectorAll("[data-for]")) {
    part.toggleAttribute("hidden", part.dataset.for !== target.value);
  }
  for (const span of document.querySelectorAll(".word")) paint(span);
});
