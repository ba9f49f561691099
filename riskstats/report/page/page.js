// What scripts add to a page that is whole without them: a place in the contents, folds that open, downloads and copying.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // The element that an address's #anchor names, if any. A browser tries it as it is written, and then decoded.
  function targetOf(hash) {
    try {
      return byId(hash.slice(1)) ?? byId(decodeURIComponent(hash.slice(1)));
    } catch {
      return null; // it has a stray %
    }
  }

  // The contents follow the reader.

  const menu = byId("menu");
  const contents = byId("contents");
  const links = all("#contents a");

  function isPassed(link) {
    const heading = targetOf(link.hash);
    const shown = heading.closest("details:not([open])") ?? heading;
    return shown.getBoundingClientRect().top < 130;
  }

  function follow() {
    const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const current = isAtEnd ? links.at(-1) : (links.findLast(isPassed) ?? links[0]);
    if (current.hasAttribute("aria-current")) return;
    for (const link of links) link.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    for (const entry of all("#contents .entry")) entry.classList.toggle("current", entry.contains(current));
    const chapter = current.closest(".entry")?.firstElementChild ?? current;
    const names = chapter === current ? [current] : [current, chapter];
    byId("here").textContent = names.map((link) => link.textContent).join(" · ");
  }
  addEventListener("scroll", follow, { passive: true });
  addEventListener("resize", follow);
  follow();

  // The sidebar lists the sections of the current chapter only. The menu lists all, and opens at the current one.
  contents.classList.add("following");
  menu.addEventListener("toggle", () => {
    contents.classList.toggle("following", !menu.open);
    if (menu.open) contents.scrollTop = contents.querySelector("[aria-current]").offsetTop - 150;
  });
  document.body.addEventListener("click", ({ target }) => {
    if (target.closest("a") || !target.closest("nav")) menu.open = false;
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.firstElementChild.focus();
  });

  // A link or an address into a fold opens it, and so does printing.

  function unfold(hash) {
    const target = targetOf(hash);
    const folds = all("details:not([open])").filter((fold) => fold.contains(target));
    for (const fold of folds) fold.open = true;
    if (folds.length) target.scrollIntoView();
  }
  addEventListener("hashchange", () => {
    if (!history.state?.place) unfold(location.hash); // or else places.js knows where the reader was
  });
  unfold(location.hash);

  addEventListener("beforeprint", () => {
    const folds = all("main details:not([open], .fold)");
    for (const fold of folds) fold.open = true;
    addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
  });

  // Downloads. A table that several figures share is in the page once.

  for (const link of all("[data-same-as]")) {
    const { href, download } = byId(link.dataset.sameAs);
    Object.assign(link, { href, download });
  }

  async function savePicture(name) {
    const image = make("img", { src: byId(`image-${name}`).getAttribute("href") });
    await image.decode();
    const canvas = make("canvas", { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    make("a", { href: canvas.toDataURL(), download: `${name}.png` }).click();
  }
  for (const button of all("[data-save]")) {
    button.hidden = false;
    button.addEventListener("click", () => savePicture(button.dataset.save));
  }

  // Copying code. It ends in a blank line, which the `python` prompt needs to run a last indented block.

  async function copy(code) {
    try {
      await navigator.clipboard.writeText(`${code.textContent.trimEnd()}\n\n`);
      return "Copied";
    } catch {
      getSelection().selectAllChildren(code); // the clipboard is closed to us, but not to the keyboard
      return "Selected";
    }
  }
  for (const code of all("pre.code")) {
    const button = make("button", { className: "copy", textContent: "Copy" });
    button.addEventListener("click", async () => (button.textContent = await copy(code)));
    button.addEventListener("blur", () => (button.textContent = "Copy"));
    code.before(button);
  }
})();
