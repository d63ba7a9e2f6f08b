/** A link, a table, a picture or a print of the paste page's result. */
import { byId, element, save } from "./dom.js";
import { asPng, asSvg } from "./picture.js";
import { latest, post } from "./requests.js";

/** `caption` gives what a picture says of its source. */
export function offerTakeaways(form, heatmap, caption) {
  function onClick(id, action) {
    const run = latest(action);
    byId(id).addEventListener("click", (event) => {
      event.preventDefault();
      run();
    });
  }

  onClick("share", async (signal) => {
    const box = byId("link");
    if (box.hidden) {
      const { url, expires_at } = await (await post("/share", new FormData(form), signal)).json();
      const until = new Date(expires_at).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
      const page = Object.assign(element("a", "Open it to delete it sooner"), { href: url });
      box.querySelector("input").value = location.origin + url;
      box.querySelector("p").replaceChildren(`Anyone with it can read this text until ${until}. `, page, ".");
      box.hidden = false;
    }
    box.querySelector("input").focus();
    box.querySelector("input").select();
  });
  onClick("csv", async (signal) => save(await (await post("/csv", new FormData(form), signal)).blob(), "dwellmap.csv"));
  onClick("svg", async () => save(asSvg(heatmap, caption()), "dwellmap.svg"));
  onClick("png", async () => save(await asPng(heatmap, caption()), "dwellmap.png"));
  onClick("print", async () => print());
}
