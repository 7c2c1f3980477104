// Draws a card into each element with `data-face`. An empty one gets a back.
import { drawCard } from "./cards.js";

for (const place of document.querySelectorAll("[data-face]")) place.replaceChildren(drawCard(place.dataset.face));
