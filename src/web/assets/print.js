// Opens the browser's dialog for printing when a panel's button for that is pressed.

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) window.print();
});
