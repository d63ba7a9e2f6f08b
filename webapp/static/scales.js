const ms = (value, isLast) => (isLast ? `${value}+ ms` : `${value}`);

/** Fixed scales, so that colours compare between texts. Times are spaced by ratio. */
export const SCALES = {
  trt_ms: { name: "Total reading time", ticks: [200, 300, 400, 550, 800], warp: Math.log, label: ms },
  ffd_ms: { name: "First fixation", ticks: [170, 200, 230, 270], warp: Math.log, label: ms },
  fix_prob: { name: "Chance of being fixated", ticks: [0, 0.5, 1], warp: Number, label: (p) => `${100 * p}%` },
};

/** From 0 at the scale's first tick to 1 at its last. */
export function heat({ ticks, warp }, value) {
  const share = (warp(value) - warp(ticks[0])) / (warp(ticks.at(-1)) - warp(ticks[0]));
  return Math.min(Math.max(share, 0), 1).toFixed(3);
}

export function drawLegend(legend, scale) {
  const steps = 40;
  const swatches = Array.from({ length: steps }, (_, step) => {
    const swatch = document.createElement("i");
    swatch.style.setProperty("--heat", step / (steps - 1));
    return swatch;
  });
  const labels = scale.ticks.map((tick) => {
    const label = document.createElement("span");
    label.textContent = scale.label(tick, tick === scale.ticks.at(-1));
    label.style.left = `${100 * heat(scale, tick)}%`;
    return label;
  });
  legend.replaceChildren(...swatches, ...labels);
  legend.ariaLabel = `${scale.name}, from ${labels[0].textContent} to ${labels.at(-1).textContent}`;
}
