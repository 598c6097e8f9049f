"use strict";
// Folded sections are printed too, and are folded again afterwards.

window.addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll(":is(header, section) > details:not([open])");
  for (const section of folded) section.open = true;
  const foldAgain = () => folded.forEach((section) => (section.open = false));
  window.addEventListener("afterprint", foldAgain, { once: true });
});
