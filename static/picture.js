/** A heatmap as SVG or PNG. The browser lays the text out, so every script breaks and runs as it should. */
import { count, element } from "./dom.js";
import { Heatmap, placeOf } from "./heatmap.js";
import { Refused } from "./requests.js";

const MAX_WORDS = 2000;
const MARGIN = 40;
const LEGEND = { width: 320, height: 12 };
const PNG_SCALE = 2;
const LONGEST_CANVAS = 16_000;
const SANS = "Helvetica, Arial, sans-serif";
const NOT_IN_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, typeof value === "number" ? Math.round(value * 10) / 10 : value);
  }
  made.append(...children);
  return made;
}

const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Drawing programs know no OKLCH. */
function hex(colour) {
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  return `#${[...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((v) => v.toString(16).padStart(2, "0")).join("")}`;
}

/** A text node's part on each line that it touches, with its box and the way that it runs. */
function runs(node) {
  const found = [];
  const range = new Range();
  for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const box = [...range.getClientRects()].findLast((rect) => rect.width);
    if (!box || (!segment.trim() && !placeOf(node.parentNode))) continue;
    if (!(Math.abs(found.at(-1)?.top - box.top) < box.height / 2)) {
      found.push({ text: "", top: box.top, height: box.height, left: box.left, right: box.right, first: box.left });
    }
    const run = found.at(-1);
    run.text += segment;
    run.left = Math.min(run.left, box.left);
    run.right = Math.max(run.right, box.right);
    run.direction = box.left < run.first ? "rtl" : "ltr";
  }
  return found;
}

function words(copy) {
  const frame = copy.root.getBoundingClientRect();
  const style = getComputedStyle(copy.root);
  pixel.font = `${style.fontSize} ${style.fontFamily}`;
  const ascent = pixel.measureText("x").fontBoundingBoxAscent;
  const boxes = shape("g", {});
  const letters = shape("g", { "font-family": style.fontFamily, "font-size": style.fontSize, "text-anchor": "middle" });
  const texts = document.createNodeIterator(copy.root, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); ) {
    // What stands between words, such as a bullet, has no colour.
    const fill = placeOf(node.parentNode) && hex(getComputedStyle(node.parentNode).backgroundColor);
    for (const { text, left, right, top, height, direction } of runs(node)) {
      const [x, y, width] = [MARGIN + left - frame.left, MARGIN + top - frame.top, right - left];
      if (fill) boxes.append(shape("rect", { x: x - 3, y: y - 3, width: width + 6, height: height + 6, rx: 5, fill }));
      // The length is fixed, so that each word keeps to its box where the fonts are others.
      const place = { x: x + width / 2, y: y + ascent, direction, textLength: width, lengthAdjust: "spacingAndGlyphs" };
      letters.append(shape("text", place, text.toWellFormed().replace(NOT_IN_XML, "")));
    }
  }
  return [boxes, letters];
}

function legend(stage, top, right, caption) {
  const shown = stage.appendChild(document.querySelector(".legend:not([hidden])").cloneNode(true));
  const shades = [...shown.querySelectorAll("svg svg rect")].map((rect) => hex(getComputedStyle(rect).fill));
  const stops = shades.map((colour, n) => shape("stop", { offset: `${(100 * n) / (shades.length - 1)}%`, "stop-color": colour }));
  const left = MARGIN + 12;
  const ticks = [...shown.querySelectorAll("text")].map((tick) => {
    const x = left + (LEGEND.width * parseFloat(tick.getAttribute("x"))) / 100;
    return shape("text", { x, y: top + 30, "text-anchor": "middle" }, tick.textContent);
  });
  return shape(
    "g",
    { "font-family": SANS, "font-size": 14, fill: "#57514a" },
    shape("linearGradient", { id: "scale" }, ...stops),
    shape("rect", { x: left, y: top, ...LEGEND, fill: "url(#scale)", stroke: "#cfc8bc" }),
    ...ticks,
    shape("text", { x: right, y: top + 11, "text-anchor": "end", "font-weight": "bold" }, `${shown.dataset.name}, predicted`),
    shape("text", { x: right, y: top + 30, "text-anchor": "end" }, caption),
  );
}

/** Always on white, whatever the page's colours. */
export function asSvg(heatmap, caption) {
  if (heatmap.words.length > MAX_WORDS) {
    throw new Refused(`A picture holds up to ${count(MAX_WORDS)} words. Shorten the text, or print it.`);
  }
  const stage = document.body.appendChild(element("div.picture", element("div.heatmap")));
  const copy = new Heatmap(stage.firstChild);
  copy.draw({ text: heatmap.text.trimEnd(), language: heatmap.root.lang, words: heatmap.words });
  const width = copy.root.offsetWidth + 2 * MARGIN;
  const foot = copy.root.offsetHeight + MARGIN + 24;
  const height = foot + 30 + MARGIN;
  const svg = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, fill: "#1b1815", lang: copy.root.lang },
    shape("title", {}, caption),
    shape("rect", { width, height, fill: "#ffffff" }),
    ...words(copy),
    legend(stage, foot, width - MARGIN, caption),
  );
  stage.remove();
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

export async function asPng(heatmap, caption) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(asSvg(heatmap, caption)) });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_CANVAS / image.height);
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), image.height * scale);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
