// Lists every scene of scenes.json, with its picture.

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const main = document.querySelector("main");
const examples = await (await fetch("scenes.json")).json();
for (const [example, { title, about, pictures = "", scenes }] of Object.entries(examples)) {
  add(main, "h2", { textContent: title });
  add(main, "p", { textContent: about });
  const cards = add(main, "div", { className: "cards" });
  for (const [scene, { picture = pictures + scene }] of Object.entries(scenes)) {
    const card = add(cards, "a", { href: `play.html?${new URLSearchParams({ example, scene })}` });
    add(card, "img", { src: `pictures/${picture}.webp`, alt: "", loading: "lazy" });
    card.append(scene);
  }
}
