// What scripts add to a page that is whole without them: a place in the contents, downloads, and copying code.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);

  const contents = byId("contents");
  const links = all("#contents a");
  function follow() {
    const passed = (link) => byId(link.getAttribute("href").slice(1)).getBoundingClientRect().top < 130;
    const current = links.findLast(passed) ?? links[0];
    if (current.hasAttribute("aria-current")) return;
    for (const link of links) link.removeAttribute("aria-current");
    current.setAttribute("aria-current", "location");
    const chapter = current.closest("#contents > ol > li")?.firstElementChild ?? current;
    byId("here").textContent = chapter === current ? current.textContent : `${current.textContent} · ${chapter.textContent}`;
  }
  contents.classList.add("following");
  contents.addEventListener("click", ({ target }) => target.closest("a") && contents.togglePopover(false));
  contents.addEventListener("toggle", ({ newState }) => {
    if (newState === "open") contents.scrollTop = contents.querySelector("[aria-current]").offsetTop - 150;
  });
  for (const event of ["scroll", "resize"]) addEventListener(event, follow, { passive: true });
  follow();

  // A table that several figures share is in the page once.
  for (const link of all("[data-same-as]")) {
    const { href, download } = byId(link.dataset.sameAs);
    Object.assign(link, { href, download });
  }

  for (const button of all("[data-save]")) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      const image = Object.assign(new Image(), { src: byId(`image-${button.dataset.save}`).getAttribute("href") });
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
      canvas.getContext("2d").drawImage(image, 0, 0);
      Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: button.textContent }).click();
    });
  }

  for (const code of all("pre.code")) {
    const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
    button.addEventListener("click", async () => {
      getSelection().selectAllChildren(code); // so that the keyboard can copy where the clipboard is closed to us
      const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
      button.textContent = copied ? "Copied" : "Selected";
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
    code.before(button);
  }

  addEventListener("beforeprint", () => all(".detail").forEach((detail) => (detail.open = true)));
})();
